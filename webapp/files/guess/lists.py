"""Whether a file has one rating a line, and which of the lists that fit it is meant."""

import re

import numpy as np

from webapp.files.cells import quoted
from webapp.files.guess.draft import Content, Draft
from webapp.files.guess.margins import is_margin
from webapp.files.guess.names import folded
from webapp.files.guess.structure import UNFIT, Fit, Structure, marks_sets
from webapp.files.layout import Answer
from webapp.files.words import is_id, look_like, seem_swapped

_TEST = re.compile(r"(?i)^(is|in)?[ _]?(test|held.?out|holdout)([ _]?set)?\??$")


def is_list(found: Structure) -> bool:
    """Say whether the file is a list. When a grid fits too, ask."""
    if not found.fits:
        return False
    draft, fit, first = found.draft, found.fits[0], found.usable[0]
    whole, keys = found.with_ids(fit), [key[0] for key in (fit.user, fit.movie) if key]
    # What speaks for a grid: more columns of ratings, keys that could be ratings, and a name for each row.
    rated = [column for column in found.usable if column.like_ratings and column.kind in ("", "rating")]
    others = sum(column.number not in fit.roles for column in rated)
    small = sum(all(each in rated for each in key) for key in (whole.user, whole.movie) if key)
    named = first.distinct > 0.8 * first.filled > 1 and not first.like_ratings and first.kind != "id"
    repeating = sum(key.repeats for key in keys)

    if found.user and found.movie and (repeating == 2 or fit.rating.kind == "rating" or (rated and not others)):
        return True
    if fit.rating.kind == "rating" and others <= bool(found.movie) and (fit.rating.values or not small):
        return True
    if len(keys) == 2 and not others and fit.rating.numeric and not (small and named):
        stamped = any(column.like_times for column in draft.contents[2:])
        if (not draft.header and (small < 2 or stamped)) or (repeating and not small):
            return True
    if repeating < 2 or fit.doubt >= UNFIT or not (fit.rating.numeric or fit.rating.repeats):
        return False

    # Two movies' ratings can tell a few users apart by chance, but hardly many, nor in runs.
    lines, cells = found.lines, found.count(fit.user) * found.count(fit.movie)
    twice, by_chance = lines - found.count(fit.user + fit.movie), lines - cells * (1 - (1 - 1 / cells) ** lines)
    in_runs = lines > 5 and any(np.count_nonzero(np.diff(key.codes)) < key.distinct for key in keys)
    likely = not small or (others < 4 and (by_chance - 3 * twice > 4 or (in_runs and not named and not twice)))
    tidy = (
        keys == found.usable[:2] and others < 2 and fit.rating.filled == len(draft.body) and not (twice and small > 1)
    )
    possible = likely or (tidy and not named and draft.contents[0].kind != "time")
    if possible and (named or (small and (draft.header or others or not likely))):
        offers = draft.offer("It has one rating a line", shape="list"), draft.offer("It is a grid", shape="grid")
        cause = f"The file could be a small grid, or a list with {_told(draft, fit)}."
        draft.ask(cause, *offers[:: -1 if named and others else 1])
    return possible


def _told(draft: Draft, fit: Fit) -> str:
    def side(noun: str, key: Content) -> str:
        return f"{noun} like {quoted(draft.sheet.words[key.codes[0]])} in {draft.column(key)}"

    user = side("users", fit.user[0]) if fit.user else "one user"
    movie = f", {side('movies', fit.movie[0])}" if fit.movie else ""
    return f"{user}{movie} and ratings in {draft.column(fit.rating)}"


def read_list(found: Structure) -> None:
    """Give the columns their roles in the likeliest list, and ask when another is as likely."""
    draft = found.draft
    fits = [found.with_ids(turned) for fit in found.fits for turned in _ways_round(found, fit)]
    if len(fits) > 1:
        offers = [_offer(found, fit) for fit in fits[:6]]
        draft.ask("More than one choice of columns fits one rating a line.", *offers)
    roles = fits[0].roles if fits else {}
    for column in draft.having("rating") if fits else []:
        if column.number not in roles:
            draft.roles[column.number] = "ignore", "a list has one column of ratings"
    for column in draft.undecided():
        if role := roles.get(column.number, "set" if marks_sets(column) else None):
            draft.decide(column, role, "it fits")
        elif column.distinct > 1 and ("test" in column.vocabulary or _TEST.search(column.heading)):
            marks = draft.offer("It marks the test ratings", columns={column.number: "set"})
            draft.ask(f"The test set may be in {draft.column(column)}.", marks, draft.column_offers(column)[0])
        why = "it holds dates or times" if column.like_times else "it is not the user, movie or rating"
        draft.decide(column, "ignore", why if column.filled else "it is empty")
    draft.transposed = bool(draft.choices.transpose)
    if fits:
        _drop_totals(draft, fits[0])
        _ask_about_merging(draft, fits[0])


def _ways_round(found: Structure, fit: Fit) -> list[Fit]:
    """The user comes first in a bare list of three. Elsewhere it takes a heading or the names to tell."""
    turned = Fit(fit.doubt, fit.movie, fit.user, fit.rating)
    if not fit.movie and fit.user and fit.user[0].kind == "name":
        return [turned]  # one person's diary
    said = found.movie or found.draft.having("name") or any(column.kind == "user" for column in found.user)
    if said or not fit.user or not fit.movie or found.draft.choices.transpose is not None:
        return [fit]
    users, movies = fit.user[0].words, fit.movie[0].words
    if look_like(users) == "movie" or look_like(movies) == "user" or seem_swapped(users, movies, fit.user[0].kind):
        return [turned, fit]
    plain = found.user or look_like(movies) or (not found.draft.header and len(found.with_ids(fit).roles) == 3)
    return [fit] if plain else [fit, turned]


def _offer(found: Structure, fit: Fit) -> Answer:
    """Name only the roles that the headings leave open."""
    settled = {column.number for column in found.user + found.movie if column in found.movie or column in fit.user}
    roles = {number: role for number, role in fit.roles.items() if number not in settled}
    unused = found.draft.having("rating") if fit.user else [each for each in found.usable if each.kind in ("", "id")]
    roles |= {column.number: "ignore" for column in unused if column.number not in fit.roles}
    told = _told(found.draft, fit) if len(roles) > 1 else f"ratings in {found.draft.column(fit.rating)}"
    return found.draft.offer(told[0].upper() + told[1:], columns=roles)


def _drop_totals(draft: Draft, fit: Fit) -> None:
    """A line of totals says so, and has no user or no movie. When it has both, ask."""
    lacking = np.any([~draft.cells(list(key)).any(axis=1) for key in (fit.user, fit.movie) if key], axis=0)
    labels = {index: next(filter(None, draft.sheet.row(index))) for index in draft.body[lacking][:100].tolist()}
    draft.leave_out([index for index in labels if is_margin(labels[index])], "it sums up others")
    for column in fit.user + fit.movie:
        for word in filter(is_margin, column.words):
            lines = draft.body[draft.cells([column])[:, 0] == draft.sheet.words.index(word)] + 1
            if rows := [row for row in lines.tolist() if row not in draft.choices.rows]:
                leave = draft.offer("Leave those lines out", rows=dict.fromkeys(rows, False))
                keep = draft.offer("It is a name", rows=dict.fromkeys(rows, True))
                draft.ask(f"The lines of {quoted(word)} may sum up the others.", leave, keep, row=rows[0])


def _ask_about_merging(draft: Draft, fit: Fit) -> None:
    """Keep two users, or two movies, from becoming one: an id has one name, and a title one year."""
    for key in (fit.user, fit.movie):
        ids, names = ([column for column in key if is_id(column.heading) == wanted] for wanted in (True, False))
        if len(ids) == 1 and names and (clashes := _clashes(draft, ids[0], names[0])):
            draft.ask(
                f"In {draft.column(ids[0])}, {clashes[0]}.",
                draft.offer("Go by the names", columns={ids[0].number: "ignore"}),
                draft.offer("Go by the ids", columns={names[0].number: "ignore"}),
            )
    for year in draft.having("ignore") if len(fit.movie) == 1 and fit.movie[0].words else []:
        if year.number not in draft.choices.columns and year.values and all(1880 < y < 2100 for y in year.values):
            clashes = _clashes(draft, fit.movie[0], year)
            # With a year of birth or of rating, nearly every title has several.
            if 0 < 2 * len(clashes) <= fit.movie[0].distinct:
                draft.ask(
                    f"{clashes[0]} in {draft.column(year)}.",
                    draft.offer("They are two movies", columns={fit.movie[0].number: "movie", year.number: "movie"}),
                    draft.offer("They are one", columns={year.number: "ignore"}),
                )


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
