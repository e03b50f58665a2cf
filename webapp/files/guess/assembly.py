"""Names and values put together as a table, with whatever that would lose or merge."""

import re
from collections import Counter

import numpy as np

from webapp.files.cells import quoted
from webapp.files.guess import names
from webapp.files.guess.draft import Draft
from webapp.files.guess.names import folded
from webapp.files.guess.objections import without
from webapp.files.guess.values import Entries
from webapp.files.notes import listed
from webapp.files.words import sounds_like
from webapp.model.limits import check_size
from webapp.model.ratings import Index, Ratings


def lacking(draft: Draft, entries: Entries) -> str | None:
    """Say why no choice of rows and columns like this one can make a table."""
    if not draft.body.size:
        return "The file has no rows of ratings."
    if not draft.having("rating") or not (entries.values.size or draft.stated):
        texts = [column for column in draft.having("ignore") if column.words]
        example = f" For one, {texts[0]} holds {quoted(texts[0].words[0])}." if texts else ""
        return (
            "No ratings were found. They must be numbers: in a grid with a row for each user, "
            f"or one a line after a user and a movie.{example}"
        )
    columns = draft.having("rating")[:8]
    if all(re.fullmatch(r"(?i)\d stars?", column.heading) for column in columns[:5]):
        return "The columns seem to count the votes for each rating. The file must say who gave each one."
    endings = [column.heading.endswith(f" - {value:g}") for column in columns for value in column.values]
    if len(endings) > 2 and all(endings):
        return f"Each answer has a column of its own, as in {columns[0]}. Export one column for each movie instead."
    texts = [each for each in draft.having("ignore") if each.words and each.number not in draft.choices.columns]
    titles = [column for column in texts if sounds_like(column.heading) == -1]
    if draft.shape == "grid" and len(titles) > 1:
        return f"Each row names its own movies, in {listed(titles, most=2)}. Put one rating on each line instead."
    if draft.shape == "list" and not draft.having("movie"):
        return "No column names the movies. One rating a line needs a user, a movie and a rating."
    return None


def assemble(draft: Draft, entries: Entries, lone_name: str) -> tuple[names.Names, names.Names, Ratings, list[str]]:
    """Return the users, the movies, their ratings, and remarks on what was merged."""
    if draft.shape == "grid":
        side, top = ("Movie", "User") if draft.transposed else ("User", "Movie")
        first, second = names.of_rows(draft, side), names.of_headings(draft, top)
        places = [entries.rows, entries.columns]
    else:
        keys = draft.having("name"), draft.having("movie")
        first, second = (names.of_lines(draft, key, lone_name) for key in keys)
        places = [first.places[entries.rows], second.places[entries.rows]]
        for key, found in zip(keys, places, strict=True):
            if np.any(found < 0):
                row = int(draft.body[entries.rows[found.argmin()]]) + 1
                above = [draft.offer("An empty name repeats the one above", fill_down=True)]
                offers = above * (not draft.choices.fill_down) + [without(draft, "row", row)]
                draft.ask(f"Row {row} has a rating, but {key[0]} is empty.", *offers, row=row)
    users, movies = (second, first) if draft.transposed else (first, second)
    rows, columns = reversed(places) if draft.transposed else places
    shape = len(users.names), len(movies.names)
    check_size(*shape, len(entries.values))
    ratings = Ratings.of(shape, rows, columns, entries.values, entries.test)
    remarks = [
        f"Names that differ only in how they were typed are one: {listed([quoted(name) for name in pair])}."
        for pair in (users.respelled, movies.respelled)
        if pair
    ]
    if draft.shape == "grid" and not draft.stated and (twice := _named_twice(draft, first.names)):
        remarks.append(twice)
    if idle := [users.names[place] for place in np.flatnonzero(np.bincount(rows[rows >= 0], minlength=shape[0]) == 0)]:
        remarks.append(f"These users have no ratings: {listed([*map(quoted, idle)], most=4)}.")
    if (replaced := len(entries.values) - len(ratings)) and not draft.question:
        earlier, later = _first_repeat(rows * shape[1] + columns)
        lines = (draft.body[entries.rows[[earlier, later]]] + 1).tolist()
        twice = f"{quoted(users.names[rows[later]])} rated {quoted(movies.names[columns[later]])} twice"
        twice += f", in rows {listed(lines)}."
        remarks.append(f"{twice} The later line counts. Ratings replaced in this way: {replaced:,}.")
        if replaced > max(len(ratings) / 4, bool(draft.having("name"))) and not draft.choices.keep_last:
            spare = [each for each in draft.having("ignore") if each.repeats and each.varies]
            spare = [each for each in spare if each.number not in draft.choices.columns][:3]
            draft.ask(
                f"{twice} In all, {replaced:,} of {len(entries.values):,} ratings would be replaced by a later line, "
                "so the file may not tell its users or movies apart."
                + " No column that is filled in names a user."
                * (not draft.having("name")),
                *(draft.offer(f"The user is in {each}", columns={each.number: "name"}) for each in spare),
                draft.offer("The last line counts", keep_last=True),
                row=lines[1],
            )
    return users, movies, ratings, remarks


def _named_twice(draft: Draft, names: list[str]) -> str:
    """Mention a person who answered twice, since each row of a grid stands for itself."""
    repeated = [name for name, count in Counter(map(folded, names)).items() if count > 1]
    places = [place for place, name in enumerate(names) if repeated and folded(name) == repeated[0]]
    more = f" Other names that come again: {len(repeated) - 1:,}." * (len(repeated) > 1)
    if not places:
        return ""
    return (
        f"{quoted(names[places[0]])} is in rows {listed((draft.body[places] + 1).tolist())}, and each counts "
        f"separately. If one replaces another, leave the earlier out.{more}"
    )


def _first_repeat(cells: Index) -> tuple[int, int]:
    order = np.argsort(cells, kind="stable")
    place = int((np.diff(cells[order]) == 0).argmax())
    return int(order[place]), int(order[place + 1])
