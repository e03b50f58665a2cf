import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser import lecture
from tests.browser.driving import PHONE, expect_scores, paste, rate, rating, set_decimals, settle, table_menu


def test_an_edit_shows_the_references_numbers_and_its_ripple(page):
    expect_scores(page, lecture.SCORES)
    page.evaluate("window.loadedOnce = true")
    rate(page, 1, 1, "1")
    answers = lecture.edited({(1, 1): 1})
    expect(page.locator("#cell-5-4")).to_have_attribute("data-mark-changed", "")
    assert page.locator("#cell-4-2").get_attribute("data-mark-changed") is None
    expect_scores(page, lecture.rmse(answers))
    expect_scores(page, lecture.rmse(answers, "train"), "train")
    page.click("#detail")
    for number, predictor in enumerate(answers.predictions, 1):
        page.get_by_role("button", name=f"{number}. {predictor}").click()
        settle(page)
        shown = [float(text.split()[0]) for text in page.locator(".cell small").all_text_contents()]
        assert shown == pytest.approx([value for row in answers.predictions[predictor] for value in row], abs=0.00501)
    expect(page.locator("#announcer")).to_contain_text(f"neighborhood {lecture.rmse(answers)[2]:.4f}")
    expect(page.locator("[data-mark-changed]")).to_have_count(0)
    assert page.evaluate("window.loadedOnce")


def test_the_keyboard_alone_edits_like_a_spreadsheet(page):
    while not page.locator("#cell-0-0:focus").count():
        page.keyboard.press("Tab")
    for key in [
        "2",
        "Tab",
        "3",
        ",",
        "5",
        "ArrowDown",
        "1",
        "Escape",
        "t",
        "ArrowLeft",
        "Delete",
        "Enter",
        "5",
        "Enter",
    ]:
        page.keyboard.press(key)
    settle(page)
    assert [rating(page, *place).inner_text() for place in ((0, 0), (0, 1), (1, 1), (1, 0))] == ["2", "3.5", "3", "5"]
    expect(page.locator("#cell-1-1")).to_have_class(re.compile("test"))
    expect(page.locator("#cell-2-0")).to_be_focused()
    for _ in range(5):
        page.keyboard.press("ControlOrMeta+z")
    expect_scores(page, lecture.SCORES)
    page.keyboard.press("ControlOrMeta+Shift+z")
    expect(rating(page, 0, 0)).to_have_text("2")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#cell-2-0")).to_be_focused()


@pytest.mark.parametrize("text", ["7", "abc", "nan", "1e9"])
def test_a_bad_value_gets_a_message_beside_its_cell(page, text):
    rate(page, 1, 2, text)
    note = page.locator("#cell-note")
    expect(note).to_contain_text(text)
    expect(rating(page, 1, 2)).to_have_text("5")
    cell, beside = page.locator("#cell-1-2").bounding_box(), note.bounding_box()
    assert abs(beside["x"] - cell["x"]) < 10 and 0 < cell["y"] - beside["y"] - beside["height"] < 10


def test_a_finger_alone_can_do_it_all_at_390_pixels(server, visit):
    page = visit(server.link, **PHONE)
    for place, button in (("0-1", "2"), ("0-1", "Test"), ("0-0", "Blank")):
        while page.locator("#editor input").is_hidden():
            page.tap(f"#cell-{place}")
        page.locator("#editor").get_by_role("button", name=button).tap()
    expect(page.locator("#cell-0-1")).to_have_attribute("aria-label", re.compile("^2, test"))
    expect(rating(page, 0, 0)).to_have_text("")
    page.tap("#undo")
    expect(rating(page, 0, 0)).to_have_text("5")
    assert page.evaluate("[document.documentElement, grid].every(each => each.scrollWidth <= each.clientWidth)")


def test_users_and_movies_are_added_renamed_and_removed(page):
    page.get_by_role("button", name="+ User").click()
    page.get_by_role("button", name="+ Movie").click()
    expect(page.locator("#cell-6-5")).to_be_visible()
    page.locator("#grid").get_by_role("columnheader", name="Movie 6").click()
    page.locator("dialog input[required]").fill("<b>Tom & Jo</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#grid").get_by_role("columnheader", name="<b>Tom & Jo</b>")).to_be_visible()
    page.click("#cell-0-0")
    table_menu(page, "Rename or remove")
    page.get_by_role("button", name="Remove the user").click()
    expect(page.locator("#grid [data-user]")).to_have_text(list("BCDEFG"))
    page.click("#undo")
    expect(rating(page, 0, 0)).to_have_text("5")


def test_a_pasted_block_lands_at_the_selection_and_one_with_names_is_offered_for_import(page):
    page.click("#cell-5-4")
    paste(page, "1\t2\n3\t4\n")
    expect(rating(page, 6, 5)).to_have_text("4")
    paste(page, "\tUp\tHeat\nAda\t1\t2\nBo\t3\t4\n")
    page.get_by_role("button", name="Import it as a new table").click()
    page.click("#import-save")
    expect(page.locator("#grid [data-user]")).to_have_text(["Ada", "Bo"])


def test_the_scale_sets_the_editors_buttons_and_a_bad_one_is_explained(page):
    table_menu(page, "Scale 1 to 5")
    page.get_by_label("High").fill("3")
    page.get_by_role("button", name="Set the scale").click()
    expect(page.locator("#dialog-problem")).to_contain_text("A, Movie 1: 5 is outside the scale 1 to 3")
    page.get_by_role("button", name="in halves").click()
    expect(page.locator("dialog")).to_be_hidden()
    page.dblclick("#cell-0-0")
    page.locator("#editor").get_by_role("button", name="0.5").click()
    expect(page.locator("#cell-0-0")).to_have_attribute("aria-label", re.compile(r"^0\.5,"))


def test_tables_are_made_renamed_deleted_and_restored(page):
    page.click("#open-tables")
    page.get_by_label("New table").fill("Week 3")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#why")).to_contain_text("no training rating")
    page.click("#open-tables")
    page.get_by_label("This table's name").fill("Week 4")
    page.keyboard.press("Enter")
    expect(page).to_have_title("Week 4 · Ratings Lab")
    page.click("#open-tables")
    page.get_by_role("button", name="Delete").click()
    expect_scores(page, lecture.SCORES)
    page.click("#open-tables")
    page.get_by_text("Deleted (1)").click()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#open-tables")).to_have_text("Week 4")
    page.go_back()
    expect_scores(page, lecture.SCORES)


def test_a_preset_or_an_option_changes_the_method_and_undo_covers_it(page):
    page.click("#open-method")
    page.click("#preset-surprise")
    expect(page.locator("#rmse-neighborhood-test")).to_have_text("0.6473")
    page.get_by_text("Options").click()
    expect(page.get_by_label("Number of neighbors")).to_have_value("40")
    page.get_by_label("The biases").select_option("averages")
    expect(page.get_by_label("Penalty on user biases")).to_be_hidden()
    page.click("#preset-real-data")
    expect(page.get_by_label("The biases")).to_have_value("regularized")
    page.keyboard.press("Escape")
    for _ in range(3):
        page.click("#undo")
    expect_scores(page, lecture.SCORES)


def test_numbers_open_in_turn_back_returns_and_the_url_restores(page):
    why = page.locator("#why")
    page.click("#cell-5-4")
    why.get_by_role("link", name="+0.88").click()
    why.get_by_role("link", name="1.33").click()
    expect(why).to_contain_text("the baseline's error for C, Movie 2")
    page.reload()
    why.get_by_role("link", name="Back").click()
    expect(why).to_contain_text("28° apart")
    page.go_back()
    expect(why).to_contain_text("Why 3.27?")
    set_decimals(page, 4)
    expect(why).to_contain_text("Why 3.2667?")


def test_a_cell_and_its_row_of_the_rmse_highlight_each_other(page):
    row = page.locator("#scoring tr", has_text="D, Movie 2")
    page.hover("#cell-3-1")
    expect(row).to_have_attribute("data-mark-linked", "")
    page.locator("#scoring tr", has_text="B, Movie 4").hover()
    expect(page.locator(".cell[data-mark-linked]")).to_have_id("cell-1-3")
    row.get_by_role("link").click()
    expect(page.locator("#cell-3-1")).to_be_focused()


def test_a_digit_after_adding_a_user_goes_into_the_new_row(page):
    page.click("#cell-0-1")
    page.get_by_role("button", name="+ User").click()
    expect(page.locator("#cell-6-1")).to_be_focused()
    page.keyboard.type("4\n")
    expect(rating(page, 6, 1)).to_have_text("4")


def test_both_names_of_a_cell_are_saved_together(page):
    page.click("#cell-0-0")
    table_menu(page, "Rename or remove")
    for field, name in zip((0, 1), ("Ann", "Up"), strict=True):
        page.locator("dialog input[required]").nth(field).fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_contain_text("Ann, Up")


def test_enter_in_find_waits_for_the_results_of_what_was_typed(page):
    page.keyboard.press("/")
    expect(page.get_by_label("A user or a title")).to_be_focused()
    page.keyboard.type("movie 4\n")
    expect(page.locator("#cell-1-3")).to_be_focused()


def test_typing_brings_the_selected_cell_back_into_view(server, page, visitor):
    person = visitor(server.link)
    person.act("/tables", users=200, movies=200)
    page.goto(urljoin(server.link, person.path))
    page.click("#cell-1-1")
    page.mouse.wheel(5000, 5000)
    expect(page.locator("#cell-1-1")).to_have_count(0)
    page.keyboard.type("4")
    expect(page.locator("#cell-1-1")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(rating(page, 1, 1)).to_have_text("4")
