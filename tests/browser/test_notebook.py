from playwright.sync_api import expect

import ratings_lab


def test_a_notebook_shows_the_pages_picture_and_keeps_its_own_style(browser):
    result = ratings_lab.example().evaluate()
    page = browser.new_page()
    outputs = result._repr_html_() + result.explain("F", "Movie 5")._repr_html_()
    page.set_content("<p id='own'>The notebook's own text</p>")
    own = "p => [getComputedStyle(p).font, getComputedStyle(p).margin, getComputedStyle(document.body).background]"
    before = page.locator("#own").evaluate(own)
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", outputs)
    assert page.locator("#own").evaluate(own) == before
    expect(page.locator("#rmse-neighborhood-test")).to_have_css("color", "rgb(106, 47, 196)")
    first, second = (page.locator(f"#cell-0-{column}").bounding_box() for column in (0, 1))
    assert first["y"] == second["y"] and second["x"] > first["x"] + 40
    expect(page.locator("#why svg").first).to_be_visible()
    page.close()
