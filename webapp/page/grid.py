"""The cells and margins of the grid."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from webapp.model.fit import Predictor
from webapp.model.ratings import Index, Matrix
from webapp.page.scene import Cell, Scene
from webapp.page.window import WHOLE_TABLE_CELLS
from webapp.store.document import Axis

TINTS = 5


@dataclass(frozen=True)
class Face:
    """What the grid shows besides the ratings. The lesson turns these on one at a time."""

    source: Predictor | Literal["start"] | None = None  # "start" is the baseline that errors are measured from
    cells: Literal["all", "test", "train"] = "all"
    predictions: bool = True
    errors: bool = True
    tints: bool = True
    biases: tuple[Axis, ...] = ()
    test_marks: bool = True
    training_numbers: bool = True  # without them, a training cell has only its tint
    lit: Mapping[Cell, str] = field(default_factory=dict)  # cells that an explanation draws on, with their labels
    named: tuple[tuple[Axis, int], ...] = ()  # rows and columns that it names
    chosen: Cell | None = None


class GridCell(NamedTuple):
    column: int  # as displayed
    kind: str  # train, test, blank or hidden
    classes: str
    rating: str
    prediction: str
    error: str
    lit: str | None


class Heading(NamedTuple):
    place: int
    line: int
    id: int
    name: str
    bias: str
    named: bool


@dataclass(frozen=True)
class Grid:
    face: Face
    users: list[Heading]
    movies: list[Heading]
    cells: list[list[GridCell]]
    user_directory: str
    movie_directory: str
    partial: bool


def scrolled_window(scene: Scene) -> tuple[Index, Index]:
    """Return the rows and columns that the workbench puts in the page."""
    view, (row, column) = scene.view, scene.cell or (None, None)
    if max(len(scene.rows), 1) * max(len(scene.columns), 1) <= WHOLE_TABLE_CELLS:
        return scene.rows.lines, scene.columns.lines
    return scene.rows.span(view.rows, view.top, row), scene.columns.span(view.columns, view.left, column)


def tint(value: float, full: float) -> str:
    """Name the color for a signed value, which is at its deepest from `full` on."""
    depth = min(TINTS, math.ceil(abs(value) / full * TINTS - 0.1))
    return f"{'up' if value > 0 else 'down'}{depth}" if depth > 0 else ""


def grid(scene: Scene, rows: Index, columns: Index, face: Face) -> Grid:
    f, scale = scene.numbers, scene.table.scale
    full_tint = 0.4 * (scale.high - scale.low)
    users, movies = _headings(scene, "user", rows, face), _headings(scene, "movie", columns, face)
    ratings, test = scene.table.ratings.at(rows[:, None], columns)
    predictions = _predictions(scene, rows, columns, face)

    def cell(user: Heading, movie: Heading, rating: float, held_out: bool, predicted: float) -> GridCell:
        blank = math.isnan(rating)
        kind = "blank" if blank else "test" if held_out and face.test_marks else "train"
        if (user.id, movie.id) in scene.hidden:
            return GridCell(movie.place, "hidden", "hidden", "?", "", "", None)
        prediction = error = color = ""
        chosen = (user.line, movie.line) == face.chosen
        if (chosen or face.cells in ("all", kind)) and not math.isnan(predicted):
            prediction = f(predicted) if face.predictions else ""
            error = f.signed(rating - predicted) if face.errors and not blank else ""
            color = tint(rating - predicted, full_tint) if face.tints and not blank else ""
        lit = face.lit.get((user.line, movie.line))
        classes = f"{kind} {color}{' lit' * (lit is not None)}{' chosen' * chosen}"
        return GridCell(movie.place, kind, classes, "" if blank else f.exact(rating), prediction, error, lit)

    cells = [
        [cell(user, *parts) for parts in zip(movies, *values, strict=True)]
        for user, *values in zip(users, ratings.tolist(), test.tolist(), predictions.tolist(), strict=True)
    ]
    return Grid(
        face,
        users,
        movies,
        cells,
        _directory(scene, "user", rows),
        _directory(scene, "movie", columns),
        partial=(len(rows), len(columns)) != scene.table.ratings.shape,
    )


def _predictions(scene: Scene, rows: Index, columns: Index, face: Face) -> Matrix:
    shape = len(rows), len(columns)
    if scene.fit is None or face.source is None:
        return np.full(shape, np.nan)
    cells = np.repeat(rows, shape[1]), np.tile(columns, shape[0])
    flat = scene.fit.start(*cells) if face.source == "start" else scene.fit.predict(face.source, *cells)
    return flat.reshape(shape)


def _headings(scene: Scene, axis: Axis, lines: Index, face: Face) -> list[Heading]:
    fit, names = scene.fit, scene.document.names(axis)
    biases = (fit.user_bias if axis == "user" else fit.movie_bias) if fit and axis in face.biases else None
    return [
        Heading(
            place,
            line,
            scene.identity(axis, line),
            names[line],
            "" if biases is None else scene.numbers.signed(biases[line]),
            (axis, line) in face.named,
        )
        for line, place in zip(lines.tolist(), scene.order(axis).places[lines].tolist(), strict=True)
    ]


def _directory(scene: Scene, axis: Axis, lines: Index) -> str:
    near = lines.tolist() + ([scene.line(scene.cell, axis)] if scene.cell else [])
    return scene.order(axis).directory(scene.document.lines(axis), near)
