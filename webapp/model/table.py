"""A table: ratings with their names, scale and method."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from webapp.model.method import Method
from webapp.model.ratings import Ratings
from webapp.model.scale import Scale


@dataclass(frozen=True, eq=False)
class Table:
    """Users in rows and movies in columns. Names need not be unique."""

    name: str
    users: tuple[str, ...]
    movies: tuple[str, ...]
    ratings: Ratings
    scale: Scale = field(default_factory=Scale)
    method: Method = field(default_factory=Method)
    # Short labels that someone chose, by row and by column. The others are made from the names.
    user_labels: Mapping[int, str] = field(default_factory=dict)
    movie_labels: Mapping[int, str] = field(default_factory=dict)
