"""The one way in which a row or a column of data is left out.

Its label can speak against it, and so can its values. When both do, it goes with a note. When one does, we ask.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from webapp.files.guess.draft import Draft
from webapp.files.layout import Answer
from webapp.files.notes import listed

Part = Literal["row", "column"]


class Objection(NamedTuple):
    why: str
    # A sure objection needs no second one. After a weak one, the first offer is to keep the line.
    force: Literal["sure", "likely", "weak"] = "likely"


def judge(draft: Draft, part: Part, objections: Mapping[int, tuple[Objection | None, ...]]) -> None:
    """Weigh the objections to some rows or columns, by their numbers. A person's choice stands."""
    chosen = draft.choices.rows if part == "row" else draft.choices.columns
    raised = {number: found for number in objections if (found := [*filter(None, objections[number])])}
    raised = {number: found for number, found in raised.items() if number not in chosen}
    for number, ((why, force), *second) in raised.items():
        if part == "row":
            draft.leave_out([number - 1], why)
        else:
            draft.roles[number] = "ignore", why
        if not (second or force == "sure" or draft.question):
            alike = [other for other in raised if raised[other] == raised[number]]
            offers = [without(draft, part, *alike)] * (len(alike) > 1) + [without(draft, part, number)]
            offers.insert(0 if force == "weak" else 2, keeping(draft, part, number))
            name = f"row {number}" if part == "row" else draft.column(draft.contents[number - 1])
            draft.ask(f"Does {name} hold ratings? {why.capitalize()}.", *offers, row=number * (part == "row"))


def keeping(draft: Draft, part: Part, number: int) -> Answer:
    choice = {"rows": {number: True}} if part == "row" else {"columns": {number: "rating"}}
    return draft.offer(f"Keep {part} {number}", **choice)


def without(draft: Draft, part: Part, *numbers: int) -> Answer:
    choice = {"rows": dict.fromkeys(numbers, False)} if part == "row" else {"columns": dict.fromkeys(numbers, "ignore")}
    return draft.offer(f"Leave out {part}{'s' * (len(numbers) > 1)} {listed(numbers)}", **choice)
