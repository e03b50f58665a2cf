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
    raised = {
        number: [*filter(None, each)] for number, each in objections.items() if any(each) and number not in chosen
    }
    reasons = {number: found[0].why for number, found in raised.items()}
    if part == "row":
        for why in set(reasons.values()):
            draft.leave_out([number - 1 for number in reasons if reasons[number] == why], why)
    else:
        for number, why in reasons.items():
            draft.contents[number - 1].role, draft.contents[number - 1].why = "ignore", why
    for number, ((why, force), *second) in raised.items():
        if not (second or force == "sure" or draft.question):
            groups = dict.fromkeys([tuple(other for other in raised if raised[other] == raised[number]), (number,)])
            ways = (keeping, without) if force == "weak" else (without, keeping)
            name = f"row {number}" if part == "row" else draft.contents[number - 1]
            offers = [way(draft, part, *group) for group in groups for way in ways]
            draft.ask(f"Does {name} hold ratings? {why.capitalize()}.", *offers, row=number * (part == "row"))


def keeping(draft: Draft, part: Part, *numbers: int) -> Answer:
    return _answer(draft, "Keep", part, dict.fromkeys(numbers, True if part == "row" else "rating"))


def without(draft: Draft, part: Part, *numbers: int) -> Answer:
    return _answer(draft, "Leave out", part, dict.fromkeys(numbers, False if part == "row" else "ignore"))


def _answer(draft: Draft, verb: str, part: Part, choice: Mapping[int, object]) -> Answer:
    return draft.offer(f"{verb} {part}{'s' * (len(choice) > 1)} {listed([*choice])}", **{f"{part}s": choice})
