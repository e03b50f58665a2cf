import re
from itertools import pairwise
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests import awkward
from tests.browser import lecture
from tests.browser.driving import PHONE, SETTLE, rate, settle
from tests.browser.layout import MISFITS, PROJECTORS
from tests.harness import Server

LARGE = ("long-names", "order-matters", "twenty-users")
ORDER = (
    "ratings test mean error square average root user-bias movie-bias baseline baseline-rmse errors length"
    " similarity neighbors rule neighborhood predictions neighborhood-rmse compare recommend"
)
# Presses Page Down to the end without leaving the page, which is far quicker than a call for each look and key.
WALK = f"""async () => {{
    const [misfits, settle, stops] = [{MISFITS}, {SETTLE}, []];
    await document.fonts.ready;
    await settle();
    const steps = document.getElementById("screen").dataset.steps.trim().split(" ");
    for (const [step, covers] of steps.map((each) => each.split(":"))) {{
        for (let shown = 0; shown <= covers; shown++) {{
            const slide = document.querySelector(`[data-step=${{step}}] #slide`);
            const type = [...slide.children].map((part) => getComputedStyle(part).fontSize);
            stops.push({{ step, text: slide.innerText, faults: misfits(20), type }});
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {{ key: "PageDown", bubbles: true }}));
            await settle();
        }}
    }}
    return stops;
}}"""


def walk(page):
    """Click through the lesson, checking the fit at each stop. Return each step's text, covered and revealed."""
    seen = {}
    for stop in page.evaluate(WALK):
        assert stop["faults"] == [], (stop["step"], page.viewport_size)
        seen.setdefault(stop["step"], []).append(" ".join(stop["text"].split()))
    return seen


def start(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.keyboard.press("p")


def test_the_lecture_is_taught_step_by_step_with_each_result_covered_first(page):
    start(page, *PROJECTORS[0])
    seen = walk(page)
    assert list(seen) == ORDER.split()
    results = {
        "mean": "3.50", "error": "−1.50", "square": "2.25", "average": "1.05", "root": "1.0247",
        "user-bias": "+0.25", "movie-bias": "+0.10", "baseline": "3.85", "baseline-rmse": "0.7365",
        "errors": "−0.58", "similarity": "+0.88", "neighbors": "Movie 2 is nearest to Movie 5",
        "rule": "positive: add the error", "neighborhood": "3.27", "neighborhood-rmse": "0.6839",
        "compare": "0.6839 33% better", "recommend": "Recommend Movie 4 to A",
    }  # fmt: skip
    for step, result in results.items():
        assert result not in seen[step][0] and result in seen[step][-1], step
    assert "0.3662 68% better" in seen["compare"][1] and "The neighborhood wins" in seen["compare"][2]


def test_a_reveal_keeps_the_size_of_the_type(page):
    start(page, *PROJECTORS[0])
    stops = page.evaluate(WALK)
    assert [b["step"] for a, b in pairwise(stops) if a["step"] == b["step"] and a["type"] != b["type"]] == []


def test_the_words_and_numbers_follow_an_edit_made_during_the_lesson(page):
    start(page, 1024, 768)
    expect(page.locator("#slide")).to_be_visible()
    rate(page, 2, 0, "3")
    rate(page, 3, 1, "1")
    rate(page, 0, 4, "3")
    page.click("#cell-3-1")
    answers = lecture.edited({(2, 0): 3, (3, 1): 1, (0, 4): 3})
    seen = walk(page)
    for step, score in zip(("root", "baseline-rmse", "neighborhood-rmse"), lecture.rmse(answers), strict=True):
        assert f"{score:.4f}" in seen[step][-1] and f"{score:.4f}" in seen["compare"][-1]
    for predictor in ("baseline", "neighborhood"):
        assert f"predicts {answers.predictions[predictor][3][1]:.2f} for D, Movie 2" in seen[predictor][-1]
    assert "The neighborhood loses to the baseline" in seen["neighborhood-rmse"][-1]
    assert "The baseline wins" in seen["compare"][-1] and "subtract the error" in seen["rule"][-1]


def open_table(page, person, name, preset):
    if name in awkward.FILES:
        person.load(awkward.FILES[name].read_bytes())
    else:
        person.act(f"/examples/{name}")
    if preset:
        person.edit("preset", preset=preset)
    person.get()
    return urljoin(page.url, person.path)


@pytest.fixture(scope="module")
def one_server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("lessons") / "data")
    yield running
    running.kill()


@pytest.mark.parametrize(
    ("name", "preset"),
    [*((name, None) for name in awkward.NAMES), ("long-names", "jannach"), ("long-names", "surprise")],
)
def test_every_table_can_be_read_on_both_projectors_and_on_paper(one_server, visit, visitor, name, preset):
    page = visit(one_server.link)
    url = open_table(page, visitor(one_server.link), name, preset)
    for width, height in PROJECTORS:
        page.set_viewport_size({"width": width, "height": height})
        page.goto(url + "?step=ratings")
        assert any("Showing" in text for texts in walk(page).values() for text in texts) == (name in LARGE)
    page.set_viewport_size({"width": 673, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    for kind in ("worksheet", "solution"):
        page.goto(f"{url}/handout/{kind}")
        assert page.evaluate(MISFITS, 0) == [], kind


def test_learn_is_the_lesson_at_ones_own_pace_on_a_phone(server, visit, visitor, audit):
    phone = visit(server.link, **PHONE)
    phone.goto(open_table(phone, visitor(server.link), "long-names", None))
    phone.click("#mode-learn")
    onward, labels = phone.locator("#onward"), []
    while (label := onward.inner_text()) != "Start again":
        assert phone.evaluate(MISFITS, 0) == [], phone.get_attribute("#screen", "data-step")
        expect(onward).to_be_in_viewport(ratio=1)
        labels.append(label)
        onward.tap()
        settle(phone)
    assert labels[:4] == ["Next", "Next", "Show the answer", "Next"] and not phone.evaluate(
        "document.fullscreenElement"
    )
    expect(phone.locator("#headline")).to_contain_text("Recommend")
    audit(phone)


def test_present_goes_on_from_learn_and_comes_back_to_it(page):
    page.click("#mode-learn")
    page.get_by_label("Jump to a step").select_option("baseline")
    page.click("#present")
    expect(page.locator("#toolbar")).to_be_hidden()
    page.keyboard.press("PageDown")
    page.get_by_role("button", name="Leave").click()
    expect(page.locator("#mode-learn")).to_have_attribute("aria-current", "page")
    expect(page.locator("#headline")).to_have_text("The baseline predicts 3.85 for F, Movie 5")


def test_a_refusal_does_not_stay_over_the_next_slide(page):
    start(page, *PROJECTORS[0])
    expect(page.locator("#slide")).to_be_visible()
    rate(page, 0, 0, "9")
    expect(page.locator("#cell-note")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator("#cell-note")).to_be_hidden()


def test_ticking_a_chapter_changes_the_worksheet_and_its_solution(page):
    page.goto(page.url.partition("?")[0] + "/handout/worksheet")
    page.get_by_label("Similarity").uncheck()
    expect(page.locator("#similarities h2")).to_have_text("Given: the similarities")
    page.get_by_role("button", name="See the solution").click()
    expect(page.locator("#neighborhood")).to_contain_text("3.27")
    expect(page.locator("#baseline-errors")).to_have_count(0)


def test_a_key_that_is_pressed_while_the_page_starts_is_not_lost(page):
    held = []
    page.route(re.compile(r"terms\.js|step=ratings"), lambda route: held.append(route))
    page.reload(wait_until="commit")
    page.wait_for_selector("script[src$='/workbench.js']", state="attached")
    page.evaluate("""async () => void await import(document.querySelector("[src$='/workbench.js']").src)""")
    with page.expect_request(re.compile("step=ratings")):
        page.keyboard.press("p")
    held[0].continue_()
    expect(page.locator("#unloaded")).to_have_count(0)
    held[1].continue_()
    expect(page.locator("#slide")).to_be_visible()


def test_a_clicker_goes_both_ways_and_a_reload_keeps_the_place(page):
    headline = page.locator("#headline")
    for key in ["p", "Space", "ArrowRight", "PageDown", "PageDown", "PageUp"]:
        page.keyboard.press(key)
    expect(headline).to_have_text("Predict the mean, 3.50, for every cell")
    page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    page.reload()
    expect(headline).to_have_text("Predict the mean, 3.50, for every cell")
    page.get_by_label("Jump to a step").select_option("rule")
    page.get_by_role("button", name="Reveal all").click()
    for cell, outcome in (("2-0", "Keep"), ("3-1", "Subtract"), ("5-4", "Add")):
        page.click(f"#cell-{cell}")
        expect(page.locator(".outcome.taken")).to_have_text(re.compile(outcome))
    page.get_by_role("button", name="Restart").click()
    page.keyboard.press("Space")
    expect(headline).to_have_text("Hold out 5 ratings as a test")
    expect(page).not_to_have_url(re.compile("user="))
    page.keyboard.press("p")
    expect(page.locator("#scoreboard")).to_be_visible()
