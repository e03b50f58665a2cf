import re

from playwright.sync_api import expect

from tests.browser import lecture
from tests.browser.driving import expect_scores, rate, rating


def test_an_edit_to_a_copy_that_gets_no_screen_stays_in_gray_until_one_comes(server, visitor, visit):
    page = visit(visitor(server.link).share())
    page.click("#tab-copies")
    expect(page.locator("#grid[role=grid]")).to_be_visible()

    def crowded(route):
        route.fulfill(response=route.fetch(), body="")

    page.route("**/tables/*", crowded)
    rate(page, 1, 1, "1")
    expect(page.locator("#screen")).to_have_class(re.compile("stale"))
    with page.expect_response("**/tables/*"):
        expect(rating(page, 1, 1)).to_have_text("1")
    expect(rating(page, 1, 1)).to_have_text("1")
    page.unroute_all(behavior="wait")
    expect_scores(page, lecture.rmse(lecture.edited({(1, 1): 1})))
    expect(page.locator("#screen")).not_to_have_class(re.compile("stale"))
