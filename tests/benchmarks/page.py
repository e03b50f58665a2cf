"""Time the page in Chromium, from an input event to the frame that shows its result, beside the floor."""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import report
from tests.benchmarks.tables import as_table, generate, read_movielens
from tests.browser.driving import launch_options, settle
from tests.harness import Person, Server
from webapp.files.export import table_file
from webapp.model.method import PRESETS, Method
from webapp.model.scale import Scale

SAMPLES = 15
INSTANT = 0.05  # the target up to 300×50, under every preset
REFIT = 0.3  # the target for a training rating on MovieLens

# `timed` resolves after the frame that follows the first screen with current numbers, or the floor's swap.
STOPWATCH = """() => {
    const afterPaint = (done) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(performance.now() - window.began);
        port2.postMessage(0);
    });
    for (const type of ["keydown", "pointerup", "wheel"])
        addEventListener(type, (event) => (window.began = event.timeStamp), true);
    window.arm = () => void (window.timed = new Promise((done) => (window.finish = () => afterPaint(done))));
    const stop = () => { window.finish?.(); window.finish = null; };
    document.addEventListener("screen", () => document.querySelector(".stale, .pending, [aria-busy]") || stop());
    const plots = new MutationObserver(() => document.querySelector("#plot:not([aria-busy])") && stop());
    window.watchPlots = () => plots.observe(document.getElementById("plots"), { subtree: true, attributes: true });
    addEventListener("keydown", async (event) => {
        if (event.key !== "F8") return;
        const target = document.querySelector(".cell");
        const values = { cell: target.outerHTML };
        await htmx.ajax("POST", "/floor", { source: app, target, swap: "outerMorph", values });
        stop();
    });
}"""


class Stopwatch:
    def __init__(self, page, url):
        self.page, self.luck = page, random.Random(0)
        page.goto(url)
        page.evaluate(STOPWATCH)
        settle(page)

    def median(self, act, prepare=lambda number: None, samples=SAMPLES):
        times = []
        for number in range(samples + 1):
            prepare(number)
            settle(self.page)
            time.sleep(0.03 + self.luck.random() / 60)  # at any point of a frame
            self.page.evaluate("arm()")
            act(number)
            times.append(self.page.evaluate("timed") / 1000)
        return statistics.median(times[1:])

    def key(self, *keys, **options):
        return self.median(lambda number: self.page.keyboard.press(keys[number % len(keys)]), **options)

    def edit(self, cell, samples=SAMPLES):
        """Type a new value into a cell, and time the Enter that commits it."""

        def prepare(number):
            self.page.locator(cell).evaluate("cell => cell.matches('[aria-selected]') ? cell.focus() : cell.click()")
            self.page.keyboard.type(str(1.25 + number % 4))

        return self.key("Enter", prepare=prepare, samples=samples)

    def plot(self, name):
        """Time the first drawing of a plot that refits, since a second would come from memory."""
        self.page.evaluate("watchPlots(), arm()")
        self.page.click(f"#plot-{name}")
        return self.page.evaluate("timed") / 1000


def first(page, selector):
    return "#" + page.locator(selector).nth(1).get_attribute("id")


def row(work, size, seconds, floor, target=None):
    verdict = report.verdict(f"under {report.duration(target)}", seconds < target) if target else ""
    return [work, size, report.duration(seconds), report.duration(floor), verdict]


def small_table(page, person, size):
    watch = Stopwatch(page, str(person.http.base_url.join(person.path)))
    floor, edits, cell = watch.key("F8"), {}, first(page, ".cell.train")
    watch.edit(cell, samples=30)  # not counted: a first run compiles the model meanwhile
    for preset in reversed(PRESETS):
        person.edit("preset", preset=preset)
        person.get()
        edits[preset] = watch.edit(cell)
    slowest = max(edits, key=edits.get)
    yield row("An edit, `lecture`", size, edits["lecture"], floor, INSTANT)
    yield row(f"An edit, the slowest preset (`{slowest}`)", size, edits[slowest], floor, INSTANT)
    yield row("Undo and redo of a rating", size, watch.key("Control+z", "Control+y"), floor, INSTANT)
    yield row("An explanation", size, watch.key("ArrowRight", "ArrowLeft"), floor, INSTANT)
    page.click("#detail")
    yield row("An edit, with every prediction shown", size, watch.edit(cell), floor, INSTANT)
    page.click("#detail")
    page.click("#show-plots")
    page.wait_for_selector("#plots")
    yield row("The slowest plot", size, max(map(watch.plot, ("whatif", "sweep", "splits"))), floor)
    page.click("#add-factors")
    page.wait_for_selector("#learning #plot:not([aria-busy])")
    page.focus("#round")
    yield row("Another round of the factors", size, watch.key("ArrowLeft"), floor, INSTANT)
    page.click("#show-why")
    yield row("An edit, with factors", size, watch.edit(cell), floor, INSTANT)
    page.click("#remove-factors")
    page.click("#present")
    yield row("A lesson step", size, watch.key("PageDown", samples=31), floor, INSTANT)


def large_table(page, person, size):
    watch = Stopwatch(page, str(person.http.base_url.join(person.path)))
    floor = watch.key("F8")
    yield row("Editing a training rating", size, watch.edit(first(page, ".cell.train"), samples=9), floor, REFIT)
    yield row("Editing a test rating", size, watch.edit(first(page, ".cell.test")), floor)
    yield row("An explanation", size, watch.key("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"), floor)
    page.hover("#cell-3-3")
    yield row("Scrolling to new cells", size, watch.median(lambda _: page.mouse.wheel(900, 600)), floor)
    page.click("#present")
    yield row("A lesson step", size, watch.key("PageDown", samples=31), floor)


def run(movielens: Path | None, seed: int = 0) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, str(Path(__file__).with_name("floor_server.py"))]
        server = Server(Path(folder, "data"), command=command)
        try:
            page = playwright.chromium.launch(**launch_options()).new_page(viewport={"width": 1440, "height": 900})
            page.goto(server.link)
            person = Person(server.link)
            rows += small_table(page, person, "6×5")
            for users, movies, count in ((30, 20, 360), (300, 50, 9000)):
                person.load(table_file(as_table(generate(users, movies, count, seed))), "table.json")
                rows += small_table(page, person, f"{users}×{movies}")
            person.load(table_file(as_table(generate(30, 20, 360, seed), method=Method(factors=2))), "table.json")
            server.kill()
            server.start()
            watch = Stopwatch(page, str(person.http.base_url.join(f"{person.path}?predictor=factors")))
            cold = watch.edit(first(page, ".cell.train"), samples=5)
            rows.append(row("An edit, with factors, just after the start", "30×20", cold, watch.key("F8"), INSTANT))
            if movielens:
                table = as_table(read_movielens(movielens), scale=Scale(0.5, 5, 0.5), method=PRESETS["real-data"])
                person.load(table_file(table), "table.json")
                person.get()
                rows += large_table(page, person, "ml-latest-small")
        finally:
            server.kill()
    return report.table(["Work", "Table", "To painted result", "Floor", "Target"], rows)
