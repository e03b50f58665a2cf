"""Practice, with a keyboard and on a phone."""

from playwright.sync_api import expect

from tests.browser.driving import PHONE, settle


def answer(page, text):
    expect(page.locator("#attempt input")).to_be_focused()
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    settle(page)


def test_the_steps_are_worked_by_keyboard_and_a_reload_keeps_them(page, audit):
    for control in ("#mode-practice", "#use-table", "#topic-neighborhood"):
        page.click(control)
        settle(page)
    for text in ("70/20", "0,5", "-.5", "3.5"):
        answer(page, text)
    page.get_by_role("button", name="Movie 2").press("Enter")
    answer(page, "0.17")
    answer(page, "3.67")
    expect(page.locator("#verdict")).to_contain_text("3.67 is what you get by adding the error.")
    audit(page)
    page.wait_for_url("**3.67*")
    page.reload()
    expect(page.locator("#attempt input")).to_have_value("3.67")
    page.click("#show")
    expect(page.locator("#how")).to_contain_text("Why 3.33?")
    audit(page)
    page.click("#mode-explore")
    expect(page.locator("#rmse-mean-test")).to_have_text("1.0247")


def test_a_phone_keeps_what_was_typed_while_the_network_is_away(server, visitor, visit, audit):
    phone = visit(visitor(server.link).share(), **PHONE)
    phone.tap("#tab-practice")
    phone.tap("#use-table")
    expect(phone.locator("#use-fresh")).to_be_visible()
    phone.context.set_offline(True)
    phone.fill("#attempt input", "70")
    phone.get_by_role("button", name="divided by").tap()
    phone.keyboard.type("20")
    phone.tap("#check")
    expect(phone.locator("#away")).to_be_visible()
    expect(phone.locator("#attempt input")).to_have_value("70÷20")
    phone.context.set_offline(False)
    expect(phone.locator("#verdict")).to_have_text("3.5 is right.")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    audit(phone)


def test_what_is_given_about_a_tall_table_is_in_sight_on_a_laptop(server, instructor, visit):
    instructor.load("\n".join(["User,Up,Her,Jaws", *(f"U{n},{n % 5 + 1},{n % 3 + 1},{n % 4 + 2}" for n in range(20))]))
    page = visit(server.link, viewport={"width": 1366, "height": 657})
    page.goto(f"http://127.0.0.1:{server.port}{instructor.path}/practice?topic=neighborhood&on=table")
    expect(page.locator("#given")).to_contain_text("The mean is")
    expect(page.locator("#given")).to_be_in_viewport(ratio=1)


def test_homework_downloads_from_the_page(page):
    page.click("#mode-practice")
    page.click("#open-homework")
    page.get_by_label("Moodle").check()
    page.get_by_role("button", name="Make the versions").click()
    with page.expect_download() as download:
        page.click("#download-homework")
    assert download.value.path().read_text(encoding="utf-8").count('type="cloze"') == 10
