"""Bad networks, for a page in Chromium."""

from playwright.sync_api import expect


def delay(page, milliseconds):
    """Hold back every reply to a page."""
    if not hasattr(page, "devtools"):
        page.devtools = page.context.new_cdp_session(page)
        page.devtools.send("Network.enable")
    conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    page.devtools.send("Network.emulateNetworkConditions", conditions)


def stop(server, page):
    """Stop the server, and wait until the page has noticed."""
    server.kill()
    expect(page.locator("#away")).to_be_visible()


def refuse(page, status, text, when=lambda request: True):
    """Answer some of a page's edits as the server does when it refuses a request."""

    def answer(route):
        if route.request.method == "POST" and when(route.request):
            route.fulfill(status=status, body=text, headers={"X-Refusal": "yes", "X-Staged": "yes"})
        else:
            route.fallback()

    page.route("**/tables/*", answer)
