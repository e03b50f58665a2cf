"""What a mistake is, and the parts that several stages share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from webapp.model.method import Method
from webapp.practice.calculation import Calculation, Change
from webapp.practice.question import Question

TO_NEIGHBORHOOD = ("neighborhood", "rmse")
FROM_SIMILARITY = ("neighbor", *TO_NEIGHBORHOOD)
CLIP_HINT = "Is every prediction a rating that someone could give?"


@dataclass(frozen=True, eq=False)
class Mistake:
    """Several may share a name, where one slip can be made at several steps or in several ways."""

    name: str
    at: tuple[str, ...]  # the skills at which it is made
    reaches: tuple[str, ...]  # the later skills whose answers are searched for it too
    by: str  # completes "3.67 is what you get by …"
    label: str  # names it in a list of wrong answers
    hint: str  # never gives the answer
    options: Mapping[str, object] = field(default_factory=dict)
    changes: Mapping[str, Change] = field(default_factory=dict)
    with_test: bool = False
    under: Callable[[Method], bool] = lambda method: True
    by_hand: bool = True  # False for one that only a program would make

    @property
    def clause(self) -> str:
        """Its label, for the middle of a sentence."""
        return self.label[0].lower() + self.label[1:]

    def applies(self, method: Method) -> bool:
        """Say whether it is a mistake under this method, rather than the method's own rule."""
        differs = (method.applies(name) and getattr(method, name) != value for name, value in self.options.items())
        return self.under(method) and (not self.options or any(differs))

    def made_in(self, right: Calculation) -> Calculation:
        return right.altered(self.options, self.changes, self.with_test)


def negated(work: Calculation, question: Question, value: float) -> float:
    return -value
