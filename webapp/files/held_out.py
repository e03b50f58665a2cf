"""A test set from a second file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from webapp.files.cells import quoted, written
from webapp.files.guess.names import folded
from webapp.files.notes import listed
from webapp.files.reader import NO_CHOICES, Choices, Reading, Source, read
from webapp.model.errors import InputError
from webapp.model.limits import check_size
from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table


def with_test_file(
    table: Table,
    source: Source,
    choices: Choices = NO_CHOICES,
    movie_ids: Sequence[str] = (),
    note: Callable[[str], object] = lambda sentence: None,
) -> Table:
    """Return the table with the source's ratings as its whole test set, and new names at the end.

    `movie_ids` comes from the table's own Reading, and lets a file of ids meet a table of titles.
    `note` is given each sentence on how the test file was read.
    """
    other, notes = _read_test(table, source, choices)
    known_movies = max(table.movies, movie_ids, key=lambda known: _overlap(known, other.movies))
    if _all_ids(other.movies) != _all_ids(known_movies) and not _overlap(known_movies, other.movies):
        raise InputError(
            f"The test file has movies like {quoted(other.movies[0])}, and the table has movies like "
            f"{quoted(table.movies[0])}. Use ids in both or titles in both."
        )
    rows, new_users = _match(table.users, other.users, other.ratings.users, "user")
    columns, new_movies = _match(known_movies, other.movies, other.ratings.movies, "movie")
    users, movies = (*table.users, *new_users), (*table.movies, *new_movies)
    old, values, shape = table.ratings, other.ratings.values, (len(users), len(movies))
    before, _ = Ratings.of(shape, old.users, old.movies, old.values, old.test).at(rows, columns)
    if (clash := ~np.isnan(before) & (before != values)).any():
        first = clash.argmax()
        raise InputError(
            f"{quoted(users[rows[first]])} gives {quoted(movies[columns[first]])} {written(before[first])} "
            f"in the table but {written(values[first])} in the test file. Remove one of the two."
        )
    ratings = Ratings.of(
        shape,
        np.concatenate([old.users, rows]),
        np.concatenate([old.movies, columns]),
        np.concatenate([old.values, values]),
        np.arange(len(old) + len(values)) >= len(old),
    )
    check_size(*shape, len(ratings))
    for sentence in notes:
        note(f"Test file: {sentence}")
    for noun, new in (("users", new_users), ("movies", new_movies)):
        if new:
            note(f"Test file: Added the {noun} that the table lacks: {listed([*map(quoted, new)], most=3)}.")
    return replace(table, users=users, movies=movies, ratings=ratings)


def _read_test(table: Table, source: Source, choices: Choices) -> tuple[Table, tuple[str, ...]]:
    """Read on the table's scale. A few lines say little of their layout, so the table's names settle it."""

    def known_names(reading: Reading) -> int:
        other = reading.table
        return _overlap(table.users, other.users) + _overlap(table.movies, other.movies) if other else 0

    choices = replace(choices, scale=table.scale)
    readings = [*_readings(source, choices)]
    if not readings[0].layout.header and not choices.shape:
        readings += _readings(source, replace(choices, shape="list"))
    if readings[0].table and choices.transpose is None and not known_names(readings[0]):
        readings.append(read(source, replace(choices, transpose=not readings[0].layout.transposed)))
    reading = max(readings, key=known_names)
    rivals = [each for each in readings if each.table and known_names(each) == known_names(reading)]
    if len({tuple(column.number for column in each.layout.having("rating")) for each in rivals}) > 1:
        reading = readings[0]  # Names cannot say which column holds the ratings.
    if reading.table is None or not len(reading.table.ratings):
        cause = reading.question.cause if reading.question else "It has no ratings."
        raise InputError(f"Test file: {cause} It is read on the table's scale, and an empty cell is not rated.")
    return reading.table, reading.notes


def _readings(source: Source, choices: Choices) -> Iterator[Reading]:
    """Yield the reading, and those that follow from every answer to a question about who and what is named."""

    def naming(each: Choices) -> tuple[object, ...]:
        return each.shape, each.encoding, each.transpose, "movie" in each.columns.values()

    yield (reading := read(source, choices))
    for answer in reading.question.answers if reading.question else ():
        if naming(answer.choices) != naming(choices):
            yield from _readings(source, answer.choices)


def _overlap(known: Sequence[str], given: Sequence[str]) -> int:
    return len(set(map(folded, known)) & set(map(folded, given)))


def _all_ids(names: Sequence[str]) -> bool:
    return all(name.isdecimal() for name in names)


def _match(known: Sequence[str], given: Sequence[str], used: Index, noun: str) -> tuple[Index, list[str]]:
    """Return the table's place for each of the `used` places in `given`, and the names that are new."""
    if tuple(known) == tuple(given):
        return used, []
    exact, loose = defaultdict(list), defaultdict(list)
    for place, name in enumerate(known):
        exact[name].append(place)
        loose[folded(name)].append(place)
    places, new, taken = np.zeros(len(given), np.intp), list[str](), set[int]()
    for place in np.unique(used).tolist():
        name = given[place]
        found = exact[name] or loose[folded(name)]
        if len(found) > 1 or taken.intersection(found):
            where = "The table" if len(found) > 1 else "The test file"
            raise InputError(
                f"{where} has more than one {noun} named {quoted(name)}, so a test rating could belong to "
                "either. Give them different names."
            )
        places[place] = found[0] if found else len(known) + len(new)
        taken.update(found)
        new += [] if found else [name]
    return places[used], new
