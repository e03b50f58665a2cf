"""An edit lands where it was typed, or is declined in sight."""

import json
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser import lecture
from tests.browser.driving import PHONE, expect_scores, open_example, paste, rate, rating, settle
from tests.browser.network import delay, refuse, stop


def stored(person):
    return [line.split(",")[1:] for line in person.csv().splitlines()[1:]]


def button(phone, movie, value):
    return phone.get_by_role("group", name=movie).get_by_role("button", name=value, exact=True)


def test_ratings_typed_after_back_in_an_outage_go_to_the_table_in_sight(server, page, instructor):
    page.click("#cell-0-0")
    before = stored(instructor)
    open_example(page, "Networked Life")
    shown = page.url
    page.click("#cell-0-0")
    stop(server, page)
    page.go_back()
    page.keyboard.type("1\n2\n3\n")
    server.start()
    expect(page.locator("#open-tables")).to_contain_text("Lecture example")
    page.keyboard.type("4\n")  # by someone who has not looked up
    expect(page.locator("#notice")).to_contain_text("Another table has opened")
    settle(page)
    assert stored(instructor) == before
    instructor.path = shown.partition("?")[0]
    assert [row[0].rstrip("*") for row in stored(instructor)[:3]] == ["1", "2", "3"]


def test_a_table_that_arrives_late_lets_a_value_be_finished(page, instructor):
    page.clock.install(time=0)
    open_example(page, "Networked Life")
    instructor.path, held = f"/tables/{page.get_attribute('#screen', 'data-table')}", []
    page.click("#cell-0-0")
    settle(page)
    page.route("**/tables/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/tables/*"):
        page.go_back()
    page.keyboard.type("1.")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.evaluate("document.addEventListener('arriving', () => (document.body.id = 'arriving'))")
    held[0].continue_()
    expect(page.locator("#arriving")).to_be_visible()
    page.keyboard.type("5\n")
    page.clock.resume()
    expect(page.locator("#open-tables")).to_contain_text("Lecture example")
    settle(page)
    assert stored(instructor)[0][0] == "1.5"


@pytest.mark.parametrize("trouble", ["outage", "delay"])
def test_a_rating_tapped_after_follow_is_stored(phone, instructor, trouble):
    phone.evaluate("window.loadedOnce = true")
    phone.context.set_offline(True) if trouble == "outage" else delay(phone, 2000)
    phone.locator("#tab-follow").tap()
    button(phone, "Alien", "4").tap()
    expect(button(phone, "Alien", "4")).to_have_attribute("aria-pressed", "true")
    phone.context.set_offline(False) if trouble == "outage" else delay(phone, 0)
    expect(phone.locator("#tab-follow")).to_have_attribute("aria-current", "page")
    settle(phone)  # Follow may arrive before the rating has gone
    assert stored(instructor) == [["4", ""]] and phone.evaluate("window.loadedOnce")


def test_a_guess_tapped_after_rate_is_stored(phone, instructor):
    instructor.act("/activities/rate/close")
    instructor.edit("add", axis="user")
    instructor.rate(0, 0, "2")
    instructor.rate(0, 1, "3*")
    instructor.act(f"/activities/guess/{instructor.table}", cell=["0.1"])
    phone.locator("#tab-follow").tap()
    guess = button(phone, "What did", "4")
    expect(guess).to_be_visible()
    phone.context.set_offline(True)
    phone.locator("#tab-rate").tap()
    guess.tap()
    phone.context.set_offline(False)
    expect(phone.locator("#closed")).to_be_visible()
    phone.locator("#tab-follow").tap()
    expect(guess).to_have_attribute("aria-pressed", "true")


def test_a_rating_typed_in_a_copy_after_follow_is_stored(phone):
    button(phone, "Alien", "4").tap()
    phone.locator("#tab-copies").tap()
    phone.tap("[role=grid] #cell-0-1")
    phone.context.set_offline(True)
    phone.locator("#tab-follow").tap()
    rate(phone, 0, 1, "2")
    phone.context.set_offline(False)
    expect(phone.locator(".watched")).to_be_visible()
    phone.locator("#tab-copies").tap()
    expect(phone.locator("[role=grid] #cell-0-1 b")).to_have_text("2")


def test_an_edit_that_is_forbidden_blocks_no_other_and_reloads_nothing(phone, instructor):
    left = {"path": "/imports", "time": 1, "edit": {"id": "left", "movie": "0", "text": "1"}}
    phone.evaluate("left => (localStorage[`outbox ${document.body.dataset.workspace} left`] = left)", json.dumps(left))
    phone.reload()
    expect(phone.locator("#cell-note")).to_contain_text("not saved")
    button(phone, "Up", "5").tap()
    settle(phone)
    assert stored(instructor) == [["", "5"]] and phone.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("status", [400, 404, 413, 500])
def test_one_edit_that_the_server_cannot_take_is_declined_and_its_batch_is_saved(page, instructor, status):
    refuse(page, status, "Not saved.", lambda request: '"text":"2"' in request.post_data)
    page.context.set_offline(True)
    page.click("#cell-0-0")
    page.keyboard.type("1\n2\n3\n")
    page.context.set_offline(False)
    expect(page.locator("#status")).to_have_text("1 not saved")
    expect(rating(page, 1, 0)).to_have_text("4")
    assert [row[0] for row in stored(instructor)[:3]] == ["1", "4", "3*"]


@pytest.mark.parametrize("status", [429, 507])
def test_an_edit_that_the_server_cannot_take_yet_is_kept(page, status):
    refuse(page, status, "Not now.")
    rate(page, 0, 0, "1")
    expect(page.locator("#away")).to_contain_text("Not now. 1 edit is kept")
    page.unroute_all()
    expect_scores(page, lecture.rmse(lecture.edited({(0, 0): 1})))


def test_a_paste_past_a_students_limit_is_declined_and_the_next_edit_is_saved(phone):
    button(phone, "Alien", "4").tap()
    phone.locator("#tab-copies").tap()
    phone.tap("[role=grid] #cell-0-0")
    paste(phone, "1\t" * 500_000)
    rate(phone, 0, 1, "2")
    expect(phone.locator("#cell-note")).to_contain_text("too much")
    expect(phone.locator("#cell-0-1")).to_have_attribute("aria-label", "2, predicted 2.00, error 0.00")


@pytest.mark.parametrize("trouble", ["outage", "delay"])
def test_typing_after_adding_a_movie_adds_no_more_and_changes_no_other_cell(server, page, instructor, trouble):
    before = stored(instructor)
    page.click("#cell-0-0")
    settle(page)
    stop(server, page) if trouble == "outage" else page.route("**/tables/*", lambda route: None, times=1)
    page.get_by_role("button", name="+ Movie").click()
    page.keyboard.type("4\n3\n")
    page.keyboard.press("Tab")
    page.keyboard.type("2\n")
    expect(page.locator("#notice")).to_contain_text("not taken")
    if trouble == "outage":
        server.start()
    page.reload()
    settle(page)
    assert stored(instructor) == [row + [""] * (trouble == "delay") for row in before]


def test_typing_down_a_long_table_in_an_outage_stops_at_the_last_row_in_the_page(server, page, instructor):
    instructor.act("/tables", users=200, movies=5)
    page.goto(urljoin(server.link, instructor.path))
    page.click("#cell-0-0")
    settle(page)
    loaded = page.locator("#grid .rows .row").count()
    stop(server, page)
    typed = [str(row % 5 + 1) for row in range(90)]
    page.keyboard.type("".join(f"{text}\n" for text in typed))
    expect(page.locator("#notice")).to_contain_text("has not been loaded")
    page.locator("#grid").evaluate("grid => (grid.scrollTop = 5000)")
    expect(page.locator(f"#cell-{loaded - 1}-0")).to_be_in_viewport()
    server.start()
    expect(page.locator("#status")).to_have_text("Saved")
    assert [row[0] for row in stored(instructor)] == typed[:loaded] + [""] * (200 - loaded)


def test_undo_paste_and_a_dialogs_edit_are_declined_in_an_outage(server, page):
    rate(page, 0, 0, "1")
    page.click("#open-method")
    expect(page.locator("#preset-surprise")).to_be_visible()
    stop(server, page)
    page.click("#preset-surprise")
    expect(page.locator("#dialog-problem")).to_contain_text("not done")
    page.keyboard.press("Escape")
    page.click("#cell-3-3")
    for act in (lambda: page.keyboard.press("Control+z"), lambda: paste(page, "1\t2\n")):
        act()
        expect(page.locator("#notice")).to_contain_text("not done")
        page.locator("#notice").evaluate("notice => notice.click()")
    server.start()
    settle(page)
    expect_scores(page, lecture.rmse(lecture.edited({(0, 0): 1})))


def test_an_undo_that_was_on_its_way_is_named_and_a_second_is_declined(page):
    rate(page, 0, 0, "1")
    rate(page, 0, 0, "2")
    settle(page)
    page.route("**/tables/*", lambda route: route.abort())
    page.keyboard.press("Control+z")
    expect(page.locator("#away")).to_contain_text("Not shown yet: undo")
    page.keyboard.press("Control+z")
    page.unroute_all()
    settle(page)
    expect(rating(page, 0, 0)).to_have_text("1")


def test_an_open_tab_sends_a_closed_tabs_edits_before_its_own(server, page):
    other = page.context.new_page()
    other.goto(page.url)
    other.evaluate("() => { window.fetch = () => Promise.reject(); }")  # a route would let one through as it closes
    rate(other, 0, 0, "1")
    rate(other, 1, 1, "1")
    other.close()
    page.wait_for_function("() => localStorage.length === 2")
    rate(page, 0, 0, "2")
    expect_scores(page, lecture.rmse(lecture.edited({(0, 0): 2, (1, 1): 1})))
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    settle(page)
    expect(rating(page, 0, 0)).to_have_text("2")


def test_an_idle_tab_sends_a_closed_tabs_edits(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.evaluate("() => { window.fetch = () => Promise.reject(); }")  # a route would let one through as it closes
    rate(other, 0, 0, "1")
    other.close()
    expect_scores(page, lecture.rmse(lecture.edited({(0, 0): 1})))


def test_an_edit_left_in_another_browser_does_not_replace_a_newer_rating(server, page, visit):
    page.route("**/tables/*", lambda route: route.abort())
    rate(page, 0, 0, "1")
    other = visit(server.link)
    rate(other, 0, 0, "2")
    settle(other)
    page.unroute_all()
    expect(page.locator("#cell-note")).to_contain_text("a newer one has replaced it")
    expect(rating(page, 0, 0)).to_have_text("2")


def test_a_refusal_stays_until_its_cell_is_typed_again(page):
    page.click("#cell-0-0")
    page.keyboard.type("1\n44\n")
    settle(page)
    page.keyboard.type("3\n")
    page.click("#cell-5-4")
    settle(page)
    expect(page.locator("#cell-note")).to_contain_text("B, Movie 1: 44")
    expect(page.locator("#status")).to_have_text("1 not saved")
    rate(page, 1, 0, "2")
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.locator("#cell-note")).to_be_hidden()


def test_an_erased_copy_shows_no_edit_as_saved(phone):
    button(phone, "Alien", "4").tap()
    phone.locator("#tab-copies").tap()
    phone.tap("[role=grid] #cell-0-1")
    settle(phone)
    erased = phone.get_attribute("#screen", "data-table")
    assert phone.evaluate(f"fetch('/class/copies/{erased}/erase', {{ method: 'POST' }}).then((reply) => reply.ok)")
    rate(phone, 0, 1, "2")
    expect(phone.locator("#cell-note")).to_contain_text("no longer here")
    expect(phone.locator("#tab-follow")).to_have_attribute("aria-current", "page")
    phone.evaluate(f"history.pushState(null, '', '/tables/{erased}'); history.pushState(null, '', '/class/follow')")
    phone.locator("#notice").evaluate("notice => notice.click()")
    phone.go_back()
    expect(phone.locator("#notice")).to_be_visible()
    phone.wait_for_url("**/class/follow")


def test_undo_after_deleting_a_table_restores_it_and_leaves_the_other_alone(page, instructor):
    rate(page, 0, 0, "1")
    open_example(page, "Networked Life")
    page.click("#open-tables")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#open-tables")).to_contain_text("Lecture example")
    page.keyboard.press("Control+z")
    expect(page.locator("#open-tables")).to_contain_text("Networked Life")
    expect(page.locator("#deleted")).to_have_count(0)
    assert stored(instructor)[0][0] == "1"


def test_undo_in_the_method_dialog_does_not_save_a_fields_old_value(page):
    page.click("#open-method")
    page.get_by_text("Options").click()
    field = page.locator("#value-k")
    field.select_text()
    page.keyboard.type("3")
    page.keyboard.press("Tab")
    expect(field).to_have_attribute("value", "3")
    page.keyboard.press("Control+z")
    assert field.input_value() == "3"
    page.keyboard.press("Escape")
    settle(page)
    page.click("#open-method")
    expect(field).to_have_value("3")


def test_backspace_on_a_link_clears_no_rating(page):
    page.click("#cell-5-4")
    page.locator("#why").get_by_role("link", name="+0.88").first.focus()
    page.keyboard.press("Backspace")
    settle(page)
    expect(rating(page, 5, 4)).to_have_text("4")


def test_a_digit_on_a_slide_changes_the_outlined_cell(page, instructor):
    expected = stored(instructor)
    page.goto(f"{page.url}?step=errors&user=5&movie=4")
    row, column = map(int, page.get_attribute("#grid .cell.chosen", "id").split("-")[1:])
    assert (row, column) != (5, 4)
    page.keyboard.type("1\n")
    settle(page)
    expected[row][column] = "1"
    assert stored(instructor) == expected


def test_a_digit_after_back_changes_the_outlined_cell(server, page):
    page.click("#cell-5-4")
    page.locator("#why").get_by_role("link", name="+0.88").first.click()
    page.click("#cell-0-0")
    settle(page)
    stop(server, page)
    page.go_back()
    expect(page.locator("#grid .cell:is(.chosen, [aria-selected])")).to_have_id("cell-5-4")
    page.keyboard.type("1\n")
    expect(rating(page, 5, 4)).to_have_text("1")


def test_a_tap_raises_no_keyboard_where_a_click_does_not_say_that_it_was_a_finger(server, visit):
    page = visit(server.link, **PHONE)
    page.evaluate(
        "addEventListener('click', (click) => Object.defineProperty(click, 'pointerType', {}), { capture: true })"
    )
    page.tap("#cell-0-0")
    page.tap("#cell-0-0")
    expect(page.locator("#editor input")).to_have_attribute("inputmode", "none")
