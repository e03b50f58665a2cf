"""Finding users and movies by name."""

import unicodedata
from functools import lru_cache

import numpy as np

from webapp.page.scene import Scene
from webapp.store.document import Axis

FOUND = 8


def search(scene: Scene, axis: Axis, text: str) -> list[tuple[int, int]]:
    """Return a cell for each name that has all the words, with the closest names first."""
    words, names, ratings = (_plain(text).split(), _plain_names(scene.document.names(axis)), scene.table.ratings)
    if not (words and all(ratings.shape)):
        return []
    found = [line for line in scene.order(axis).lines.tolist() if all(word in names[line] for word in words)]
    found.sort(key=lambda line: names[line] != " ".join(words))
    own, others = (ratings.users, ratings.movies) if axis == "user" else (ratings.movies, ratings.users)
    across = scene.order("movie" if axis == "user" else "user")

    def first_rated(line: int) -> tuple[int, int]:
        places = across.places[others[own == line]]
        other = int(across.lines[np.min(places) if len(places) else 0])
        return (line, other) if axis == "user" else (other, line)

    return [first_rated(line) for line in found[:FOUND]]


@lru_cache(maxsize=4)
def _plain_names(names: tuple[str, ...]) -> list[str]:
    return [_plain(name) for name in names]


def _plain(text: str) -> str:
    """Drop case and accents."""
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )
