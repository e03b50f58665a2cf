import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import webdriver
from tests.browser.driving import CLASS_HOST, PHONE, launch_options, settle

expect.set_options(timeout=10_000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return {**browser_type_launch_args, **launch_options()}


@pytest.fixture
def visit(browser):
    """Open a link in a browser of its own. Any script error or policy violation fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console",
            lambda line: line.type == "error" and "Failed to load" not in line.text and faults.append(line.text),
        )
        page.on(
            "response",
            lambda reply: reply.status >= 500 and "x-staged" not in reply.headers and faults.append(reply.url),
        )

    def open_link(link, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}))
        contexts[-1].set_default_timeout(10_000)
        contexts[-1].on("page", watch)
        page = contexts[-1].new_page()
        page.goto(link)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(server, visit):
    return visit(server.link)


@pytest.fixture
def instructor(server, visitor):
    return visitor(server.link)


@pytest.fixture
def phone(instructor, visit):
    """A student, on Rate."""
    link = instructor.share().replace("127.0.0.1", CLASS_HOST)
    instructor.act("/activities/rate", movies="Alien\nUp", low=1, high=5, step=1)
    return visit(link, **PHONE)


@pytest.fixture
def audit():
    def check(page):
        if page.locator("#app").count():
            settle(page)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()

    return check


@pytest.fixture(scope="module", params=webdriver.BROWSERS)
def other_browser(request, tmp_path_factory):
    """Firefox, and then WebKit. `.ci/run` installs them and insists on them."""
    if (missing := webdriver.missing(request.param)) and "EVERY_BROWSER" not in os.environ:
        pytest.skip(f"Not installed: {', '.join(missing)}.")
    with webdriver.BROWSERS[request.param](tmp_path_factory.mktemp(request.param)) as browser:
        yield browser
