"""The cells and margins of the grid."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from webapp.model.fit import Predictor
from webapp.model.ratings import Index, Matrix, Vector
from webapp.model.scale import LARGEST
from webapp.page.scene import Cell, Scene
from webapp.page.window import WHOLE_TABLE_CELLS
from webapp.store.document import Axis

TINTS = 5


class Margin(NamedTuple):
    """A number beside each user, or under each movie."""

    axis: Axis
    label: str
    values: Vector  # NaN where there is none
    opens: bool = False  # a click explains it, as a bias


@dataclass(frozen=True)
class Face:
    """What the grid shows besides the ratings. The lesson turns these on one at a time."""

    source: Predictor | Literal["start"] | None = None  # "start" is the baseline that errors are measured from
    cells: Literal["all", "test", "train"] = "all"
    predictions: bool = True
    errors: bool = True
    tints: bool = True
    biases: tuple[Axis, ...] = ()
    margins: tuple[Margin, ...] = ()  # after the biases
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
    margins: list[str]
    named: bool


@dataclass(frozen=True)
class Grid:
    face: Face
    user_margins: list[Margin]
    movie_margins: list[Margin]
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
    beside, under = _margins(scene, "user", face), _margins(scene, "movie", face)
    users, movies = _headings(scene, "user", rows, face, beside), _headings(scene, "movie", columns, face, under)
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
        beside,
        under,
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


def _margins(scene: Scene, axis: Axis, face: Face) -> list[Margin]:
    own = [margin for margin in face.margins if margin.axis == axis]
    if axis not in face.biases:
        return own
    fit, unknown = scene.fit, np.full(len(scene.order(axis)), np.nan)
    return [Margin(axis, "bias", (fit.user_bias if axis == "user" else fit.movie_bias) if fit else unknown, True), *own]


def _headings(scene: Scene, axis: Axis, lines: Index, face: Face, margins: list[Margin]) -> list[Heading]:
    def written(value: float) -> str:
        return "" if math.isnan(value) else f.signed(value) if abs(value) <= 2 * LARGEST else f.rough(value)

    f, names = scene.numbers, scene.document.names(axis)
    return [
        Heading(
            place,
            line,
            scene.identity(axis, line),
            names[line],
            [written(margin.values[line]) for margin in margins],
            (axis, line) in face.named,
        )
        for line, place in zip(lines.tolist(), scene.order(axis).places[lines].tolist(), strict=True)
    ]


def _directory(scene: Scene, axis: Axis, lines: Index) -> str:
    near = lines.tolist() + ([scene.line(scene.cell, axis)] if scene.cell else [])
    return scene.order(axis).directory(scene.document.lines(axis), near)
