"""The similarities of some movies (or users), as a square."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.fit import Fit
from webapp.page.grid import tint
from webapp.page.names import column_keys
from webapp.page.scene import Cell, Scene


class Square(NamedTuple):
    line: int
    id: int
    value: float | None
    tint: str
    nearest: bool
    shared: int


class Row(NamedTuple):
    line: int
    id: int
    squares: list[Square]
    nearest: int | None
    chosen: bool


@dataclass(frozen=True)
class Heatmap:
    rows: list[Row]
    keys: list[str]  # what stands for each row at the head of its column
    total: int
    elsewhere: bool  # some row's nearest neighbor is not among those shown

    @property
    def thin(self) -> bool:
        """Whether some similarity rests on one shared rater."""
        return any(each.value is not None and each.shared == 1 for row in self.rows for each in row.squares)

    @property
    def undefined(self) -> bool:
        return any(each.value is None and each.line != row.line for row in self.rows for each in row.squares)


def heatmap(scene: Scene, fit: Fit, cell: Cell | None, most: int) -> Heatmap:
    order = scene.order(scene.compared)
    focus = scene.line(cell, scene.compared) if cell else None
    wanted = [] if focus is None else [focus]
    if wanted and len(order) > most:
        wanted += [line for line in fit.similarities(np.array(wanted)).nearest.tolist() if line >= 0]
    lines = order.excerpt(most, wanted)
    found = fit.similarities(lines)
    named = list(zip(lines.tolist(), scene.document.lines(scene.compared).ids[lines].tolist(), strict=True))
    # Shrinkage can leave every similarity tiny, and the colors should still tell them apart.
    full = float(np.nanmax(np.abs(found.values), initial=1e-9)) if fit.method.shrinkage else 1

    def square(line: tuple[int, int], value: float, shared: int, nearest: int) -> Square:
        if np.isnan(value):
            return Square(*line, None, "", False, shared)
        return Square(*line, value, tint(value, full * 1.25), line[0] == nearest, shared)

    rows = [
        Row(
            *line,
            [square(*parts, nearest) for parts in zip(named, values, shared, strict=True)],
            nearest if nearest >= 0 else None,
            line[0] == focus,
        )
        for line, values, shared, nearest in zip(
            named,
            found.values.tolist(),
            found.shared.tolist(),
            found.nearest.tolist(),
            strict=True,
        )
    ]
    keys = column_keys([scene.labels[scene.compared][line] for line in lines.tolist()])
    return Heatmap(rows, keys, len(order), not set(found.nearest.tolist()) <= {-1, *lines.tolist()})
