"""Driving the page in a browser, for tests, benchmarks and screenshots."""

import shutil

from playwright.sync_api import expect

from tests.harness import PREDICTORS

# Students reach the server under this name, so they get no more from the browser than plain HTTP gives.
CLASS_HOST = "class.test"
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
SETTLE = """async () => {
    const main = document.querySelector("[src$='/main.js'], [data-src$='/main.js']");
    const { busy } = await import(new URL("channel.js", new URL(main.src || main.dataset.src, main.baseURI)));
    while (document.getElementById("unloaded") || busy()) await new Promise((done) => setTimeout(done, 5));
}"""


def launch_options():
    rules = f"MAP {CLASS_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return {"executable_path": path, "args": [f"--host-resolver-rules={rules}"]}


def settle(page):
    """Wait until the page has nothing more to send or fetch."""
    page.evaluate(SETTLE)


def rate(page, row, column, text):
    """Type into a cell, starting from no selection."""
    page.locator(f"#cell-{row}-{column}").evaluate(
        "cell => cell.matches('[aria-selected]') ? cell.focus() : cell.click()"
    )
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def rating(page, row, column):
    return page.locator(f"#cell-{row}-{column} b")


def expect_scores(page, values, which="test", timeout=None):
    for predictor, value in zip(PREDICTORS, values, strict=True):
        text = value if isinstance(value, str) else f"{value:.4f}"
        expect(page.locator(f"#rmse-{predictor}-{which}")).to_have_text(text, timeout=timeout)


def paste(page, text):
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
            document.activeElement.dispatchEvent(event);
        }""",
        text,
    )


def choose_file(page, file):
    page.click("#open-import")
    page.locator("dialog input[type=file]").set_input_files(file)


def table_menu(page, entry):
    page.click("#open-table")
    page.locator("dialog").get_by_role("button", name=entry).click()


def set_decimals(page, decimals):
    page.click("#open-table")
    page.get_by_label("Decimals").select_option(str(decimals))
    page.keyboard.press("Escape")


def open_example(page, name):
    page.click("#open-tables")
    page.locator("dialog").get_by_role("button", name=name).click()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("#open-tables")).to_contain_text(name)
