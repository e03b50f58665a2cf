"""Edits, navigation, tabs, delays and outages, mixed at random. Set SEED to try another mixture.

What was typed, and where, is read from the markup at that moment, and owes nothing to the page's own bookkeeping.
"""

import os
import random
import re
from collections import defaultdict

from playwright.sync_api import expect

from tests.browser.driving import settle
from tests.browser.network import delay

SEED = int(os.environ.get("SEED", 1))
STEPS = 70
WITNESS = """
window.seen = [];
const table = () => document.getElementById("screen").dataset.table;
const watch = (type, listener) => addEventListener(type, listener, { capture: true });
let typing;
watch("focusin", ({ target }) => target.closest("#editor") && (typing = null));
watch("input", ({ target }) => {
    if (!target.closest("#editor")) return;
    const place = document.querySelector("#grid .cell[aria-selected]").id.split("-").slice(1).map(Number);
    if (!typing) seen.push((typing = { kind: "rate", table: table(), place }));
    typing.text = target.value;
});
watch("keydown", ({ key }) => key === "z" && seen.push({ kind: "undo", table: table() }));
watch("click", ({ target }) => {
    if (target.matches("[data-edit*='axis=movie']")) seen.push({ kind: "add", table: table() });
    const movie = target.closest(".choices")?.closest("[id^=movie-]")?.id.slice(6);
    if (movie) seen.push({ kind: "rate", table: "class", place: [0, Number(movie)], text: target.textContent });
});
addEventListener("DOMContentLoaded", () => {
    for (const message of document.querySelectorAll("#notice, #cell-note p")) {
        new MutationObserver(() => {
            if (message.checkVisibility()) seen.push({ kind: "told", text: message.textContent });
        }).observe(message, { childList: true });
    }
});
"""


def ratings(csv):
    return [[text.rstrip("*") for text in line.split(",")[1:]] for line in csv.splitlines()[1:]]


class Mixture:
    """One person's browser, and what their tables must hold in the end."""

    def __init__(self, server, first, tables, second_screen):
        self.server, self.context, self.url = server, first.context, first.url
        self.random, self.tables, self.second_screen = random.Random(SEED), tables, second_screen
        self.history, self.bad, self.told, self.count = defaultdict(list), [], "", 0
        self.tabs, self.stopped = [], False
        self.context.add_init_script(WITNESS)
        self.open_tab()
        first.close()

    def run(self, *edits):
        actions = [*edits * (12 // len(edits)), *[self.navigate, self.change_weather] * 3, self.change_tabs]
        for step in range(STEPS):
            if step == STEPS // 2:
                self.server.kill()
                self.stopped = True
            self.random.choice(actions)(self.random.choice(self.tabs))
            self.take_notes()
        self.clear_up()
        for tab in self.tabs:
            settle(tab)
        self.tabs[0].wait_for_function("() => localStorage.length === 0")
        self.take_notes()
        assert [text for text in self.bad if text not in self.told] == []
        assert sum(map(len, self.history.values())) > STEPS // 6, "too little was typed for the test to mean anything"

    def take_notes(self):
        for tab in self.tabs:
            events = tab.evaluate("seen.splice(0)")
            told = " ".join(event["text"] for event in events if event["kind"] == "told")
            self.told += told
            assert not re.search("not saved|does not know", told), "an edit that was taken and valid was then refused"
            for event in events:
                if event["kind"] == "rate":
                    self.rated(event["table"], *event["place"], event["text"].rstrip("."))
                elif event["kind"] != "told" and "not done" not in told:
                    self.changed(event["table"], event["kind"])

    def rated(self, table, row, column, text):
        if float(text) > 5:
            self.bad.append(text)
        elif self.tables[table][row][column] != text:
            self.history[table].append([line[:] for line in self.tables[table]])
            self.tables[table][row][column] = text

    def changed(self, table, kind):
        if kind == "add":
            self.history[table].append(self.tables[table])
            self.tables[table] = [[*line, ""] for line in self.tables[table]]
        elif self.history[table]:
            self.tables[table] = self.history[table].pop()

    def type_rating(self, tab):
        """Type a value that no other cell has. One in eight is off the scale."""
        table, self.count = self.tables.get(tab.get_attribute("#screen", "data-table")), self.count + 1
        if table and press(tab, f"[role=grid] #cell-{self.random.randrange(len(table))}-{self.random.randrange(2)}"):
            tab.keyboard.type(f"{self.random.choice('12341239')}.{self.count}1\n")
            assert tab.evaluate("seen.length"), "keys were neither taken nor declined"

    def undo(self, tab):
        tab.keyboard.press("Control+z")

    def add_movie(self, tab):
        press(tab, "[data-edit*='axis=movie']")

    def tap_rating(self, tab):
        press(tab, f"#movie-{self.random.randrange(2)} button:nth-child({self.random.randint(1, 5)})")

    def navigate(self, tab):
        if not (self.random.random() < 0.5 and press(tab, self.random.choice(["#tab-follow", "#tab-rate"]))):
            tab.evaluate("history.state ? history.back() : history.forward()")

    def change_weather(self, tab):
        weather = self.random.choice(["clear", "slow", "offline", "lost reply"])
        self.clear_up()
        if weather == "slow":
            delay(tab, self.random.choice([100, 400]))
        elif weather == "offline":
            self.context.set_offline(True)
        elif weather == "lost reply":
            tab.evaluate(
                """() => {
                    const real = fetch;
                    window.fetch = async (...request) => {
                        window.fetch = real;
                        throw await real(...request);
                    };
                }"""
            )

    def clear_up(self):
        if self.stopped:
            self.server.start("--share")
        self.stopped = False
        self.context.set_offline(False)
        for tab in self.tabs:
            delay(tab, 0)

    def change_tabs(self, tab):
        if len(self.tabs) == 1:
            return self.open_tab()
        self.tabs.remove(tab)
        self.bad.clear()  # a refusal may have been on its way to that tab
        return tab.close()

    def open_tab(self):
        self.clear_up()
        self.tabs.append(tab := self.context.new_page())
        tab.goto(self.url)
        settle(tab)
        self.second_screen(tab)
        settle(tab)


def press(tab, selector):
    """Click what is in the page at this moment, if anything, and wait for nothing."""
    return tab.evaluate("selector => (each => each && !each.click())(document.querySelector(selector))", selector)


def test_every_edit_of_an_instructor_ends_up_where_it_was_typed_or_is_declined_in_sight(server, page, instructor):
    tables = {instructor.table: ratings(instructor.csv())}
    instructor.act("/tables", name="Second", users=4, movies=3)
    tables[instructor.table] = ratings(instructor.csv())

    def open_second(tab):
        tab.click("#open-tables")
        tab.locator("dialog").get_by_role("link", name="Second").click()

    mixture = Mixture(server, page, tables, open_second)
    mixture.run(*[mixture.type_rating] * 4, mixture.undo, mixture.add_movie)
    assert {table: ratings(instructor.get(f"/tables/{table}/download/table")) for table in tables} == tables


def test_every_edit_of_a_student_ends_up_where_it_was_typed_or_is_declined_in_sight(server, phone, instructor):
    def open_copy(tab):
        tab.locator("#tab-copies").tap()
        expect(tab.locator("[role=grid]")).to_be_visible()

    press(phone, "#movie-0 button")
    rate_url = phone.url
    open_copy(phone)
    copy = phone.get_attribute("#screen", "data-table")
    phone.tap("#cell-0-1")
    phone.keyboard.type("2\n")
    settle(phone)
    phone.goto(rate_url)
    tables = {"class": [["1", ""]], copy: [["1", "2"]]}
    mixture = Mixture(server, phone, tables, open_copy)

    def edit(tab):
        (mixture.type_rating if tab.locator("[role=grid]").count() else mixture.tap_rating)(tab)

    mixture.run(edit)
    own = mixture.tabs[0].evaluate(f"fetch('/tables/{copy}/download/table').then((reply) => reply.text())")
    assert {"class": ratings(instructor.csv()), copy: ratings(own)} == tables
