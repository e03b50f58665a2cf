"""What a predictor must bring to the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from webapp.model.fit import Predictor
from webapp.model.ratings import Index
from webapp.page.prediction import Part, Prediction
from webapp.page.scene import Cell, Scene
from webapp.page.slide import Step
from webapp.store.document import Axis


@dataclass(frozen=True)
class Sources:
    """Where in the grid a number comes from."""

    lit: dict[Cell, float | None] = field(default_factory=dict)  # what each cell gave, or None if it had no rating
    named: tuple[tuple[Axis, int], ...] = ()
    unlit: int = 0  # how many more cells gave something

    def lines(self, axis: Axis) -> list[int]:
        return [line for named_axis, line in self.named if named_axis == axis]


@dataclass(frozen=True)
class Unit:
    name: Predictor
    title: str
    parts: Callable[[Prediction], Iterable[Part]]  # the amounts that add up to a prediction
    sources: Callable[[Scene, Prediction, Index, Index], Sources]  # only the given rows and columns need be lit
    lesson: tuple[Step, ...]
