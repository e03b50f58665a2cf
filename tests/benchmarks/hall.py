"""A full hall on loopback: real connections to the real server, from a load generator in this process.

Each case has a server of its own. `python -m tests.benchmarks.hall copies paste` runs only those.
"""

import asyncio
import contextlib
import itertools
import random
import re
import secrets
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil

from tests.benchmarks import report
from tests.benchmarks.phone import Phone
from tests.benchmarks.tables import as_table, generate, read_movielens
from tests.harness import Person, Server
from webapp.cli.serve import raise_open_file_limit
from webapp.files.export import table_file
from webapp.model.method import PRESETS
from webapp.model.scale import Scale
from webapp.web.server.listener import SILENCE_SECONDS

EDITS = 30
STALE = re.compile(rb'id="screen" class="[^"]*stale')
now = time.perf_counter


class Hall:
    """A server that is sharing the lecture's table."""

    def __init__(self, server, seed, movielens):
        self.server, self.seed, self.process = server, seed, psutil.Process(server.process.pid)
        self.person = Person(server.link)
        self.link = urlsplit(self.person.share())
        cookies = "; ".join(f"{name}={value}" for name, value in self.person.http.cookies.items())
        self.instructor = Phone(server.port, cookies)
        self.movielens = lambda: read_movielens(movielens) if movielens else generate(610, 9724, 100_836, seed)

    async def join(self, count):
        phones = [Phone(self.link.port) for _ in range(count)]
        for phone in phones:
            await phone.request(self.link.path)
        return phones

    def load(self, ratings, person=None, **settings):
        (person or self.person).load(table_file(as_table(ratings, **settings)), "table.ratings.json")

    def warm(self):
        """Have the engine compiled, as it is a few seconds into any lecture."""
        private = Person(self.server.link, "private")
        self.load(generate(600, 400, 30_000, self.seed), private)
        private.get()

    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    @contextlib.asynccontextmanager
    async def weighing(self):
        weights = []

        async def weigh():
            while True:
                weights.append(self.megabytes())
                await asyncio.sleep(0.05)

        async with meanwhile([weigh()]):
            yield weights


@contextlib.asynccontextmanager
async def meanwhile(jobs):
    tasks = [asyncio.create_task(job) for job in jobs]
    yield
    for task in tasks:
        if not task.cancel():
            task.result()


async def timed(job):
    began = now()
    await job
    return now() - began


async def keep_following(phone, delays):
    while True:
        delays.append(await timed(phone.request("/class/follow")))
        await asyncio.sleep(0.12)


def an_edit(**fields):
    return [{"id": secrets.token_hex(6), **fields}]


def slow(delays):
    return statistics.quantiles(delays, n=20)[-1]


def within(measure, seconds, target):
    return [measure, report.verdict(report.duration(seconds), seconds <= target), report.duration(target)]


def memory(measure, megabytes, target):
    return [measure, report.verdict(f"{megabytes:.0f} MB", megabytes < target), f"{target} MB"]


async def edit(instructor, path, name):
    """Make an edit that refits and that followers can tell from any other, and return when it began and ended."""
    edits = [{"id": name, "kind": "rate", "user": 1, "movie": 1, "text": name}]
    began = now()
    await instructor.request(path, edits)
    ended = now()
    await asyncio.sleep(0.15 + random.random() * 0.3)
    return began, ended


async def following(hall):
    instructor, path, phones = hall.instructor, hall.person.path, await hall.join(500)
    hall.warm()
    alone = [await edit(instructor, path, f"2.{number:02}1") for number in range(EDITS)]
    arrivals, listening = {}, set()

    async def hear(phone, data):
        listening.add(phone)
        if found := re.search(rb'id="cell-1-1"[^>]*aria-label="([\d.]+)', data):
            arrivals.setdefault((phone, found[1].decode()), now())

    streams = [
        asyncio.create_task(each.listen("/events?follow", lambda data, each=each: hear(each, data))) for each in phones
    ]
    while len(listening) < len(phones):
        await asyncio.sleep(0.1)
    await asyncio.sleep(1)
    watched = {name: await edit(instructor, path, name) for name in (f"3.{number:02}1" for number in range(EDITS))}
    await asyncio.sleep(1)
    for stream in streams:
        stream.cancel()
    # A follower has an edit once it has that screen or a later one.
    delays, names = [], list(watched)
    for phone in phones:
        for place, name in enumerate(names):
            arrived = next(
                (arrivals[phone, later] for later in names[place:] if (phone, later) in arrivals), float("inf")
            )
            delays.append(arrived - watched[name][0])
    before, after = (statistics.median(end - start for start, end in times) for times in (alone, watched.values()))
    yield within(f"{len(phones)} followers: 95% have an edit within", slow(delays), 0.25)
    words = f"{report.duration(after)}, against {report.duration(before)} with none: {after / before:.1f}×"
    yield ["The instructor's own edit", report.verdict(words, after <= 2 * before), "2×"]


async def rating(hall, students=1000, movies=30, seconds=60):
    """The minute runs under `jannach`. The class then changes its ratings at the same pace, under each other preset."""
    person, instructor, phones = hall.person, hall.instructor, await hall.join(students)
    hall.warm()
    person.act("/activities/rate", movies="\n".join(f"Movie {n}" for n in range(movies)), low=1, high=5, step=1)
    complete, current = f"students, {students * movies:,} ratings".encode(), {}
    given = {phone: [0] * movies for phone in phones}

    async def show(screen, data):
        if complete in data and not STALE.search(data):
            current.setdefault(screen, now())

    def refreshing(phone, path):
        async def hear(data):
            if b"stamp" in data:
                await show(phone, await phone.request(path, refresh=True))

        return hear

    async def rate(phone, chosen, began, seconds):
        delays = []
        for movie, moment in zip(chosen, sorted(random.uniform(0, seconds) for _ in chosen), strict=True):
            await asyncio.sleep(began + moment - now())
            given[phone][movie] = text = random.randint(1, 5)
            await phone.request("/class/rate", an_edit(round=person.table, movie=movie, text=text))
            delays.append(now() - began - moment)
        return delays

    async def rush(preset, each, seconds):
        await instructor.request(person.path, an_edit(kind="preset", preset=preset))
        began = now()
        jobs = (rate(phone, random.sample(range(movies), each), began, seconds) for phone in phones)
        return slow(list(itertools.chain(*await asyncio.gather(*jobs))))

    async def watch():
        while True:
            await show(instructor, await instructor.request(person.path, refresh=True))
            await asyncio.sleep(0.2)

    streams = [each.listen(f"/events?crowd={person.table}", refreshing(each, "/class/rate")) for each in phones]
    streams += [watch(), instructor.listen("/events?follow", lambda data: show("projector", data))]
    async with meanwhile(streams), hall.weighing() as weights:
        await asyncio.sleep(3)
        first, ended = await rush("jannach", movies, seconds), now()
        await asyncio.sleep(2)
        lag = max(current.get(screen, float("inf")) for screen in (instructor, "projector")) - ended
        others = {name: await rush(name, 2, 2 * seconds / movies) for name in PRESETS if name != "jannach"}
    rows = [line.replace("*", "").split(",")[1:] for line in person.csv().splitlines()[1:]]
    stored = sorted([int(value) for value in row] for row in rows) == sorted(given.values())
    yield within(f"{students:,} students rate {movies} movies in {seconds} s: 95% acknowledged within", first, 0.25)
    yield within(
        f"The same pace under the slowest other preset, `{max(others, key=others.get)}`", max(others.values()), 0.25
    )
    yield ["Their ratings", report.verdict("all stored" if stored else "not all stored", stored), "all stored"]
    yield within("The screen is current, after the last tap", max(lag, 0), 1)
    yield memory("The server's peak memory", max(weights), 400)


async def asking(hall, students=1000, seconds=20):
    """The class answers the lecture's worked cell, a tenth of it with numbers of its own, and then guesses five."""
    person, instructor, phones = hall.person, hall.instructor, await hall.join(students)
    rounds, verdicts = {}, {}

    async def hear(phone, data):
        if found := re.search(rb"round=(\w+)", data):
            rounds.setdefault(phone, (found[1].decode(), now()))
        if b'id="verdict"' in data and b"You did not" not in data:
            verdicts.setdefault(phone, now())

    async def reach(arrivals, path):
        arrivals.clear()
        began = now()
        await instructor.request(path, post=True)
        while len(arrivals) < students and now() < began + 10:
            await asyncio.sleep(0.05)
        return began

    async def answer(phone, answers, began):
        await asyncio.sleep(began + (moment := random.uniform(0, seconds - 0.5)) - now())
        edits = [an_edit(activity="ask", round=rounds[phone][0], cell=cell, text=text)[0] for cell, text in answers]
        await phone.request("/class/follow", edits)
        return now() - began - moment

    async def reveal(answers):
        began = now()
        delays = await asyncio.gather(*(answer(phone, answers(), began) for phone in phones))
        began = await reach(verdicts, "/activities/ask/reveal")
        return slow(delays), slow([verdicts.get(phone, float("inf")) - began for phone in phones])

    def worked():
        own = f"{random.uniform(1, 5):.2f}"
        return [("answer", random.choices(["3.33", "3.67", "3.75", "3.5", own], [50, 25, 10, 5, 10])[0])]

    async def watch(data):
        if b"stamp" in data:
            await instructor.request(f"{person.path}?{slide}", refresh=True)

    slide, cells = "step=neighborhood&user=1&movie=3", ["1.3", "2.0", "3.1", "4.2", "5.4"]
    hall.warm()
    await instructor.request(f"{person.path}?{slide}")
    streams = [each.listen("/events?follow", lambda data, each=each: hear(each, data)) for each in phones]
    streams.append(instructor.listen(f"/events?table_id={person.table}", watch))
    streams.append(instructor.listen("/events?follow", lambda data: asyncio.sleep(0)))
    async with meanwhile(streams):
        await asyncio.sleep(4)
        began = await reach(rounds, f"/activities/ask/{person.table}?{slide}")
        asked = slow([arrived - began for _, arrived in rounds.values()])
        acknowledged, revealed = await reveal(worked)
        kept = len(person.get("/results/download").splitlines()) - 1
        slide = ""
        rounds.clear()
        await asyncio.to_thread(person.act, f"/activities/guess/{person.table}", cell=cells)
        await asyncio.sleep(2)
        _, guessed = await reveal(lambda: [(cell, random.randint(1, 5)) for cell in cells])
    yield [f"A question reaches 95% of {students:,} phones within", report.duration(asked), ""]
    yield within(f"They answer in {seconds} s: 95% acknowledged within", acknowledged, 0.25)
    yield ["Their answers", report.verdict(f"{kept:,} in the results", kept == students), f"{students:,}"]
    yield within("The reveal: 95% have their verdict within", revealed, 0.5)
    yield within("The same for a guess of five ratings", guessed, 0.5)


async def copies(hall, students=500, every=5, rounds=4):
    """Each phone asks again, as the page does, while its numbers are gray or its edit came back without a screen."""
    *phones, follower = await hall.join(students + 1)
    hall.load(generate(500, 20, 10_000, hall.seed))
    hall.warm()
    hall.person.get()
    for phone in phones:
        await phone.request("/class/copies", post=True)
    edits, follows, lags = [], [], []

    async def work(phone, began):
        for moment in (began + every * turn for turn in range(rounds)):
            await asyncio.sleep(moment - now())
            cell = {"user": random.randrange(8), "movie": random.randrange(4), "text": f"{random.uniform(1, 5):.2f}"}
            screen = await phone.request(phone.path, an_edit(kind="rate", **cell))
            edits.append(now() - moment)
            last = moment >= began + every * (rounds - 1)
            while (not screen or STALE.search(screen)) and (last or now() < moment + every - (1.5 if screen else 3)):
                await asyncio.sleep(random.uniform(0.5, 1.5) if screen else random.uniform(1, 3))
                screen = await phone.request(phone.path, refresh=True)
        lags.append(now() - moment)

    async with meanwhile([keep_following(follower, follows)]), hall.weighing() as weights:
        await asyncio.gather(*(work(phone, now() + random.uniform(0, every)) for phone in phones))
    yield within(f"{students} students edit 500×20 copies every {every} s: 95% acknowledged within", slow(edits), 0.5)
    yield within("Follow meanwhile: 95% within", slow(follows), 0.5)
    yield ["The last edit's numbers: 95% within", report.duration(slow(lags)), "may lag"]
    yield memory("The server's peak memory", max(weights), 400)


async def paste(hall):
    ratings, person, (student,) = hall.movielens(), Person(hall.server.link, "private"), await hall.join(1)
    block = np.full(ratings.shape, "", object)
    block[ratings.users, ratings.movies] = [f"{value:g}" for value in ratings.values.clip(1, 5)]
    lines = ["\t".join(row) for row in block]
    hall.warm()
    heading = "\t".join(["user", *(f"Movie {number}" for number in range(ratings.shape[1]))])
    file = "\n".join([heading, *(f"User {number}\t{line}" for number, line in enumerate(lines))]).encode()
    person.act("/tables", users=1, movies=1)
    edits, waits, before = an_edit(kind="paste", user=0, movie=0, text="\n".join(lines)), [], hall.megabytes()
    private = Phone(hall.server.port, hall.instructor.cookie, "private")
    async with meanwhile([keep_following(student, waits)]), hall.weighing() as weights:
        pasted = await timed(private.request(person.path, edits))
    person.get()
    imported = await timed(asyncio.to_thread(person.load, file, "block.tsv"))
    words = f"{report.duration(pasted)} and {max(weights) - before:.0f} MB, against {report.duration(imported)}"
    measure = f"Pasting {len(ratings):,} ratings in a 610×9,724 block, against importing it"
    yield [measure, report.verdict(words, pasted <= 1.5 * imported), "about the same"]
    yield within("A student's longest wait meanwhile", max(waits), 0.5)


async def slow_fits(hall):
    hall.warm()
    private, large = Person(hall.server.link, "private"), generate(6040, 3706, 1_000_000, hall.seed)
    paths = []
    for _ in range(2):
        hall.load(large, private, method=PRESETS["jannach"])
        paths.append(private.path)
    for path in paths:
        assert STALE.search(private.http.get(path).content)
    private.act(f"{paths[0]}/delete")
    began = now()
    hall.person.rate(0, 0, "2")
    hall.person.get()
    yield within("Two slow fits in a private tab: the shared table's new numbers", now() - began, 0.25)
    while hall.process.cpu_percent(0.25) > 20:
        pass
    yield within("Those fits stop, once no page shows them", now() - began, 6)


async def lectures(hall, count=30):
    person, ratings, weights = hall.person, hall.movielens(), []
    file = table_file(as_table(ratings, method=PRESETS["real-data"], scale=Scale(0.5, 5, 0.5)))
    for _ in range(count):
        person.load(file, "table.ratings.json")
        person.get()
        person.rate(0, 0, "2.25")
        person.get(user=0, movie=0)
        weights.append(hall.megabytes())
    early, late = max(weights[: count // 2]), max(weights[count // 2 :])
    words = f"{late:.0f} MB, and {early:.0f} MB in the first half"
    yield [f"Memory over {count} lectures with MovieLens", report.verdict(words, late < 400), "level, under 400 MB"]


async def silence(hall):
    async def closed_after(sent):
        reader, writer = await asyncio.open_connection("127.0.0.1", hall.link.port)
        with contextlib.closing(writer):
            writer.write(sent)
            return await timed(reader.read())

    halves = b"", b"GET / HTTP/1.1\r\nHo", b"POST /join HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\ncode"
    longest = max(await asyncio.gather(*map(closed_after, halves)))
    yield within("Silent and half-sent connections are closed after", longest, SILENCE_SECONDS + 2)


CASES = {case.__name__: case for case in (following, rating, asking, copies, paste, slow_fits, lectures, silence)}


def measure(case, seed, movielens):
    async def rows(hall):
        async with asyncio.timeout(200):
            return [row async for row in case(hall)]

    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder, "data"))
        try:
            return asyncio.run(rows(Hall(server, seed, movielens)))
        finally:
            server.kill()


def run(seed: int = 0, movielens: Path | None = None, names=CASES) -> str:
    random.seed(seed)
    with ThreadPoolExecutor() as aside:  # silence only waits, so it runs beside the others
        waiting = aside.submit(measure, silence, seed, None) if "silence" in names else None
        rows = [row for name in names if name != "silence" for row in measure(CASES[name], seed, movielens)]
        return report.table(["Measure", "Result", "Target"], rows + (waiting.result() if waiting else []))


if __name__ == "__main__":
    raise_open_file_limit()
    print(run(names=sys.argv[1:] or CASES))
