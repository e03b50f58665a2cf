"""A change to a table, as a value: it can be applied, inverted and stored."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from webapp.model.errors import InputError
from webapp.model.limits import check_name, check_size
from webapp.model.method import Method
from webapp.model.ratings import Mask, Ratings
from webapp.model.scale import Scale
from webapp.model.table import Table
from webapp.store.document import AXES, CELL, Axis, Cells, Document, Lines, Split

# An identity's new name. An unknown identity adds a row or column, and None removes one.
Names = Mapping[int, str | None]
# The label chosen for an identity. An empty one gives way to the label that is made from the name.
Labels = Mapping[tuple[Axis, int], str]


@dataclass(frozen=True, eq=False)
class Change:
    """Absolute values to set. Whatever it leaves out stays as it is."""

    cells: Cells = field(default_factory=lambda: np.empty(0, CELL))
    users: Names = field(default_factory=dict)
    movies: Names = field(default_factory=dict)
    name: str | None = None
    scale: Scale | None = None
    method: Method | None = None
    labels: Labels = field(default_factory=dict)
    split: Split | None = None

    def __bool__(self) -> bool:
        return any(len(part) if part is self.cells else part for part in vars(self).values())

    def overlaps(self, other: Self) -> bool:
        """Say whether both set the same cell, name or setting."""
        both = [(mine, vars(other)[part]) for part, mine in vars(self).items() if part != "cells"]
        return bool(among(self.cells, other.cells).any()) or any(
            mine.keys() & theirs.keys() if isinstance(mine, Mapping) else mine and theirs for mine, theirs in both
        )

    def encode(self) -> bytes:
        head = {
            "users": list(self.users.items()),
            "movies": list(self.movies.items()),
            "name": self.name,
            "scale": self.scale and asdict(self.scale),
            "method": self.method and asdict(self.method),
            "labels": [(*line, label) for line, label in self.labels.items()],
            "split": self.split and asdict(self.split),
        }
        return json.dumps(head).encode() + b"\n" + self.cells.tobytes()

    @classmethod
    def decode(cls, data: bytes) -> Self:
        line, _, cells = data.partition(b"\n")
        head = json.loads(line)
        return cls(
            np.frombuffer(cells, CELL),
            dict(head["users"]),
            dict(head["movies"]),
            head["name"],
            head["scale"] and Scale(**head["scale"]),
            head["method"] and Method.stored(head["method"]),
            {(axis, key): label for axis, key, label in head.get("labels", ())},  # format 1 had none
            None if head.get("split") is None else Split(**head["split"]),
        )


def apply(document: Document, change: Change) -> tuple[Document, Change]:
    """Return the next revision, and the inverse: the change that leads back. It is empty if nothing changed."""
    old = document.table
    users, user_names, old_users = _rename(document.users, old.users, change.users)
    movies, movie_names, old_movies = _rename(document.movies, old.movies, change.movies)
    check_name(change.name or "")

    before = document.current(change.cells)
    changed = differ(before, change.cells)
    cells = change.cells[changed]
    rows, columns = users.positions(cells["user"]), movies.positions(cells["movie"])
    inside = (rows >= 0) & (columns >= 0)
    if not np.isnan(cells["value"][~inside]).all():
        raise InputError("That user or movie has been removed.")

    old_rows = users.positions(document.users.ids)[old.ratings.users]
    old_columns = movies.positions(document.movies.ids)[old.ratings.movies]
    stays = (old_rows >= 0) & (old_columns >= 0)
    ratings = Ratings.of(
        (len(user_names), len(movie_names)),
        np.append(old_rows[stays], rows[inside]),
        np.append(old_columns[stays], columns[inside]),
        np.append(old.ratings.values[stays], cells["value"][inside]),
        np.append(old.ratings.test[stays], cells["test"][inside]),
    )
    check_size(*ratings.shape, len(ratings))
    name, scale, method = change.name or old.name, change.scale or old.scale, change.method or old.method
    old_labels = _labels(document)
    labels = {**old_labels, **change.labels}
    placed = _placed(labels, "user", users), _placed(labels, "movie", movies)
    table = Table(name, user_names, movie_names, ratings, scale, method, *placed)
    _check_scale(table)
    split = change.split or document.split
    revised = replace(document, revision=document.revision + 1, table=table, users=users, movies=movies, split=split)
    new_labels = _labels(revised)

    inverse = Change(
        np.concatenate([before[changed][inside], document.cells(old.ratings.where(~stays))]),
        old_users,
        old_movies,
        old.name if name != old.name else None,
        old.scale if scale != old.scale else None,
        old.method if method != old.method else None,
        {line: old_labels.get(line, "") for line in labels if old_labels.get(line) != new_labels.get(line)},
        document.split if split != document.split else None,
    )
    return revised, inverse


def toward(document: Document, target: Document) -> Change:
    """Return the change that gives a document the target's names, labels, ratings, scale and method."""

    def names(axis: Axis) -> Names:
        removed: Names = dict.fromkeys(document.lines(axis).ids.tolist())
        return {**removed, **dict(zip(target.lines(axis).ids.tolist(), target.names(axis), strict=True))}

    old, new = document.cells(document.table.ratings), target.cells(target.table.ratings)
    cells = np.concatenate([target.current(old[~among(old, new)]), new[differ(document.current(new), new)]])
    labels = {**dict.fromkeys(_labels(document), ""), **_labels(target)}
    scale, method = target.table.scale, target.table.method
    return Change(cells, names("user"), names("movie"), None, scale, method, labels, Split())


def differ(first: Cells, second: Cells) -> Mask:
    """Compare two states of the same cells."""
    both_blank = np.isnan(first["value"]) & np.isnan(second["value"])
    different: Mask = ((first["value"] != second["value"]) | (first["test"] != second["test"])) & ~both_blank
    return different


def among(cells: Cells, others: Cells) -> Mask:
    """Say which cells also appear in the others, whatever their values."""

    def keys(of: Cells) -> NDArray[np.int64]:
        return np.array(of["user"], np.int64) * 2**32 + np.array(of["movie"], np.int64)

    return np.isin(keys(cells), keys(others))


def sparing_others(document: Document, done: Change, inverse: Change) -> Change:
    """Trim an inverse, so that it takes back no rating that another author has given since."""
    overwritten = done.cells[differ(document.current(done.cells), done.cells)]
    cells = inverse.cells[~among(inverse.cells, overwritten)]
    if None not in (*inverse.users.values(), *inverse.movies.values()):
        return replace(inverse, cells=cells)
    rated = document.cells(document.table.ratings)
    theirs = rated[~among(rated, done.cells) | among(rated, overwritten)]
    users, movies = set(theirs["user"].tolist()), set(theirs["movie"].tolist())
    return replace(
        inverse,
        cells=cells,
        users={user: name for user, name in inverse.users.items() if name is not None or user not in users},
        movies={key: name for key, name in inverse.movies.items() if name is not None or key not in movies},
    )


def _rename(lines: Lines, names: tuple[str, ...], wanted: Names) -> tuple[Lines, tuple[str, ...], Names]:
    if not wanted:
        return lines, names, {}
    for name in wanted.values():
        check_name(name or "")
    old = dict(zip(lines.ids.tolist(), names, strict=True))
    new = sorted((key, name) for key, name in {**old, **wanted}.items() if name is not None)
    ids = np.array([key for key, _ in new], np.intp)
    inverse = {key: old.get(key) for key, name in wanted.items() if old.get(key) != name}
    return Lines(ids, max(lines.next_id, max(wanted) + 1)), tuple(name for _, name in new), inverse


def _labels(document: Document) -> Labels:
    return {
        (axis, int(document.lines(axis).ids[line])): label
        for axis in AXES
        for line, label in document.chosen_labels(axis).items()
    }


def _placed(labels: Labels, axis: Axis, lines: Lines) -> dict[int, str]:
    """Return the labels of one axis by position, without those of lines that are gone."""
    found = ((lines.position(key), label) for (of, key), label in sorted(labels.items()) if of == axis and label)
    return {line: label for line, label in found if line is not None}


def _check_scale(table: Table) -> None:
    ratings, scale = table.ratings, table.scale
    outside = np.flatnonzero(scale.outside(ratings.values))
    if len(outside):
        first = outside[0]
        where = f"{table.users[ratings.users[first]]}, {table.movies[ratings.movies[first]]}"
        others = f" So are {len(outside) - 1:,} more." if len(outside) > 2 else ""
        raise InputError(f"{where}: {ratings.values[first]:.15g} is outside the scale {scale}.{others}")
