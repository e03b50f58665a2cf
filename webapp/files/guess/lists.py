"""Which of the lists that fit a file is meant."""

import re
from itertools import product

import numpy as np

from webapp.files.cells import quoted
from webapp.files.guess.content import Content
from webapp.files.guess.draft import Draft
from webapp.files.guess.names import folded
from webapp.files.guess.objections import Objection, judge, without
from webapp.files.guess.structure import Fit, Structure, marks_sets
from webapp.files.layout import Answer
from webapp.files.words import HINT, is_id, is_margin, lean

_TEST = re.compile(r"(?i)^(is|in)?[ _]?(test|held.?out|holdout)([ _]?set)?\??$")


def read_list(found: Structure) -> None:
    """Give the columns their roles in the likeliest list, and ask when another is as likely."""
    draft = found.draft
    fits = [turned for fit in found.fits for turned in _ways_round(found, fit)]
    fits = [fit for fit in fits if fit.movie] or fits[:1]
    if len(fits) > 1:
        draft.ask("More than one choice of columns fits one rating a line.", *(_offer(found, fit) for fit in fits[:6]))
    roles = fits[0].roles if fits else {}
    for column in draft.having("rating") if fits else []:
        if column.number not in roles:
            column.role, column.why = "ignore", "a list has one column of ratings"
    for column in draft.having(None):
        if role := roles.get(column.number, "set" if marks_sets(column) else None):
            column.decide(role)
        elif column.distinct > 1 and ("test" in column.vocabulary or _TEST.search(column.heading)):
            marks = draft.offer("It marks the test ratings", columns={column.number: "set"})
            draft.ask(f"The test set may be in {column}.", marks, without(draft, "column", column.number))
        column.decide("ignore", "it is not the user, movie or rating" if column.filled else "it is empty")
    if fits:
        _judge_totals(draft, fits[0])
        _ask_about_merging(draft, fits[0])


def _ways_round(found: Structure, fit: Fit) -> list[Fit]:
    """With no headings, the user is the first of three. Elsewhere it takes a clue to tell."""
    turned = Fit(fit.movie, fit.user, fit.rating)
    if not fit.movie and fit.user and fit.user[0].kind == "name":
        return [turned]  # one person's diary
    said = found.movie or found.draft.having("name") or any(column.kind == "user" for column in found.user)
    if said or not fit.user or not fit.movie or found.draft.choices.transpose is not None:
        return [fit]
    leaning = lean(fit.user[0].words) - lean(fit.movie[0].words)
    if leaning < -HINT:
        return [turned] if leaning <= -1 else [turned, fit]
    first, *rest = found.columns
    plain = not found.draft.header and fit.keys == [first, *(each for each in rest if each is not fit.rating)][:2]
    return [fit] if leaning > HINT or found.user or plain else [fit, turned]


def _offer(found: Structure, fit: Fit) -> Answer:
    """Name only the roles that the headings leave open."""
    settled = {column.number for column in found.user + found.movie if column in found.movie or column in fit.user}
    roles = {number: role for number, role in fit.roles.items() if number not in settled}
    unused = found.draft.having("rating") + [each for each in found.columns if not fit.user and each.kind in ("", "id")]
    roles |= {column.number: "ignore" for column in unused if column.number not in fit.roles}
    told = found.told(fit) if len(roles) > 1 else f"ratings in {fit.rating}"
    return found.draft.offer(told[0].upper() + told[1:], columns=roles)


def _judge_totals(draft: Draft, fit: Fit) -> None:
    """A line of totals says so, and has no user or no movie."""
    columns = [draft.contents[0], *fit.user, *fit.movie]
    labels = [draft.sheet.words.index(word) for column in columns for word in column.words if is_margin(word)]
    if not labels:
        return
    labeled = np.isin(draft.cells(columns), labels).any(axis=1)
    says, lacks = Objection("it may sum up the others"), Objection("it has no user or no movie")
    objections = {
        int(draft.body[line]) + 1: (says, *[lacks for key in fit[:2] if key and not key[0].codes[line]])
        for line in np.flatnonzero(labeled)[:1000]
    }
    judge(draft, "row", objections)


def _ask_about_merging(draft: Draft, fit: Fit) -> None:
    """Keep two users, or two movies, from becoming one: an id has one name, and a title one year."""
    for key in fit[:2]:
        ids, names = ([column for column in key if is_id(column.heading) == wanted] for wanted in (True, False))
        if len(ids) == 1 and names and (clashes := _clashes(draft, ids[0], names[0])):
            by_names = draft.offer("Go by the names", columns={ids[0].number: "ignore"})
            by_ids = draft.offer("Go by the ids", columns={names[0].number: "ignore"})
            draft.ask(f"In {ids[0]}, {clashes[0]}.", by_names, by_ids)
    unused = [column for column in draft.having("ignore") if column.number not in draft.choices.columns]
    years = [each for each in unused if each.values and not each.words and all(1880 < y < 2100 for y in each.values)]
    for title, year in product(fit.movie, years) if len(fit.movie) == 1 and fit.movie[0].words else ():
        # With a year of birth or of rating, nearly every title has several.
        if 0 < 2 * len(clashes := _clashes(draft, title, year)) <= title.distinct:
            two = draft.offer("They are two movies", columns={title.number: "movie", year.number: "movie"})
            draft.ask(f"{clashes[0]} in {year}.", two, draft.offer("They are one", columns={year.number: "ignore"}))


def _clashes(draft: Draft, key: Content, other: Content) -> list[str]:
    """Describe each value of one column that comes with more than one value of another."""
    keys, others = draft.cells([key, other]).T
    found: dict[int, dict[str, str]] = {}
    for pair in np.unique((keys.astype(np.int64) << 32 | others)[(keys != 0) & (others != 0)]).tolist():
        word = draft.sheet.words[pair & 0xFFFFFFFF]
        found.setdefault(pair >> 32, {}).setdefault(folded(word), word)
    return [
        "{} goes with both {} and {}".format(*map(quoted, [draft.sheet.words[code], *words.values()][:3]))
        for code, words in found.items()
        if len(words) > 1
    ]
