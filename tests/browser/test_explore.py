import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.benchmarks.tables import as_table, generate
from tests.browser.driving import PHONE, open_example, rate, set_decimals, settle
from tests.browser.layout import LAPTOP, OVERFLOWING
from webapp.files.export import table_file
from webapp.model.method import PRESETS


def test_the_first_screen_fits_a_laptop_with_few_numbers_and_each_tab_does_too(server, visit):
    page = visit(server.link, **LAPTOP)
    settle(page)
    text = page.inner_text("body")
    assert len(re.findall(r"\d\.\d", text)) <= 50
    assert all(part in text for part in ("1.0247", "0.7365", "0.6839", "3.27 +0.73", "Predict the blanks"))
    assert "0.4660" not in text and page.evaluate(OVERFLOWING) == []
    for control in ("#cell-5-4", "#detail", "#show-similarity", "#show-compare", "#show-plots", "#plot-splits"):
        page.click(control)
        settle(page)
        expect(page.locator("#plot[aria-busy]")).to_have_count(0)
        assert page.evaluate(OVERFLOWING) == [], control


def test_every_cell_of_the_lecture_is_explained_without_scrolling(server, visit):
    page = visit(server.link, **LAPTOP)
    for cell in page.locator("#grid .cell").all():
        cell.click()
        settle(page)
        assert page.evaluate(OVERFLOWING) == [], cell.get_attribute("id")


def test_the_switch_for_every_prediction_is_remembered_on_and_off(server, page):
    page.click("#detail")
    expect(page.locator("#cell-0-2")).to_contain_text("4.63")
    page.goto(server.link)
    expect(page.locator("[data-why='user.0']")).to_have_text("+0.83")
    open_example(page, "Jannach")
    expect(page.locator("#detail")).to_be_checked()
    page.click("#detail")
    page.goto(server.link)
    settle(page)
    expect(page.locator("#detail")).not_to_be_checked()


def test_back_in_an_explanation_keeps_the_decimals_and_returns_to_its_tab(page):
    page.click("#show-similarity")
    page.get_by_role("link", name="+0.88").first.click()
    set_decimals(page, 4)
    page.get_by_role("link", name="Back").click()
    expect(page.locator("#similarity")).to_contain_text("+0.8824")
    expect(page).to_have_url(re.compile("decimals=4"))


def test_five_words_are_defined_on_a_tap_or_on_focus(server, visit):
    page = visit(server.link, **PHONE)
    settle(page)
    page.tap("#show-similarity")
    for act in ("tap", "focus"):
        for word in ("RMSE", "test", "training", "bias", "similarity"):
            getattr(page.locator("dfn", has_text=word).first, act)()
            expect(page.locator("#definition")).to_contain_text(word.replace("RMSE", "Root mean"), ignore_case=True)
            expect(page.locator("#definition")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator("#definition")).to_be_hidden()


@pytest.mark.parametrize("options", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_method_dialog_shows_its_formula_and_leaves_the_scores_in_sight(server, visit, options):
    page = visit(server.link, **options)
    settle(page)
    page.click("#open-method")
    expect(page.locator("#preset-jannach")).to_contain_text("users, Pearson, 2 neighbors")
    page.click("#preset-mmds")
    expect(page.locator("#formula")).to_contain_text("Σ similarity × neighbor's rating")
    page.get_by_text("Options").click()
    scores = page.locator("#scoreboard").bounding_box()
    assert scores["y"] >= 0 and scores["y"] + scores["height"] <= page.locator("dialog").bounding_box()["y"]


def test_a_plot_follows_edits_and_the_class_sees_it(server, page, visit):
    page.click("#open-share")
    follower = visit(page.get_attribute("#student-link", "href"), **PHONE)
    page.keyboard.press("Escape")
    page.click("#show-plots")
    page.click("#plot-sweep")
    expect(page.locator("#plot")).to_contain_text("0.6839")
    expect(follower.locator("#plot:not([aria-busy]) polyline")).to_have_count(3)
    rate(page, 2, 0, "3")
    expect(page.locator("#plot:not([aria-busy])")).to_contain_text("0.5123")
    page.click("#plot-splits")
    page.get_by_label("Percent").fill("many")
    page.keyboard.press("Enter")
    expect(page.locator("#plot")).to_contain_text("The percentage")


def test_a_map_of_shrunk_similarities_shows_every_digit(server, visit, visitor):
    person = visitor(server.link)
    person.load(table_file(as_table(generate(60, 40, 1200, seed=1), method=PRESETS["real-data"])), "table.json")
    page = visit(server.link, **LAPTOP)
    page.goto(urljoin(server.link, f"{person.path}?panel=similarity"))
    expect(page.locator("#similarity a").first).to_have_text(re.compile(r"\.\d{4}"))
    assert page.locator("#similarity td").evaluate_all("all => all.every((td) => td.scrollWidth <= td.clientWidth)")
    assert "similarity" not in page.evaluate(OVERFLOWING)
