"""Finding users, movies and cells by name."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

import numpy as np

from webapp.page.scene import Scene
from webapp.store.document import Axis

FOUND = 8
_MOST_WORDS = 12
# How closely a name matches, from the closest.
_EXACT, _TITLE, _WORDS, _STARTS, _WITHIN = range(5)


@dataclass(frozen=True)
class Found:
    heading: str
    closeness: float
    links: list[tuple[int, int, str]]  # a row, a column and what to call them
    count: int  # of all the matches


def search(scene: Scene, text: str) -> list[Found]:
    """Return the movies, the users and the cells that some text names, with the closest first."""
    words = _words(text)[:_MOST_WORDS]
    if not (words and all(scene.table.ratings.shape)):
        return []
    groups = [_lines(scene, "movie", words), _lines(scene, "user", words), _cells(scene, words)]
    return sorted((group for group in groups if group.count), key=lambda group: group.closeness)


def _lines(scene: Scene, axis: Axis, words: list[str]) -> Found:
    """Lead to each line's first rated cell."""
    ratings, (closeness, lines) = scene.table.ratings, _matches(scene, axis, words)
    own, others = (ratings.users, ratings.movies) if axis == "user" else (ratings.movies, ratings.users)
    across, links = scene.order("movie" if axis == "user" else "user"), []
    for line in lines[:FOUND]:
        places = across.places[others[own == line]]
        other = int(across.lines[np.min(places) if len(places) else 0])
        row, column = (line, other) if axis == "user" else (other, line)
        links.append((row, column, scene.document.names(axis)[line]))
    return Found(f"{axis.capitalize()}s", closeness, links, len(lines))


def _cells(scene: Scene, words: list[str]) -> Found:
    """Take the words as a user and a title, in either order, split where they match best."""
    best, table = Found("Cells", _WITHIN, [], 0), scene.table
    for cut in range(1, len(words)):
        for user, movie in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
            of_user, rows = _matches(scene, "user", user)
            of_movie, columns = _matches(scene, "movie", movie) if rows else (np.inf, [])
            # A whole name that matches as well as its two halves do comes first.
            if (closeness := max(of_user, of_movie) + 0.5 + min(of_user, of_movie) / 10) < best.closeness:
                cells = islice(product(rows, columns), FOUND)
                links = [(row, column, f"{table.users[row]}, {table.movies[column]}") for row, column in cells]
                best = Found("Cells", closeness, links, len(rows) * len(columns))
    return best


def _matches(scene: Scene, axis: Axis, words: list[str]) -> tuple[float, list[int]]:
    """Return how close the closest name is, and the lines that have all the words, in order of closeness."""
    names = _plain_names(scene.document.names(axis))
    lines = scene.order(axis).lines.tolist()
    ranks: dict[int, int] = {}
    # The page calls the user named 42 “User 42”.
    for wanted in [words[1:]] * (words[0] == axis and len(words) > 1) + [words]:
        for line in lines:
            name, title = names[line]
            if wanted[0] in name and (rank := _closeness(name, title, wanted)) is not None:
                ranks[line] = min(rank, ranks.get(line, rank))
    return min(ranks.values(), default=np.inf), sorted(ranks, key=ranks.__getitem__)


def _closeness(name: str, title: list[str], words: list[str]) -> int | None:
    if not all(word in name for word in words):
        return None
    if name.split() == words:
        return _EXACT
    if title == _without_article(words):
        return _TITLE
    if all(f" {word} " in name for word in words):
        return _WORDS
    return _STARTS if all(f" {word}" in name for word in words) else _WITHIN


@lru_cache(maxsize=4)
def _plain_names(names: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Return each name's words between spaces, and those of its bare title: “matrix” for “Matrix, The (1999)”."""
    titles = (re.sub(r"(, (The|An?))? ?[(\[].*", "", name) for name in names)
    return [
        (f" {' '.join(_words(name))} ", _without_article(_words(title)))
        for name, title in zip(names, titles, strict=True)
    ]


def _without_article(words: list[str]) -> list[str]:
    return words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words


def _words(text: str) -> list[str]:
    """Drop case, accents and the punctuation between words."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    plain = plain if plain.isascii() else "".join(letter for letter in plain if not unicodedata.combining(letter))
    return re.findall(r"[^\s,:;.()\[\]/-]+", re.sub("['’]", "", plain)) or plain.split()
