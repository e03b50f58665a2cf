"""The one way from a file to a table: `open_source` once, then `read` after every new choice."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from webapp.files.cells import quoted
from webapp.files.formats.encoding import ENCODINGS
from webapp.files.formats.source import Source, open_source, open_sources
from webapp.files.guess import names
from webapp.files.guess.draft import Draft
from webapp.files.guess.names import folded
from webapp.files.guess.objections import without
from webapp.files.guess.steps import guess
from webapp.files.guess.values import Entries, find_scale, read_entries
from webapp.files.layout import Choices, Layout, Question, Reading
from webapp.files.notes import describe, listed
from webapp.model.errors import InputError
from webapp.model.limits import check_name, check_size
from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table

__all__ = ["Choices", "Reading", "Source", "open_source", "open_sources", "read"]

NO_CHOICES = Choices()
_PREDICTIONS = ["user", "movie", "rating", "set", "mean"]
_WHICH_ENCODING = "The file does not say how its letters are encoded. Which of these reads right?"
_NOT_THE_TABLE = (
    "These are exported predictions, which lack the table's method, its scale, the order of its movies and any user "
    "or movie with no rating. Scores may differ, since ties go by that order. A table file keeps everything."
)


def read(source: Source, choices: Choices = NO_CHOICES) -> Reading:
    """Read a source as the guesses and the choices have it. Whatever stands in the way becomes a question."""
    if source.table:
        return _read_carried(source.table, choices)
    if choices.encoding and source.reopen and (source.rivals or choices.encoding != source.encoding):
        source = source.reopen(choices.encoding)
    draft = guess(source.sheets, choices)
    if source.rivals:
        labels = {name: f"{ENCODINGS[name]}, as in {quoted(sample)}" for name, sample in source.rivals.items()}
        offers = tuple(draft.offer(label, encoding=name) for name, label in labels.items())
        draft.question = Question(_WHICH_ENCODING, offers)
    sheets = tuple(sheet.name for sheet in source.sheets if sheet.name)
    layout = replace(draft.layout(), encoding=source.encoding, sheets=sheets)
    table, ids, caveats = None, tuple[str, ...](), list[str]()
    try:
        entries = read_entries(draft)
        layout = replace(layout, blanks=entries.blanks, words=entries.words)
        if lack := _lacking(draft, entries):
            draft.ask(lack)
        else:
            layout = replace(layout, scale=find_scale(draft, entries))
            users, movies, ratings, caveats = _collect(draft, entries, source.name)
            titles = [source.titles.get(name, name) for name in movies.names]
            ids = tuple(movies.names) if source.titles else movies.ids
            for name in (*users.names, *titles):
                check_name(name)
            if layout.scale and not draft.question:
                table = Table(source.name, tuple(users.names), tuple(titles), ratings, layout.scale)
    except InputError as limit:
        # A wrong layout can pass a limit too, so the preview stays.
        draft.question = Question(str(limit))
    caveats += [_NOT_THE_TABLE] * (draft.headings[:5] == _PREDICTIONS)
    notes = [*describe(layout), *["The titles come from the list of movies."] * bool(source.titles), *caveats]
    return Reading(layout, draft.sheet, tuple(notes), table, draft.question, caveats=tuple(caveats), movie_ids=ids)


def _lacking(draft: Draft, entries: Entries) -> str | None:
    if not draft.body.size:
        return "The file has no rows of ratings."
    if not draft.having("rating") or not (entries.values.size or draft.stated):
        texts = [column for column in draft.having("ignore") if column.words]
        example = f" For one, {texts[0]} holds {quoted(texts[0].words[0])}." if texts else ""
        return (
            "No ratings were found. They must be numbers: in a grid with a row for each user, "
            f"or one a line after a user and a movie.{example}"
        )
    if all(re.fullmatch(r"(?i)\d stars?", column.heading) for column in draft.having("rating")[:5]):
        return "The columns seem to count the votes for each rating. The file must say who gave each one."
    if draft.shape == "list" and not draft.having("movie"):
        return "No column names the movies. One rating a line needs a user, a movie and a rating."
    return None


def _collect(draft: Draft, entries: Entries, lone_name: str) -> tuple[names.Names, names.Names, Ratings, list[str]]:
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


def _read_carried(table: Table, choices: Choices) -> Reading:
    ratings, scale = table.ratings, choices.scale or table.scale
    if choices.transpose:
        turned = Ratings.of(ratings.shape[::-1], ratings.movies, ratings.users, ratings.values, ratings.test)
        table = replace(table, users=table.movies, movies=table.users, ratings=turned)
        table = replace(table, user_labels=table.movie_labels, movie_labels=table.user_labels)
    layout = Layout(transposed=bool(choices.transpose), scale=scale)
    notes = ("Read a table file, which carries its own scale and method.", f"The scale is {scale}.")
    question = None
    if replace(choices, scale=None, transpose=None) != NO_CHOICES:
        question = Question("A table file has no sheets, rows, columns or blanks to choose.")
    elif scale.outside(ratings.values).any():
        question = Question(f"The table has ratings outside {scale}. Its own scale is {table.scale}.")
    return Reading(layout, None, notes, None if question else replace(table, scale=scale), question, True)
