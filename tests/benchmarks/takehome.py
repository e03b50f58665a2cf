"""The take-home page in Chromium, from disk: its size, its start, and edits up to its limit."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks import report
from tests.benchmarks.tables import as_table, generate
from tests.browser.driving import launch_options, settle
from tests.takehome.pages import started
from webapp.examples import EXAMPLES
from webapp.model.method import PRESETS
from webapp.takehome.limits import MAX_LINES, MAX_RATINGS
from webapp.takehome.pack import pack

# From the key that commits a rating to the frame that shows its scores.
EDIT = """() => { window.painted = new Promise((done) => addEventListener("keydown", () => {
    const [began, before] = [performance.now(), document.getElementById("screen").dataset.numbers];
    const check = () => document.getElementById("screen").dataset.numbers === before
        ? requestAnimationFrame(check) : setTimeout(() => done((performance.now() - began) / 1000));
    check();
}, { once: true, capture: true })) }"""


def editing(page, count):
    times = []
    for number in range(count):
        page.locator("#cell-0-0").evaluate("cell => cell.matches('[aria-selected]') ? cell.focus() : cell.click()")
        settle(page)
        page.keyboard.type(f"2.{time.time_ns() % 90 + 10}{number}")
        page.evaluate(EDIT)
        page.keyboard.press("Enter")
        times.append(page.evaluate("painted"))
    return statistics.median(times)


def within(measure, seconds, target):
    return [measure, report.verdict(report.duration(seconds), seconds <= target), report.duration(target)]


def measures(page, folder, seed):
    file = Path(folder, "lecture.html")
    size = file.write_bytes(pack(EXAMPLES["lecture"].table())) / 1e6
    yield ["The file", report.verdict(f"{size:.1f} MB", size < 16), "16 MB"]
    page.goto(file.as_uri(), wait_until="commit")
    page.wait_for_selector("#rmse-mean-test")
    first = page.wait_for_function("performance.getEntriesByName('first-contentful-paint')[0]?.startTime").json_value()
    yield within("The table and its scores show", first / 1000, 1)
    yield within("Ready to edit", started(page).evaluate("performance.now()") / 1000, 8)
    yield within("An edit to the lecture's table, to painted scores", editing(page, 15), 0.1)
    for shape in (
        (30, 20, 400),
        (MAX_LINES, MAX_RATINGS // MAX_LINES, MAX_RATINGS),
        (MAX_LINES, MAX_LINES, MAX_RATINGS),
    ):
        file = Path(folder, f"{shape}.html")
        file.write_bytes(pack(as_table(generate(*shape, seed))))
        page.goto(file.as_uri())
        started(page)
        times = {}
        for preset in PRESETS:
            page.click("#open-method")
            page.click(f"#preset-{preset}")
            settle(page)
            page.keyboard.press("Escape")
            times[preset] = editing(page, 3)
        slowest = max(times, key=times.get)
        words = "An edit to {}×{} with {:,} ratings".format(*shape)
        yield within(f"{words}, under the slowest preset (`{slowest}`)", times[slowest], 1)


def run(seed: int = 0) -> str:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options()).new_page(viewport={"width": 1440, "height": 900})
        return report.table(["Measure", "Result", "Target"], list(measures(page, folder, seed)))
