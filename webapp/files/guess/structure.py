"""The lists that a file could be: two columns that each repeat, and that together pick out a line."""

from itertools import combinations, product
from typing import NamedTuple

from webapp.files.cells import quoted
from webapp.files.guess.content import Content
from webapp.files.guess.draft import Draft
from webapp.files.layout import Role
from webapp.files.notes import listed

_SAMPLE = 5000  # lines
_MOST_COLUMNS, _MOST_SMALL = 20, 6  # to try as keys and ratings
_SETS = {"train", "training", "test", "testing"}

Key = tuple[Content, ...]  # the columns that name a line's user, or its movie


class Fit(NamedTuple):
    """One way to read the file as a list."""

    user: Key
    movie: Key
    rating: Content

    @property
    def keys(self) -> list[Content]:
        return [key[0] for key in (self.user, self.movie) if key]

    @property
    def roles(self) -> dict[int, Role]:
        parts: dict[Role, Key] = {"name": self.user, "movie": self.movie, "rating": (self.rating,)}
        return {column.number: role for role, columns in parts.items() for column in columns}


class Structure:
    """How the columns of a file bear on one another. `fits` are the lists with the least against them."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.lines = draft, min(len(draft.body), _SAMPLE)
        self._counts: dict[Key, int] = {}
        self.columns = [
            column
            for column in draft.having(None)
            if column.kind in ("user", "name", "movie", "rating", "id", "") and not marks_sets(column)
            if column.holds not in ("nothing", "times") or column.kind == "rating"
            if not (column.running and column.kind in ("id", "") and len(draft.contents) > 3)
        ]
        self.user, self.movie = self._headed_keys()
        doubts = {fit: self._doubt(fit) for fit in self._every_fit() if self.lines}
        least = min(doubts.values(), default=0)
        self.fits = [fit for fit in doubts if doubts[fit] == least]
        self.fits.sort(key=lambda fit: (-self.pairs(fit), bool(fit.user)))

    def count(self, key: Key) -> int:
        """Return how many different lines some columns tell apart."""
        if key not in self._counts:
            self._counts[key] = len(set(zip(*(column.codes[:_SAMPLE].tolist() for column in key), strict=True))) or 1
        return self._counts[key]

    def pairs(self, fit: Fit) -> int:
        return self.count(fit.user + fit.movie)

    def follows(self, column: Content, key: Key) -> bool:
        """Say whether a column only describes a key, as a year does a movie."""
        return bool(key) and self.count((*key, column)) == self.count(key)

    def picks_out_lines(self, fit: Fit) -> bool:
        return self.pairs(fit) >= 0.8 * self.lines

    def told(self, fit: Fit) -> str:
        sides = [(noun, key[0]) for noun, key in (("users", fit.user), ("movies", fit.movie)) if key]
        parts = [f"{noun} like {quoted(self.draft.sheet.words[key.codes[0]])} in {key}" for noun, key in sides]
        return listed([*["one user"] * (not fit.user), *parts, f"ratings in {fit.rating}"])

    def _headed_keys(self) -> tuple[Key, Key]:
        user, movie, names = (tuple(c for c in self.columns if c.kind == kind) for kind in ("user", "movie", "name"))
        if any(column.varies for column in user + names):  # Every email may be “anonymous”.
            user, names = (tuple(column for column in key if column.varies) for key in (user, names))
        # A bare “Name” is the user's, unless it goes with the movie instead.
        if names and user and not self.follows(names[0], user) and (not movie or self.follows(names[0], movie)):
            names, movie = (), movie + names
        return tuple(self.draft.having("name")) or user + names, tuple(self.draft.having("movie")) or movie

    def _every_fit(self) -> list[Fit]:
        # Trying every pair of a wide grid's movies would take long, and a list has few columns of small numbers.
        spare = [column for column in self.columns if column.kind in ("rating", "id", "")]
        crowd = {*[column for column in spare if column.holds == "ratings" and not column.kind][_MOST_SMALL:]}
        spare = sorted((each for each in spare if each not in crowd), key=lambda each: not each.kind)[:_MOST_COLUMNS]
        keys: list[Key] = []
        for column in sorted(spare, key=lambda column: not column.words):  # An id adds nothing to its name.
            named = any(key[0].words and key[0].repeats and self._alike(column, key[0]) for key in keys)
            if not named and column.kind != "rating":
                keys.append((column,))
        keys.sort(key=lambda key: key[0].number)
        pairs = [*product([self.user] if self.user else [*keys, ()], [self.movie] if self.movie else [*keys, ()])]
        if not self.user and not self.movie:
            pairs = [*combinations(keys, 2)] or [((), key) for key in keys]
        fits = [Fit(*pair, rating) for pair, rating in product(pairs, self.draft.having("rating") or spare)]
        return [fit for fit in fits if fit.user != fit.movie and fit.rating not in fit.user + fit.movie]

    def _alike(self, one: Content, other: Content) -> bool:
        return self.follows(one, (other,)) and self.follows(other, (one,))

    def _doubt(self, fit: Fit) -> tuple[bool, int]:
        """Say whether the keys fail to pick out the lines, and count what else speaks against a reading."""
        rating, guessed = fit.rating, [key[0] for key in fit[:2] if key not in ((), self.user, self.movie)]
        # Where no movie comes twice, the list may be one person's, and no column can prove that it names users.
        one_each = bool(self.movie) and self.count(self.movie) == self.lines
        doubt = 2 * (not fit.movie) + 2 * (not fit.user and not one_each) + (self.pairs(fit) < self.lines)
        for key in [] if one_each else guessed:
            doubt += (not key.repeats or not key.varies) + key.unique
            doubt += (key.blanks > 0.2 * len(key.codes)) + (key.holds == "ratings")
            doubt += 0 if key.words else (key.number > rating.number) + (not key.whole)
        doubt += any(1.5 * self.count(key) <= self.lines and self.follows(rating, key) for key in fit[:2])
        if rating.kind == "rating":
            doubt += not rating.values
        else:
            doubt += 1 + (rating.kind == "id") + (rating.holds != "ratings") + 2 * (rating.holds == "text")
        return not self.picks_out_lines(fit), doubt


def marks_sets(column: Content) -> bool:
    return column.holds == "text" and column.vocabulary <= _SETS
