"""The main jobs, in Firefox and WebKit."""

import pytest

from tests.browser import lecture
from tests.browser.webdriver import PAGE_DOWN, eventually


@pytest.fixture
def window(server, other_browser):
    other_browser.open(server.link)
    yield other_browser
    assert other_browser.faults() == []


def test_editing_also_through_an_outage(server, window):
    window.click("#cell-0-0")
    window.type("1\n44\n")
    window.expect("#cell-note", "44 is outside the scale")
    window.expect("#rmse-neighborhood-test", f"{lecture.rmse(lecture.edited({(0, 0): 1}))[2]:.4f}")
    window.click("#undo")
    window.expect("#rmse-neighborhood-test", lecture.SCORES[2])
    server.kill()
    window.expect("#away", "not answering")
    window.click("#cell-1-1")
    window.type("5\n")
    window.expect("#away", "1 edit is kept")
    server.start()
    window.expect("#rmse-neighborhood-test", f"{lecture.rmse(lecture.edited({(1, 1): 5}))[2]:.4f}")


def test_importing(window, tmp_path):
    (tmp_path / "week 3.csv").write_text(",Up,Heat\nAda,1,2\nBo,3,4\n")
    window.click("#open-import")
    window.fill("dialog input[type=file]", tmp_path / "week 3.csv")
    window.click("#import-save")
    window.expect("#grid [data-user]", "Ada")
    window.expect("#cell-1-1 b", "4")


def test_joining_rating_following_and_editing_a_copy(window, instructor):
    link = instructor.share()
    instructor.act("/activities/rate", movies="Alien\nUp", low=1, high=5, step=1)
    window.open(link)
    window.expect("#presence", "Live")
    window.click("#movie-1 button:nth-child(4)")

    def stored():
        assert instructor.csv().endswith(",,4\n")

    eventually(stored)
    instructor.act("/activities/rate/close")
    window.click("#tab-follow")
    window.expect("#cell-0-1 b", "4")
    instructor.edit("title", name="Week 9")
    window.expect("#title", "Week 9")
    window.click("#tab-copies")
    window.click("[role=grid] #cell-0-0")
    window.type("2\n")
    window.expect("#cell-0-0:not(.pending) b", "2")


# Last, because a window that is still leaving the full screen moves under the next test's pointer.
def test_the_lesson(window):
    window.click("#present")
    window.expect("#slide")
    window.type(PAGE_DOWN * 2)
    window.expect(".cover")
    window.type(PAGE_DOWN)
    window.expect("#headline", "3.50")
    window.type("p")
    window.expect("#scoreboard")
