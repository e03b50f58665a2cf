"""Time starting, importing, exporting and opening, through the real command."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import report
from tests.benchmarks.tables import generate
from tests.harness import COMMAND, Person, Server

DEPENDENCIES = "import a2wsgi, flask, httptools, numpy, platformdirs, sqlite3, uvicorn"
SHAPES = (1910, 1172, 100_000), (6040, 3706, 1_000_000)  # ten times the ratings, at one density


def timed(work, repeats=1):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def starting(folder):
    servers = []

    def start():
        servers.append(Server(Path(folder, f"start {len(servers)}")))
        Person(servers[-1].link).http.close()

    # The client's own set-up is timed apart and taken off, since a browser is already running.
    seconds = timed(start, 7) - timed(lambda: Person(servers[-1].link).http.close(), 7)
    for server in servers:
        server.kill()
    imports = timed(lambda: subprocess.run([sys.executable, "-c", DEPENDENCIES], check=True), 7)
    words = f"{seconds / imports:.1f}× the {report.duration(imports)} to import its dependencies (target 2×)"
    verdict = report.verdict(words, seconds <= 2 * imports)
    return f"Start to first page, on a new data folder: {report.duration(seconds)}, {verdict}."


def handling(folder, shape, seed):
    ratings, file = generate(*shape, seed), Path(folder, "ratings.csv")
    lines = zip(*(each.tolist() for each in (ratings.users, ratings.movies, ratings.values, ratings.test)), strict=True)
    rows = "".join(f"{user},{movie},{value}{'*' * test},964982703\n" for user, movie, value, test in lines)
    file.write_text("userId,movieId,rating,timestamp\n" + rows)
    server = Server(Path(folder, str(shape)))
    try:
        person, upload = Person(server.link), {"file": (file.name, file.read_bytes())}
        times = {"Read a CSV, to its preview": timed(lambda: person.act("/imports", upload), 3)}
        times["Import it: read and store"] = timed(lambda: person.load(upload["file"][1]), 3)
        person.get()
        for work, path in (
            ("Export the ratings", "download/table"),
            ("Export the predictions", "download/predictions"),
            ("Export a table file", "download/file"),
            ("The handout", "handout/solution"),
        ):
            times[work] = timed(lambda path=path: person.get(path), 3)
        times["Hold out 20%, until stored"] = timed(lambda: person.edit("split", percent="20", seed="5"))
        times["Undo that"] = timed(lambda: person.edit("undo"))
        server.kill()
        server.start()
        times["Open it after a restart, to its ratings"] = timed(lambda: person.http.get(person.path))
    finally:
        server.kill()
    evaluating = [*COMMAND, "evaluate", file, "--json"]
    times["`evaluate`, the whole command"] = timed(lambda: subprocess.run(evaluating, check=True, capture_output=True))
    return times


def run(seed: int = 0) -> str:
    with tempfile.TemporaryDirectory() as folder:
        start = starting(folder)
        small, large = (handling(folder, shape, seed) for shape in SHAPES)
    rows = []
    for work, seconds in large.items():
        growth = f"{seconds / small[work]:.1f}×"
        if work.startswith(("Read", "Import", "Export", "Open")):
            met = seconds <= 12 * small[work] and (seconds < 3 or not work.startswith("Read"))
            growth = report.verdict(f"{growth} (target 12×{', and under 3 s' * work.startswith('Read')})", met)
        rows.append([work, report.duration(small[work]), report.duration(seconds), growth])
    return report.table(["Work", "100,000 ratings", "A million", "Growth"], rows) + "\n\n" + start
