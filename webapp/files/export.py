"""A table and its predictions as files."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from webapp.files.cells import protect, stating, written
from webapp.files.formats.table_file import table_file
from webapp.files.guess.names import folded
from webapp.files.reader import open_source, read
from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation
from webapp.model.limits import MAX_NAME, check_cells
from webapp.model.ratings import Index, Mask, Vector
from webapp.model.table import Table

__all__ = ["predictions_csv", "table_csv", "table_file"]

_MOST_TRIED_CELLS = 100_000
_BATCH = 200_000
# Cells are predicted several batches at a time, since each question works the similarities out afresh.
_SPAN = 8 * _BATCH


def table_csv(table: Table) -> bytes:
    """Return the table as a grid that reads back as the same table.

    The corner is a plain `user` when the reader's guesses restore everything. Otherwise it states the
    scale, which also tells the reader to guess nothing.
    """
    ratings = table.ratings
    check_cells(*ratings.shape, "Export the table file or the rated cells' predictions instead.")
    texts = _texts(ratings.values)
    texts[ratings.test] += "*"
    ends = np.searchsorted(ratings.users, np.arange(len(table.users) + 1))
    lines = ["".join(f",{_field(movie)}" for movie in table.movies)]
    for user, start, end in zip(table.users, ends, ends[1:], strict=False):
        cells = np.full(len(table.movies), "", object)
        cells[ratings.movies[start:end]] = texts[start:end]
        lines.append(",".join([_field(user), *cells.tolist()]))
    rest = "\r\n".join(lines) + "\r\n"
    if len(table.users) * len(table.movies) <= _MOST_TRIED_CELLS:
        plain = f"{_mark(table)}user{rest}".encode()
        if _reads_back(plain, table):
            return plain
    return f"{_mark(table)}{stating(table.scale)}{rest}".encode()


def _reads_back(data: bytes, table: Table) -> bool:
    try:
        copy = read(open_source(data, "")).table
    except InputError:
        return False
    return (
        copy is not None
        and (copy.users, copy.movies, copy.scale) == (table.users, table.movies, table.scale)
        and np.array_equal(copy.ratings.cells, table.ratings.cells)
        and np.array_equal(copy.ratings.values, table.ratings.values)
    )


def predictions_csv(table: Table, evaluation: Evaluation, all_cells: bool = False) -> Iterator[bytes]:
    """Yield a line for each rated cell, or for every cell, in pieces. Nothing is rounded."""
    if all_cells:
        check_cells(*table.ratings.shape, "Export only the rated cells instead.")
    return _prediction_lines(table, evaluation, all_cells)


def _prediction_lines(table: Table, evaluation: Evaluation, all_cells: bool) -> Iterator[bytes]:
    yield f"{_mark(table)}user,movie,rating,set,{','.join(evaluation.predictors)}\n".encode()
    user_fields, movie_fields = (
        np.array([*map(_field, _told_apart(names))], object) for names in (table.users, table.movies)
    )
    for users, movies, values, test, predictions in _batches(table, evaluation, all_cells):
        sets = np.where(np.isnan(values), "", np.where(test, "test", "train"))
        columns = [user_fields[users], movie_fields[movies], _texts(values), sets, *map(_texts, predictions)]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        yield ("\n".join(map(",".join, rows)) + "\n").encode()


def _told_apart(names: tuple[str, ...]) -> list[str]:
    """Number the names that come again, since a list has nothing else to tell their lines apart.

    >>> _told_apart(("Ada", "ada", "Ada (2)"))
    ['Ada', 'ada (3)', 'Ada (2)']
    """
    taken, told = set(map(folded, names)), list[str]()
    numbers = dict[str, Iterator[int]]()
    for name in names:
        if (key := folded(name)) in numbers:
            numbered = (f"{name[: MAX_NAME - 8]} ({number})" for number in numbers[key])
            name = next(each for each in numbered if folded(each) not in taken)
            taken.add(folded(name))
        numbers.setdefault(key, itertools.count(2))
        told.append(name)
    return told


def _batches(
    table: Table, evaluation: Evaluation, all_cells: bool
) -> Iterator[tuple[Index, Index, Vector, Mask, list[Vector]]]:
    ratings, width = table.ratings, len(table.movies)
    count = len(table.users) * width if all_cells else len(ratings)
    for start in range(0, count, _SPAN):
        span = np.arange(start, min(start + _SPAN, count))
        users, movies = np.divmod(span if all_cells else ratings.cells[span], width)
        if evaluation.fit is None:
            predictions = [np.full(len(span), np.nan)] * len(evaluation.predictors)
        elif all_cells:
            predictions = [evaluation.fit.predict(each, users, movies) for each in evaluation.predictors]
        else:
            predictions = [every[span] for every in evaluation.predictions.values()]
        for part in (slice(first, first + _BATCH) for first in range(0, len(span), _BATCH)):
            yield (
                users[part],
                movies[part],
                *ratings.at(users[part], movies[part]),
                [each[part] for each in predictions],
            )


def _texts(values: Vector) -> np.typing.NDArray[np.object_]:
    different, places = np.unique(values, return_inverse=True)
    return np.array([written(value).replace("nan", "") for value in different.tolist()], object)[places]


def _field(name: str) -> str:
    """Quote a name that holds any separator, since a spreadsheet may be set to split on any of them."""
    name = protect(name.replace("\0", ""))  # The first release could store a NUL, which makes a file binary.
    return '"' + name.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]', name) or not name else name


def _mark(table: Table) -> str:
    """Excel needs a byte order mark to show accents. Scripts trip over one, so plain ASCII goes without."""
    return "" if all(name.isascii() for name in (*table.users, *table.movies)) else "\ufeff"
