"""Precision and recall, as a two-by-two table of the test cells."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.evaluation import Evaluation
from webapp.model.ratings import Index, Ratings
from webapp.model.scores import Hits
from webapp.page.scene import Cell, Scene

LISTED = 4


class Corner(NamedTuple):
    key: str
    liked: bool
    recommended: bool
    name: str


CORNERS = (
    Corner("tp", True, True, "liked and recommended"),
    Corner("fn", True, False, "liked but not recommended"),
    Corner("fp", False, True, "recommended but not liked"),
    Corner("tn", False, False, "neither liked nor recommended"),
)


@dataclass(frozen=True)
class HitTable:
    threshold: float
    hits: Hits
    tests: Ratings
    corner: Corner | None  # whose cells are lit

    @property
    def counts(self) -> dict[Corner, int]:
        return {corner: int(self.hits.cells(corner.liked, corner.recommended).sum()) for corner in CORNERS}

    @property
    def _chosen(self) -> Ratings:
        nothing = np.zeros(len(self.tests), np.bool_)
        return self.tests.where(self.hits.cells(self.corner.liked, self.corner.recommended) if self.corner else nothing)

    @property
    def first(self) -> list[Cell]:
        chosen = self._chosen
        return list(zip(chosen.users[:LISTED].tolist(), chosen.movies[:LISTED].tolist(), strict=True))

    def cells(self, rows: Index, columns: Index) -> tuple[Cell, ...]:
        """Return the lit cells in a window."""
        found = np.argwhere(~np.isnan(self._chosen.at(rows[:, None], columns)[0]))
        return tuple((int(rows[row]), int(columns[column])) for row, column in found)


def hit_table(scene: Scene, evaluation: Evaluation) -> HitTable | None:
    """Unless the view chooses one of the scale's values, a rating is liked from three quarters of the way up."""
    scale, ratings = evaluation.scale, evaluation.ratings
    usual = min(scale.choices(), key=lambda value: abs(value - (scale.low + 3 * scale.high) / 4))
    threshold = next((value for value in scale.choices() if f"{value:g}" == scene.view.liked), usual)
    hits = evaluation.hits(scene.view.predictor, threshold)
    corner = next((corner for corner in CORNERS if corner.key == scene.view.corner), None)
    return HitTable(threshold, hits, ratings.where(ratings.test), corner) if hits and ratings.test.any() else None
