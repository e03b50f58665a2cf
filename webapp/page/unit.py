"""What a predictor must bring to the page."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Protocol

from webapp.model.fit import Fit, Predictor
from webapp.model.ratings import Index
from webapp.model.table import Table
from webapp.page.grid import Margin
from webapp.page.jobs import Refit
from webapp.page.prediction import Part, Prediction
from webapp.page.scene import Cell, Scene
from webapp.page.slide import Step
from webapp.page.view import Panel
from webapp.store.document import Axis


@dataclass(frozen=True)
class Sources:
    """Where in the grid a number comes from."""

    lit: dict[Cell, float | None] = field(default_factory=dict)  # what each cell gave, or None if it had no rating
    named: tuple[tuple[Axis, int], ...] = ()
    unlit: int = 0  # how many more cells gave something
    marked: tuple[Cell, ...] = ()  # lit, with no amount

    def lines(self, axis: Axis) -> list[int]:
        return [line for named_axis, line in self.named if named_axis == axis]


class Opened(Protocol):
    """A predictor's own tab, while it is open."""

    @property
    def scene(self) -> Scene:
        """What the whole screen shows meanwhile."""

    @property
    def waiting(self) -> bool:
        """Whether the numbers that were asked for are still to come."""

    @property
    def sources(self) -> Sources: ...


@dataclass(frozen=True)
class Tab:
    """A tab of the side panel, which the predictor's panel.html draws."""

    panel: Panel
    title: str
    open: Callable[[Scene], Opened]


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
    tab: Tab | None = None
    refits: tuple[Refit, ...] = ()  # the slow work that its tab and its slides ask for
    singular: str = ""  # what a sentence calls it, if its name is a plural

    @property
    def noun(self) -> str:
        return self.singular or self.name
