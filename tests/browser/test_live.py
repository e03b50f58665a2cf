"""A phone says what is true about its connection, and asks little of a tunnel."""

import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle


def follow(phone):
    phone.locator("#tab-follow").tap()
    expect(phone.locator(".watched")).to_be_visible()
    expect(phone.locator("#presence")).to_have_text("Live")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal that freezes a process.")
def test_a_phone_is_not_live_while_the_server_is_frozen(server, phone):
    phone.clock.install()
    phone.reload()
    follow(phone)
    server.process.send_signal(signal.SIGSTOP)
    phone.clock.run_for(13_500)
    expect(phone.locator("#presence")).not_to_have_text("Live")
    phone.clock.run_for(4_000)
    expect(phone.locator("#presence")).to_have_text("Offline")
    server.process.send_signal(signal.SIGCONT)
    settle(phone)
    phone.clock.run_for(2_000)
    expect(phone.locator("#presence")).to_have_text("Live")


def test_behind_a_tunnel_that_holds_events_back_a_phone_says_so_and_polls_slowly(phone, instructor):
    follow(phone)
    held, requests = [], []
    phone.route("**/events*", lambda route: held.append(route))
    phone.clock.install()
    phone.reload()
    settle(phone)
    expect(phone.locator("#presence")).to_have_text("Connecting…")
    instructor.edit("title", name="Week 9")
    phone.clock.run_for(5_500)
    expect(phone).to_have_title("Week 9 · Ratings Lab")
    expect(phone.locator("#presence")).to_have_text("Delayed")
    phone.on("request", lambda request: requests.append(request.url))
    for _ in range(20):
        phone.clock.run_for(3_000)
        settle(phone)
    assert 8 <= len(requests) <= 20
    phone.unroute_all(behavior="ignoreErrors")
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#presence")).to_have_text("Live")


def test_a_page_whose_script_did_not_load_says_so(phone):
    phone.route("**/outbox.js", lambda route: route.abort(), times=1)
    phone.reload()
    expect(phone.locator("#unloaded")).to_be_visible()
    expect(phone.locator("#presence")).to_have_text("Connecting…")
    phone.get_by_role("link", name="Reload it").tap()
    expect(phone.locator("#presence")).to_have_text("Live")
    expect(phone.locator("#unloaded")).to_have_count(0)


def test_a_phone_loads_no_editor_until_it_needs_one_and_a_return_fetches_no_file(phone):
    loaded = "performance.getEntriesByType('resource').filter(file => file.name.includes('/static/'))"
    follow(phone)
    phone.wait_for_function(f"() => {loaded}.some(file => file.name.endsWith('/fitting.js'))")  # it follows the slide
    first = phone.evaluate(f"{loaded}.map(file => file.name.split('/').pop())")
    assert "main.js" in first and "editor.js" not in first and len(first) <= 20
    phone.reload()
    expect(phone.locator("#presence")).to_have_text("Live")
    assert phone.evaluate(f"{loaded}.filter(file => file.transferSize && !file.name.endsWith('.svg')).length") == 0


def test_the_instructors_screen_stays_awake_only_while_sharing(page):
    page.evaluate(
        """() => {
            window.locks = 0;
            navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });
        }"""
    )
    page.click("#open-share")
    page.wait_for_function("() => locks === 1")
    page.get_by_role("button", name="Stop sharing").click()
    page.wait_for_function("() => locks === 0")


def test_an_edit_that_is_only_acknowledged_in_a_rush_leaves_the_screen_in_place(phone):
    def acknowledge(route):
        route.fulfill(body="", headers={"X-Problems": "{}"}) if route.request.method == "POST" else route.fallback()

    phone.route("**/class/rate*", acknowledge)
    phone.locator("#movie-0 button").first.tap()
    settle(phone)
    expect(phone.locator("#movie-0")).to_be_visible()
    expect(phone.locator("#status")).to_have_text("Saved")


def test_a_phone_that_rates_loads_no_script_for_grids_plots_or_practice(phone):
    expect(phone.locator("#unloaded")).to_have_count(0)
    loaded = phone.evaluate("performance.getEntriesByType('resource').map((file) => file.name.split('/').pop())")
    assert "main.js" in loaded and not {"workbench.js", "plots.js", "practice.js"} & set(loaded)
