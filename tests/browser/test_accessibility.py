import pytest
from playwright.sync_api import expect

from tests.browser.driving import PHONE, rate, table_menu


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark"}, PHONE], ids=["light", "dark", "phone"])
def test_axe_finds_nothing_on_the_workbench_or_in_the_lesson(server, visit, audit, options):
    page = visit(server.link, **options)
    table = page.url
    audit(page)
    rate(page, 3, 1, "1")
    rate(page, 2, 0, "3")
    rate(page, 0, 0, "9")
    page.keyboard.press("Enter")
    audit(page)
    views = ["why=pair.4.1&panel=plots", "why=user.1&predictor=mean&detail=on", "panel=compare", "panel=similarity"]
    views += [
        "panel=plots",
        "panel=plots&plot=splits",
        "panel=plots&plot=whatif&user=0&movie=0",
        "step=root",
        "step=rule&shown=1",
    ]
    for view in [*views, "step=neighbors&shown=1", "step=neighborhood&shown=1", "step=compare&shown=1"]:
        page.goto(f"{table}?{view}")
        expect(page.locator("[aria-busy]")).to_have_count(0)
        audit(page)
        assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_axe_finds_nothing_in_the_dialogs_or_on_the_other_pages(server, page, visit, audit):
    page.click("#cell-0-0")
    for name in ["tables", "method", "test", "table", "import", "export", "Rename or", "Scale", "share"]:
        if name.islower():
            page.click(f"#open-{name}")
        else:
            table_menu(page, name)
            expect(page.locator("#dialog-title")).to_contain_text(name)
        expect(page.locator("dialog :is(button, a, summary)").nth(1)).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        audit(page)
        page.keyboard.press("Escape")
    for kind in ("worksheet", "solution"):
        page.goto(f"{page.url.partition('?')[0].partition('/handout')[0]}/handout/{kind}")
        audit(page)
    audit(visit(server.link.partition("?")[0]))
