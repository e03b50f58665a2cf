"""What a predictor must bring to the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from webapp.model.fit import Fit, Predictor
from webapp.model.ratings import Index
from webapp.model.table import Table
from webapp.page.grid import Margin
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
class Switch:
    """How a predictor that is off until asked for is turned on."""

    label: str
    option: str  # which is 0 while it is off
    value: Callable[[Table], int]
    look: str  # what the view then shows


@dataclass(frozen=True)
class Unit:
    name: Predictor
    title: str
    parts: Callable[[Prediction], Iterable[Part]]  # the amounts that add up to a prediction
    sources: Callable[[Scene, Prediction, Index, Index], Sources]  # only the given rows and columns need be lit
    lesson: tuple[Step, ...]
    margins: Callable[[Fit], tuple[Margin, ...]] = lambda fit: ()  # in the grid, while it is the chosen predictor
    switch: Switch | None = None
    singular: str = ""  # what a sentence calls it, if its name is a plural

    @property
    def noun(self) -> str:
        return self.singular or self.name
