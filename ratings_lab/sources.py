"""Where tables come from: the examples, files, arrays and data frames."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any, Unpack

import numpy as np

from ratings_lab.tables import Table
from webapp.examples import EXAMPLES
from webapp.files.guess.values import usual_scale
from webapp.files.paths import Flags, Imported, read_path, read_source, scale_from
from webapp.files.reader import Source, open_source
from webapp.files.reader import read as guess
from webapp.model import table as model
from webapp.model.errors import InputError
from webapp.model.limits import check_name, check_size
from webapp.model.ratings import Mask, Matrix, Ratings
from webapp.model.scale import Scale

WIDEST_LIST = 12  # a frame of numbers with more columns than this has one for each movie
Names = Iterable[object] | None


def example(name: str = "lecture") -> Table:
    """Return a textbook's table, under its own method.

    >>> example("mmds")
    <Table “Mining of Massive Datasets example”: 12 users, 6 movies, 35 training and 0 test ratings, 1 to 5>
    """
    if name not in EXAMPLES:
        raise InputError(f"There is no example “{name}”. The examples are {', '.join(EXAMPLES)}.")
    return Table(EXAMPLES[name].table())


def read(path: str | PathLike[str], **flags: Unpack[Flags]) -> Table:
    """Read a file, with the command's flags as keywords. The table's notes list every guess."""
    return _imported(read_path(path, **flags))


def table(data: Any, test: Any = None, *, users: Names = None, movies: Names = None, **flags: Unpack[Flags]) -> Table:
    """Make a table from users × movies, with NaN for blank, or from a data frame with one rating a row.

    `test` is True for each test rating: users × movies, or one for each row of a long frame.
    `users` and `movies` name the rows and the columns.

    >>> table([[5, np.nan], [3, 4]], test=[[False, False], [True, False]], scale=(1, 5))
    <Table “Ratings”: 2 users, 2 movies, 2 training and 1 test ratings, 1 to 5>
    """
    if isinstance(data, str | PathLike):
        raise InputError("table takes an array or a data frame. For a file, use ratings_lab.read.")
    if hasattr(data, "to_frame"):
        data = data.to_frame(data.name or "rating")
    frame = data if hasattr(data, "columns") else None
    mask = None if test is None else _mask(test, frame)
    if frame is not None and mask is not None and mask.shape == (len(frame),):
        frame, mask = frame.assign(set=np.where(mask, "test", "train")), None
    if frame is None or _is_plain_grid(frame, flags):
        made = Table(_grid(data, frame, flags))
    else:
        made = _imported(read_source(_as_file(frame), "The data frame, as a file with a row of headings", flags))
    named = replace(made.source, users=_names("users", users, made.users), movies=_names("movies", movies, made.movies))
    return replace(made, source=named if mask is None else _marked(named, mask))


def _names(axis: str, given: Names, otherwise: tuple[str, ...]) -> tuple[str, ...]:
    names = otherwise if given is None else tuple(map(str, given))
    if len(names) != len(otherwise):
        raise InputError(
            f"{axis} has {len(names):,} name{'s' * (len(names) != 1)}, and the table has {len(otherwise):,}."
        )
    for name in names:
        check_name(name)
    return names


def _imported(imported: Imported) -> Table:
    return Table(imported.table, imported.notes, imported.carries_method, imported.movie_ids)


def _is_plain_grid(frame: Any, flags: Flags) -> bool:
    """Say whether a frame is just numbers under movies' names. Any other is read as a file would be."""
    if frame.index.nlevels > 1 or any(kind.kind not in "fiu" for kind in frame.dtypes):
        return False
    if flags.keys() - {"scale", "shape"} or flags.get("shape") == "list":
        return False
    if flags.get("shape") == "grid" or len(frame.columns) > WIDEST_LIST:
        return True
    reading = guess(_as_file(frame))
    offered = [answer.choices.shape for answer in reading.question.answers] if reading.question else []
    return "list" not in (reading.layout.shape, *offered)


def _as_file(frame: Any) -> Source:
    names_rows = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    return open_source(frame.to_csv(index=names_rows).encode(), "Ratings.csv", "utf_8")


def _grid(data: Any, frame: Any, flags: Flags) -> model.Table:
    if unused := sorted(flags.keys() - {"scale", "shape", "blank"}):
        raise InputError(
            f"“{unused[0]}” is for files and data frames. An array takes test, scale, blank, users and movies."
        )
    values = _numbers(data if frame is None else frame.to_numpy(np.float64, na_value=np.nan))
    blanks = _numbers([[np.nan, *np.ravel(np.array(flags.get("blank", ())))]])
    rows, columns = np.nonzero(~np.isnan(values) & ~np.isin(values, blanks))
    check_size(values.shape[0], values.shape[1], len(rows))
    if frame is None:
        users = [f"User {row + 1}" for row in range(values.shape[0])]
        movies = [f"Movie {column + 1}" for column in range(values.shape[1])]
    else:
        users = [str(name) for name in frame.index]
        movies = [str(name) for name in frame.columns.get_level_values(-1)]
    ratings = Ratings.of((len(users), len(movies)), rows, columns, values[rows, columns], np.zeros(len(rows), np.bool_))
    given = flags.get("scale")
    scale = usual_scale(np.nan_to_num(ratings.values)) if given is None else scale_from(given)
    # A lone value beyond 5 is likelier a code for blank than a wider scale.
    doubtful = given is None and (scale is None or len(np.unique(ratings.values[ratings.values > 5])) == 1)
    scale = Scale(0.5, 5) if doubtful or scale is None else scale
    for entry in np.flatnonzero(scale.outside(ratings.values))[:1]:
        value = f"{ratings.values[entry]:g}"
        where = f"{users[rows[entry]]}, {movies[columns[entry]]}: {value}"
        problem = "leaves the scale in doubt. Give scale=(low, high)" if doubtful else f"is outside the scale, {scale}"
        raise InputError(f"{where} {problem}. If it means not rated, give blank={value}.")
    return model.Table("Ratings", tuple(users), tuple(movies), ratings, scale)


def _numbers(data: Any) -> Matrix:
    try:
        values = np.ma.filled(np.ma.asarray(data, np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The ratings must be rows of numbers, with NaN for blank: {error}.") from None
    if values.ndim != 2 or not values.size:
        raise InputError(f"The ratings must be users × movies, and their shape is {values.shape}.")
    return np.asarray(values)


def _mask(test: Any, frame: Any) -> Mask:
    if frame is not None and hasattr(test, "reindex_like"):
        labels = zip(test.axes, frame.axes, strict=False)
        if not all(given.equals(wanted) for given, wanted in labels):
            raise InputError("test has other rows or columns than the data frame, or has them in another order.")
    mask = np.asarray(test)
    if mask.dtype.kind not in "biuf" or not np.isin(mask, (0, 1)).all():
        raise InputError("test must hold True for each test rating, and False elsewhere.")
    return mask.astype(np.bool_)


def _marked(made: model.Table, mask: Mask) -> model.Table:
    ratings = made.ratings
    if mask.shape != ratings.shape:
        raise InputError(f"test has the shape {mask.shape}, and the table has {ratings.shape}.")
    return replace(made, ratings=replace(ratings, test=mask[ratings.users, ratings.movies]))
