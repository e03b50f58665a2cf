"""Retake the pictures in docs/images: uv run python -m scripts.screenshots"""

import random
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from scripts.launch import ROOT
from tests.browser.driving import PHONE, launch_options, settle
from tests.harness import Person, Server
from tests.web.students import answer, ask

MOVIES = ["Alien", "Amélie", "Coco", "Heat", "Up"]


def take(page: Page, name: str) -> None:
    settle(page)
    page.evaluate("document.fonts.ready")
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    server = Server(Path(folder, "data"))
    try:
        browser = playwright.chromium.launch(**launch_options())
        page = browser.new_page(viewport={"width": 1366, "height": 657})
        page.goto(server.link)
        page.click("#cell-5-4")
        take(page, "workbench")
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(f"{page.url.partition('?')[0]}?step=rule&shown=2")
        take(page, "lesson")

        instructor, luck = Person(server.link), random.Random(1)
        link = instructor.share()
        ask(instructor, step="neighborhood", user=1, movie=3)
        for text in luck.choices(["3.33", "3.67", "3.75", "3.5", "3"], [12, 6, 3, 1, 1], k=60):
            answer(Person(link), text)
        instructor.act("/activities/ask/reveal")
        page.goto(f"{page.url.partition('/tables')[0]}/class/follow")
        take(page, "ask")

        instructor.act("/activities/rate", movies="\n".join(MOVIES), low=1, high=5, step=1)
        phone = browser.new_page(**PHONE)
        phone.goto(link)
        for _ in range(12):
            edits = [{"round": instructor.table, "movie": movie, "text": luck.randint(2, 5)} for movie in range(5)]
            Person(link).send(*edits, path="/class/rate")
        for movie, button in zip(MOVIES, ["4", "2", "Not seen", "5"], strict=False):
            phone.get_by_role("group", name=movie).get_by_role("button", name=button).tap()
        phone.get_by_text("Held out as a test").wait_for()
        take(phone, "phone")
    finally:
        server.kill()
