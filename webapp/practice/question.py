"""One number that a student can be asked for."""

from typing import Literal, NamedTuple

from webapp.model.fit import Predictor
from webapp.model.method import Method

Cell = tuple[int, int]


class Question(NamedTuple):
    """A skill, and only the parts that the skill needs. Users and movies are row and column numbers.

    A similarity or a neighbor has `movie` or, under a method that compares users, `user`.
    An error is the baseline's unless it has a `predictor`. An RMSE is over the test cells unless it has `cells`.
    """

    skill: str
    user: int | None = None
    movie: int | None = None
    other: int | None = None  # a similarity's second movie or user
    predictor: Predictor | None = None
    cells: Literal["training"] | None = None

    @classmethod
    def about(cls, skill: str, method: Method, line: int, other: int | None = None) -> "Question":
        """Ask about one of the things that a method compares."""
        return cls(skill, movie=line, other=other) if method.between == "movies" else cls(skill, line, other=other)

    @property
    def cell(self) -> Cell:
        assert self.user is not None and self.movie is not None
        return self.user, self.movie

    @property
    def line(self) -> int:
        """The one user or movie that a bias, a similarity or a neighbor belongs to."""
        line = self.movie if self.user is None else self.user
        assert line is not None
        return line

    @property
    def pair(self) -> tuple[int, int]:
        assert self.other is not None
        return self.line, self.other

    def as_dict(self) -> dict[str, str | int]:
        """Return the parts that it has, from which `Question(**parts)` makes it again.

        >>> Question("user-bias", user=5).as_dict()
        {'skill': 'user-bias', 'user': 5}
        """
        return {name: part for name, part in self._asdict().items() if part is not None}
