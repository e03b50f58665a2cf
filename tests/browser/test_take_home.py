"""The take-home page: what is its own, and then the tests of the grid, the lesson and practice, run against it.

Python takes seconds to start, so most tests share one page, whose stored work is put back between them.
"""

import functools
import http.server
import inspect
import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import lecture, test_explore, test_grid, test_lesson, test_practice
from tests.browser.driving import choose_file, expect_scores, rate, rating, settle
from tests.browser.webdriver import eventually
from tests.takehome.pages import pack, started

WINDOW = {"width": 1440, "height": 900}
# Does what another tab would: stores a file as the next version. The first call only remembers the file.
PUT_BACK = """async () => {
    const [{ name }] = await indexedDB.databases();
    const kept = await openKept(name.split(" ")[1]);
    const { version, file } = await kept.read();
    window.name ||= btoa(Array.from(file, (byte) => String.fromCharCode(byte)).join(""));
    await kept.write(version, Uint8Array.from(atob(window.name), (letter) => letter.charCodeAt(0)));
}"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "lab page.html"
    pack(path)
    return path


@pytest.fixture(scope="module")
def shared(browser, file):
    context, faults = browser.new_context(viewport=WINDOW, offline=True), []
    context.set_default_timeout(10_000)
    context.add_init_script("Element.prototype.requestFullscreen = async () => {}")  # or it could not be resized
    context.on("weberror", lambda error: faults.append(error.error.stack))
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("request", lambda request: request.url.startswith("http") and faults.append(request.url))
    page = context.new_page()
    page.goto(file.as_uri())
    reload = page.reload
    page.reload = lambda: (reload(), started(page))
    rate(started(page), 0, 0, "5")  # changes nothing, but has the work stored
    settle(page)
    page.evaluate(PUT_BACK)
    yield page, page.url.partition("#")[2].partition("?")[0], faults
    context.close()


@pytest.fixture
def page(shared):
    page, address, faults = shared
    faults.clear()
    page.set_viewport_size(WINDOW)
    page.evaluate("""async () => {
        document.querySelector("dialog").close();
        const note = document.getElementById("cell-note");
        while (!note.hidden) note.querySelector("[name=dismiss]").click();
        document.activeElement.blur();
        const main = new URL(document.querySelector("[data-src$='/main.js']").dataset.src, document.baseURI);
        const { look, view } = await import(new URL("view.js", main));
        look({ step: "ratings", shown: "", mode: "" }); // where the lesson will begin next
        (await import(new URL("lesson.js", main))).toggleLesson();
        look(Object.fromEntries([...view.keys()].map((name) => [name, ""])));
        localStorage.clear();
        // As on a new page, no earlier test's burst of changes may still hold the URL back.
        const now = performance.now.bind(performance);
        performance.now = () => now() + 10_000;
    }""")
    settle(page)
    page.evaluate(PUT_BACK)
    page.evaluate("address => { location.hash = `${address}?`; location.hash = address }", address)
    settle(page)
    page.mouse.move(0, 0)
    expect_scores(page, lecture.SCORES)
    yield page
    assert faults == []


def needs_only_a_page(test):
    """The others open a server's own addresses, or hold its replies back."""
    fixtures = set(inspect.signature(test).parameters)
    addresses = re.search(r"\.(goto|route)\(", inspect.getsource(test))
    return not (addresses or fixtures & {"server", "visit", "instructor", "phone"})


globals().update(
    (name, test)
    for module in (test_grid, test_explore, test_lesson, test_practice)
    for name, test in vars(module).items()
    if name.startswith("test_") and needs_only_a_page(test) and "homework" not in name
)


def test_what_needs_a_server_is_absent_and_files_come_in_and_go_out(page, tmp_path):
    expect(page.locator("#open-share")).to_have_count(0)
    (tmp_path / "Amélie's.csv").write_text("user,Up,Heat\nAda,5,3*\nZoë,1,4\n", "cp1252")
    choose_file(page, tmp_path / "Amélie's.csv")
    page.click("#import-save")
    expect(rating(page, 1, 1)).to_have_text("4")
    page.click("#open-export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Ratings as CSV").click()
    assert download.value.suggested_filename == "Amélie's.csv" and "3*\nZoë,1" in download.value.path().read_text()
    expect(page.locator("dialog")).not_to_contain_text(re.compile("Take-home page|Homework"))

    with page.expect_popup() as popup:
        page.get_by_role("link", name="worked solution").click()
    for chapter in ("Mean", "Baseline"):
        before = popup.value.inner_text("main")
        popup.value.get_by_label(chapter, exact=True).uncheck()
        expect(popup.value.locator("main")).not_to_have_text(before, use_inner_text=True)
        popup.value.wait_for_load_state()
    popup.value.get_by_role("button", name="See the worksheet").click()
    expect(popup.value.locator("h1")).to_contain_text("worksheet")
    popup.value.wait_for_load_state()
    popup.value.evaluate("() => { window.print = () => (document.title = 'printed') }")
    popup.value.click("#print")
    expect(popup.value).to_have_title("printed")
    popup.value.close()


def test_a_workbook_is_read_and_a_table_too_large_for_a_browser_is_refused(page):
    choose_file(page, Path(__file__).parents[1] / "files" / "samples" / "title-and-averages.xlsx")
    expect(page.locator("#import-save")).to_be_enabled()
    page.keyboard.press("Escape")
    page.click("#open-tables")
    page.locator("dialog [name=users]").fill("401")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#dialog-problem")).to_contain_text("the limit is 400")


def test_two_tabs_lose_nothing_and_another_packed_file_shares_nothing(page, file, tmp_path):
    second = page.context.new_page()
    second.goto(file.as_uri())
    started(second)
    # Straight to Python, and at once, so that each tab often finds that the other has stored something meanwhile.
    typing = """row => { window.typed = Promise.all([0, 1, 2, 3, 4].map((movie) => {
        const edits = JSON.stringify([{ id: `${row}-${movie}`, kind: "rate", user: row, movie, text: "1.5" }]);
        return askPython(location.hash.slice(1), { method: "POST", body: new URLSearchParams({ edits }) });
    })) }"""
    for row, tab in enumerate((page, second)):
        tab.evaluate(typing, row)
    for tab in (page, second):
        tab.evaluate("typed")
    rate(second, 5, 0, "2")
    expect(rating(page, 5, 0)).to_have_text("2")
    for tab in (page, second):
        expect(tab.locator("#grid .cell b", has_text="1.5")).to_have_count(10)

    pack(tmp_path / "other.html")
    second.goto((tmp_path / "other.html").as_uri())
    expect_scores(started(second), lecture.SCORES)
    second.close()


def test_in_a_frame_that_keeps_nothing_it_says_so_and_offers_the_page_with_the_work(file, visit, tmp_path):
    frame = f'<iframe src="{file.name}" sandbox="allow-scripts allow-forms allow-downloads" width=1400 height=850>'
    (file.parent / "course.html").write_text(frame)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=file.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            page = visit(f"http://class.test:{site.server_port}/course.html")
        finally:
            site.shutdown()
    inside = started(page.frames[1])
    expect(inside.locator("#not-kept")).to_contain_text("not keeping your work")
    inside.click("#cell-1-1")
    page.keyboard.type("1\n")
    edited = lecture.rmse(lecture.edited({(1, 1): 1}))
    expect_scores(inside, edited)
    with page.expect_download() as download:
        inside.get_by_role("button", name="Download the page with my work").click()
    download.value.save_as(tmp_path / "mine.html")

    page.goto((tmp_path / "mine.html").as_uri())
    expect_scores(page, edited)
    started(page).click("#undo")
    expect_scores(page, lecture.SCORES)
    expect(page.locator("#not-kept")).to_have_count(0)


def test_it_starts_edits_and_keeps_the_work_in_other_browsers(file, other_browser):
    def ready():
        assert other_browser.run("return document.querySelector('[data-src]') && !document.getElementById('unloaded')")

    def start():
        other_browser.open(file.as_uri())
        eventually(ready, 80)

    start()
    other_browser.expect("#rmse-neighborhood-test", "0.6839")
    other_browser.click("#cell-1-1")
    other_browser.type("1\n")
    edited = f"{lecture.rmse(lecture.edited({(1, 1): 1}))[2]:.4f}"
    other_browser.expect("#rmse-neighborhood-test", edited)
    assert other_browser.faults() == []
    other_browser.open("about:blank")
    start()
    other_browser.expect("#rmse-neighborhood-test", edited)
    other_browser.click("#undo")
    other_browser.expect("#rmse-neighborhood-test", "0.6839")
