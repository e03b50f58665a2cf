from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests import awkward
from tests.browser.driving import PHONE, settle
from tests.browser.layout import LAPTOP, MISFITS, OVERFLOWING, PROJECTORS
from webapp.files.export import table_file
from webapp.page.predictors.factors.slides import LESSON

RESIZED = "() => new Promise(requestAnimationFrame)"  # by then the page has heard of its new size


def drawn(page):
    settle(page)
    expect(page.locator("[data-work]")).to_have_count(0)
    settle(page)


def test_the_rounds_can_be_dragged_stepped_and_played_and_the_class_sees_them(server, visit, audit):
    page = visit(server.link, **LAPTOP)
    page.click("#open-share")
    follower = visit(page.get_attribute("#student-link", "href"), **PHONE)
    page.keyboard.press("Escape")
    page.click("#add-factors")
    expect(follower.locator("#plot h2")).to_have_text("After round 94, it learns the noise")
    drawn(page)
    box = page.locator("#plot .plot > svg").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] - 20, box["y"] + 50, steps=5)
    page.mouse.up()
    page.press("#round", "ArrowRight")
    for each in (page, follower):
        expect(each.locator("#score-factors h2")).to_have_text("4. Factors at round 1")
    audit(page)
    for control in ("#learning-step", "#learning-map", "#show-test", "#work-mae", "#work-hits", "#corner-fn"):
        page.click(control)
        settle(page)
        assert page.evaluate(OVERFLOWING) == [], control
    page.click("#show-learning")
    page.locator("#round").fill("380")
    page.click("#play")
    expect(page.locator("#score-factors h2")).to_contain_text("at round 400")
    expect(page.locator("#play")).to_have_text("▶ Play", use_inner_text=True)
    page.click("#remove-factors")
    expect(page.locator("#score-factors")).to_have_count(0)


def test_choosing_a_point_of_a_sweep_applies_it(page, audit):
    page.click("#show-plots")
    page.click("#plot-sweep")
    page.select_option("#swept", "shrinkage")
    expect(page.locator("#plot:not([aria-busy]) .rungs button")).to_have_count(12)
    audit(page)
    page.select_option("#swept", "k")
    point = page.locator("#plot:not([aria-busy]) [aria-label='Number of neighbors'] button").nth(1)
    score, box = point.get_attribute("title").split()[-1], point.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 60)
    expect(page.locator("#rmse-neighborhood-test")).to_have_text(score)
    assert score != "0.6839"


@pytest.mark.parametrize(
    ("name", "factors"), [("lecture", 3), ("mmds", 2), ("long-names", 2), ("twenty-users", 5), ("ties", 2)]
)
def test_the_chapter_fits_a_projector(page, instructor, name, factors):
    table = awkward.table(name)
    instructor.load(table_file(replace(table, method=replace(table.method, factors=factors))), "table.json")
    page.goto(str(instructor.http.base_url.join(f"{instructor.path}?step={LESSON[0].key}&covers=off")))
    drawn(page)
    while (step := page.get_attribute("#screen", "data-step")) != "recommend":
        for width, height in PROJECTORS[:2]:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(RESIZED)
            drawn(page)  # a window of another width asks for a slide with other columns
            assert page.evaluate(MISFITS, 20) == [], (step, width)
        page.keyboard.press("PageDown")
        drawn(page)
