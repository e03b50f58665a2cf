"""A reply that comes late never reopens, replaces or closes a dialog that it was not meant for."""

from playwright.sync_api import expect

from tests.browser.driving import settle, table_menu


class Held:
    """Keeps the first request that matches on its way, until it is released."""

    def __init__(self, page, pattern):
        self.page, self.routes = page, []
        page.route(pattern, lambda route: self.routes.append(route), times=1)

    def wait(self):
        while not self.routes:
            self.page.wait_for_timeout(5)

    def release(self):
        self.wait()
        with self.page.expect_event("requestfinished", lambda request: request == self.routes[0].request):
            self.routes[0].continue_()
        settle(self.page)
        self.page.wait_for_timeout(300)  # what must not happen has no event to wait for


def test_a_dialog_that_is_closed_just_as_its_edit_is_saved_stays_closed(page):
    page.click("#open-method")
    page.evaluate("addEventListener('settled', () => dialog.close(), { capture: true })")
    edit = Held(page, "**/tables/*")
    page.click("#preset-surprise")
    edit.release()
    expect(page.locator("#open-method")).to_contain_text("Surprise")
    expect(page.locator("dialog")).to_be_hidden()


def test_an_edit_from_a_closed_dialog_leaves_the_next_one_open(page):
    page.click("#open-method")
    edit = Held(page, "**/tables/*")
    page.click("#preset-surprise")
    page.keyboard.press("Escape")
    page.click("#open-export")
    expect(page.locator("#dialog-title")).to_have_text("Working…")
    edit.release()
    expect(page.get_by_role("link", name="Table file")).to_be_visible()


def test_a_plot_that_was_given_up_leaves_the_next_dialog_alone(page):
    page.click("#open-method")
    plot = Held(page, "**/plots/sweep*")
    page.get_by_role("button", name="Plot RMSE").click()
    page.keyboard.press("Escape")
    page.click("#open-export")
    expect(page.get_by_role("link", name="Table file")).to_be_visible()
    plot.release()
    expect(page.get_by_role("link", name="Table file")).to_be_visible()


def test_a_plot_that_is_asked_for_right_after_an_edit_stays(page):
    page.click("#open-method")
    expect(page.locator("#preset-surprise")).to_be_visible()
    reload = Held(page, "**/method*")
    page.click("#preset-surprise")
    page.get_by_role("button", name="Plot RMSE").click()
    expect(page.get_by_role("img", name="RMSE against")).to_be_visible()
    if reload.routes:
        reload.release()
    expect(page.get_by_role("img", name="RMSE against")).to_be_visible()


def test_escape_gives_up_a_dialog_that_has_not_opened_yet(page):
    method = Held(page, "**/method*")
    page.click("#open-method")
    page.keyboard.press("Escape")
    method.release()
    expect(page.locator("dialog")).to_be_hidden()


def test_a_slow_button_on_the_page_leaves_a_later_dialog_open_and_closes_its_own(page):
    page.click("#open-share")
    page.get_by_role("button", name="Have the class guess").click()
    page.get_by_role("button", name="Hide these").click()
    reveal = Held(page, "**/ask/reveal*")
    page.get_by_role("button", name="Reveal", exact=True).click()
    page.keyboard.press("Escape")
    page.click("#open-export")
    expect(page.get_by_role("link", name="Table file")).to_be_visible()
    reveal.release()
    expect(page.get_by_role("link", name="Table file")).to_be_visible()
    page.keyboard.press("Escape")
    end = Held(page, "**/ask/end*")
    page.get_by_role("button", name="End the guess").click()
    expect(page.locator("#dialog-title")).to_have_text("Working…")
    end.release()
    expect(page.locator("dialog")).to_be_hidden()


def test_a_double_click_makes_one_duplicate(page):
    page.click("#open-tables")
    first = Held(page, "**/duplicate*")
    page.get_by_role("button", name="Duplicate").dblclick()
    first.release()
    page.click("#open-tables")
    expect(page.locator("dialog")).to_contain_text("Lecture example (2)")
    expect(page.locator("dialog")).not_to_contain_text("(3)")


def test_a_refused_name_stays_in_sight_when_the_one_beside_it_is_saved(page):
    page.click("#cell-0-0")
    table_menu(page, "Rename")
    user, movie = (page.locator("dialog input[required]").nth(place) for place in (0, 1))
    user.fill(" ")
    movie.fill("Alien")
    movie.press("Enter")
    expect(page.locator("#grid [data-movie]").first).to_have_text("Alien")
    expect(page.locator("#dialog-problem")).to_contain_text("cannot be empty")
