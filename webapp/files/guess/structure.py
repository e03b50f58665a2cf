"""The lists that a file could be: two columns that each repeat, and that together pick out a line."""

from dataclasses import dataclass
from itertools import combinations, product

from webapp.files.guess.draft import Content, Draft
from webapp.files.layout import Role

_SAMPLE = 5000  # lines
_MOST_COLUMNS = 14
_SETS = {"train", "training", "test", "testing"}
UNFIT = 10

Key = tuple[Content, ...]  # the columns that name a line's user, or its movie


@dataclass(frozen=True)
class Fit:
    """One way to read the file as a list."""

    doubt: float
    user: Key
    movie: Key
    rating: Content

    @property
    def roles(self) -> dict[int, Role]:
        parts: dict[Role, Key] = {"name": self.user, "movie": self.movie, "rating": (self.rating,)}
        return {column.number: role for role, columns in parts.items() for column in columns}


class Structure:
    """How the columns of a file bear on one another, and the lists that they could make."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.lines = draft, min(len(draft.body), _SAMPLE)
        self._counts: dict[Key, int] = {}
        self.usable = [
            column
            for column in draft.undecided()
            if (column.filled or column.kind == "rating") and not column.like_times and not marks_sets(column)
            if column.kind in ("user", "name", "movie", "rating", "id", "")
            if not (column.running and column.kind in ("id", "") and len(draft.contents) > 3)
        ]
        # Trying every pair of a wide grid's movies would take long, and a list has few columns of small numbers.
        tried = sorted(self.usable, key=lambda column: (not column.kind, column.like_ratings))[:_MOST_COLUMNS]
        self.columns = sorted(tried, key=lambda column: column.number)
        self.user, self.movie = self._headed_keys()
        self.fits = self._likeliest() if self.lines else []

    def count(self, key: Key) -> int:
        """Return how many different lines some columns tell apart."""
        if key not in self._counts:
            cells = (column.codes[:_SAMPLE].tolist() for column in key)
            self._counts[key] = len(set(zip(*cells, strict=True))) or 1
        return self._counts[key]

    def follows(self, column: Content, key: Key) -> bool:
        """Say whether a column only describes a key, as a year does a movie."""
        return bool(key) and self.count((*key, column)) == self.count(key)

    def alike(self, one: Key, other: Key) -> bool:
        """Say whether two keys stand for the same things, as ids and names do even when two share a name."""
        fewer, more = sorted((self.count(one), self.count(other)))
        return self.count(one + other) == more <= 1.34 * fewer

    def with_ids(self, fit: Fit) -> Fit:
        """Join each guessed column of names to its column of ids."""

        def joined(key: Key) -> Key:
            if len(key) != 1 or key in (self.user, self.movie) or not key[0].repeats:
                return key
            partners = [
                each for each in self.columns if each.number not in fit.roles and bool(each.words) != bool(key[0].words)
            ]
            alike = [each for each in partners if self.alike(key, (each,))]
            # Two ids may share a name, but two names never share an id.
            return key + tuple(each for each in alike if each.distinct >= key[0].distinct or each.words)[:1]

        return Fit(fit.doubt, joined(fit.user), joined(fit.movie), fit.rating)

    def _headed_keys(self) -> tuple[Key, Key]:
        def headed(*kinds: str) -> Key:
            return tuple(column for column in self.usable if column.kind in kinds)

        user, movie, names = headed("user"), headed("movie"), headed("name")
        # A bare “Name” is the user's, unless it goes with the movie, or the user is named and the movie is not.
        if names and user and not self.follows(names[0], user) and any(column.distinct > 1 for column in user):
            of_movie = self.follows(names[0], movie) or (not movie and len(self.usable) < 4)
            user, movie = (user, movie + names) if of_movie else (user + names, movie)
        else:
            user += names
        # A column with one value throughout names nobody, as when every email is “anonymous”.
        if max((column.distinct for column in user), default=0) > 2 or len(user) > 1 == user[0].distinct:
            user = tuple(column for column in user if column.distinct > 1) or user
        return tuple(self.draft.having("name")) or user, tuple(self.draft.having("movie")) or movie

    def _likeliest(self) -> list[Fit]:
        spare = [column for column in self.columns if column not in self.user + self.movie]
        free = [(column,) for column in spare if column.kind in ("", "id")]
        if self.user or self.movie:
            pairs = [*product([self.user] if self.user else [*free, ()], [self.movie] if self.movie else [*free, ()])]
        else:
            pairs = [*combinations(free, 2)] or [((), key) for key in free]
        fits = [
            Fit(self._doubt(user, movie, rating), user, movie, rating)
            for (user, movie), rating in product(pairs, self.draft.having("rating") or spare)
            if user != movie and rating not in user + movie and rating.kind not in ("user", "name", "movie")
        ]
        least = min((fit.doubt for fit in fits), default=0)
        best: list[Fit] = []
        for fit in sorted(fits, key=lambda fit: (fit.doubt, -self.count(fit.user + fit.movie))):
            same = (each for each in best if each.rating is fit.rating and len(each.user) == len(fit.user))
            if fit.doubt < least + 1 and not any(self._same_keys(each, fit) for each in same):
                best.append(fit)
        return best

    def _same_keys(self, one: Fit, other: Fit) -> bool:
        ways = (other.user, other.movie), (other.movie, other.user)
        return any(self.alike(one.user, user) and self.alike(one.movie, movie) for user, movie in ways)

    def _doubt(self, user: Key, movie: Key, rating: Content) -> float:
        """Count what speaks against a reading."""
        guessed = [key[0] for key in (user, movie) if key and key not in (self.user, self.movie)]
        picks = self.count(user + movie) >= 0.8 * self.lines
        shared = bool(user and movie) and len(user[0].vocabulary & movie[0].vocabulary) > len(user[0].words) / 3
        doubt = UNFIT * (shared or not picks) + 3.0 * (not movie)
        # Where no movie comes twice, the list may be one person's, and no column can prove that it names users.
        one_each = bool(self.movie) and self.count(movie) == self.lines
        doubt += 0.5 * len(guessed) if one_each else 1.5 * (not user)
        for key in [] if one_each else guessed:
            doubt += (not key.repeats) + key.unique + key.like_ratings + (not key.words and key.number > rating.number)
            doubt += 0.25 * (not key.words) + 1.5 * (key.filled < 0.8 * len(key.codes))
            doubt += 3 * (key.starred or any(value % 1 for value in key.values))
        doubt += any(1.5 * self.count(key) <= self.lines and self.follows(rating, key) for key in (user, movie))
        if rating.kind == "rating":
            return doubt + (not rating.numeric)
        return doubt + (1 if rating.like_ratings else 2 if rating.numeric else 4) + 2 * (rating.kind == "id")


def marks_sets(column: Content) -> bool:
    return bool(column.words) and not column.values and column.vocabulary <= _SETS
