"""What every predictor has."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from webapp.model.method import Method
from webapp.model.ratings import Index, Ratings, Vector

# Hears the fraction of some work that is done, between blocks of it, and may raise to stop it.
Watch = Callable[[float], None]


def unwatched(fraction: float) -> None:
    pass


def share(watch: Watch, done: float, part: float, whole: float) -> Watch:
    """Return a watch for the next part of some work."""
    return lambda fraction: watch((done + fraction * part) / whole)


class Unit(ABC):
    """One predictor, fitted to the training ratings. Threads may share it."""

    options: tuple[str, ...] = ()  # those of a method that it depends on

    @staticmethod
    def is_on(method: Method) -> bool:
        return True

    @staticmethod
    def steps(training: Ratings, method: Method) -> float:
        """Estimate the work of fitting it and predicting the rated cells."""
        return len(training)

    @property
    def problem(self) -> str:
        """Why it predicts nothing, if that is so."""
        return ""

    @abstractmethod
    def predict(self, users: Index, movies: Index, watch: Watch) -> Vector:
        """Return its predictions for a list of cells, before the last clip."""
