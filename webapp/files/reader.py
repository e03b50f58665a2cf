"""The one way from a file to a table: `open_source` once, then `read` after every new choice."""

from dataclasses import replace

import numpy as np

from webapp.files import names
from webapp.files.cells import quoted
from webapp.files.draft import Draft
from webapp.files.layout import Answer, Choices, Column, Layout, Question, Reading, Role, Shape
from webapp.files.notes import describe, listed
from webapp.files.rules import apply_rules
from webapp.files.source import MAX_BYTES, Source, open_source
from webapp.files.values import Entries, find_scale, read_entries
from webapp.model.errors import InputError
from webapp.model.limits import check_name, check_size
from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table

__all__ = [
    "MAX_BYTES",
    "Answer",
    "Choices",
    "Column",
    "Layout",
    "Question",
    "Reading",
    "Role",
    "Shape",
    "Source",
    "open_source",
    "read",
]

SAMPLE_ROWS, SAMPLE_COLUMNS = 12, 30
NO_CHOICES = Choices()


def read(source: Source, choices: Choices = NO_CHOICES) -> Reading:
    """Read a source as the rules and the choices have it. Whatever stands in the way becomes a question."""
    if source.table:
        return _read_carried(source.table, choices)
    draft = apply_rules(source.sheets, choices)
    layout = replace(draft.layout(), sheets=tuple(sheet.name for sheet in source.sheets if sheet.name))
    table, ids, remarks = None, tuple[str, ...](), list[str]()
    try:
        entries = read_entries(draft)
        if lack := _lacking(draft, entries):
            draft.ask(lack)
        else:
            layout = replace(layout, blanks=entries.blanks, scale=find_scale(draft, entries))
            users, movies, ratings, remarks = _collect(draft, entries, source.name)
            titles = [source.titles.get(name, name) for name in movies.names]
            ids = tuple(movies.names) if source.titles else movies.ids
            remarks += ["The movies' titles come from the archive."] * bool(source.titles)
            for name in (*users.names, *titles):
                check_name(name)
            if layout.scale and not draft.questions:
                table = Table(source.name, tuple(users.names), tuple(titles), ratings, layout.scale)
    except InputError as limit:
        # A wrong layout can pass a limit too, so the preview stays.
        draft.questions.insert(0, Question(str(limit)))
    shown = np.flatnonzero(draft.sheet.codes[:1000].any(axis=1))[:SAMPLE_ROWS].tolist()
    sample = {index + 1: tuple(draft.sheet.row(index)[:SAMPLE_COLUMNS]) for index in shown}
    question = draft.questions[0] if draft.questions else None
    return Reading(layout, sample, (*describe(layout), *remarks), table, question, movie_ids=ids)


def _lacking(draft: Draft, entries: Entries) -> str | None:
    if not draft.body.size:
        return "The file has no rows of ratings."
    if not draft.having("rating") or not (entries.values.size or draft.stated):
        texts = [column for column in draft.having("ignore") if column.words]
        example = f" For one, {draft.column(texts[0].number)} holds {quoted(texts[0].words[0])}." if texts else ""
        return (
            "No ratings were found. They must be numbers: in a grid with a row for each user, "
            f"or one a line after a user and a movie.{example}"
        )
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
                column = draft.column(key[0].number)
                above = Answer(
                    "An empty name repeats the one above", replace(draft.choices, fill_down=True), "--fill-down"
                )
                answers = [above] * (not draft.choices.fill_down) + [draft.row_answer(row, False)]
                draft.ask(f"Row {row} has a rating, but {column} is empty.", *answers)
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
    if len(ratings) < len(entries.values) and not draft.questions:
        earlier, later = _first_repeat(rows * shape[1] + columns)
        remarks.append(
            f"{quoted(users.names[rows[later]])} rated {quoted(movies.names[columns[later]])} twice, in rows "
            f"{listed((draft.body[entries.rows[[earlier, later]]] + 1).tolist())}. The later line counts. "
            f"Ratings replaced in this way: {len(entries.values) - len(ratings):,}."
        )
    return users, movies, ratings, remarks


def _first_repeat(cells: Index) -> tuple[int, int]:
    order = np.argsort(cells, kind="stable")
    place = int((np.diff(cells[order]) == 0).argmax())
    return int(order[place]), int(order[place + 1])


def _read_carried(table: Table, choices: Choices) -> Reading:
    ratings, scale = table.ratings, choices.scale or table.scale
    if choices.transpose:
        turned = Ratings.of(ratings.shape[::-1], ratings.movies, ratings.users, ratings.values, ratings.test)
        table = replace(table, users=table.movies, movies=table.users, ratings=turned)
    layout = Layout(transposed=bool(choices.transpose), scale=scale)
    notes = ("Read a table file, which carries its own scale and method.", f"The scale is {scale}.")
    question = None
    if replace(choices, scale=None, transpose=None) != NO_CHOICES:
        question = Question("A table file has no sheets, rows, columns or blanks to choose.")
    elif scale.outside(ratings.values).any():
        question = Question(f"The table has ratings outside {scale}. Its own scale is {table.scale}.")
    return Reading(layout, {}, notes, None if question else replace(table, scale=scale), question, True)
