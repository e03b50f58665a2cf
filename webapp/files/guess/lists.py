"""One rating a line: two columns that each repeat and that together pick out a line, whatever their headings."""

import math
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from webapp.files.cells import quoted
from webapp.files.guess.draft import Content, Draft
from webapp.files.guess.names import folded
from webapp.files.layout import Answer, Role
from webapp.files.words import is_id, kind, look_like

_SAMPLE = 5000  # lines
_MOST_COLUMNS = 8  # of small numbers, and again of anything else
_SETS = {"train", "training", "test", "testing"}
_UNFIT = 10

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
            if (column.filled or column.kind == "rating") and not column.like_times and not _marks_sets(column)
            if column.kind in ("user", "name", "movie", "rating", "id", "")
            if not (column.running and column.kind in ("id", "") and len(draft.contents) > 3)
        ]
        if [column.kind for column in self.usable] == ["user", "rating"]:  # Students rate courses too.
            self.usable += [column for column in draft.undecided() if column.kind == "other" and column.words][:1]
        small = [column for column in self.usable if column.like_ratings and not column.kind]
        rest = [column for column in self.usable if not column.like_ratings and not column.kind]
        surplus = {*small[_MOST_COLUMNS:], *rest[_MOST_COLUMNS:]}
        self.columns = [column for column in self.usable if column not in surplus][: 4 * _MOST_COLUMNS]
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
        free = [(column,) for column in spare if column.kind in ("", "id", "other")]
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
        doubt = _UNFIT * (shared or not picks) + 3.0 * (not movie)
        # Where no movie comes twice, the list may be one person's, and no column can prove that it names users.
        one_each = bool(self.movie) and self.count(movie) == self.lines
        doubt += 0.5 * len(guessed) if one_each else 1.5 * (not user)
        for key in [] if one_each else guessed:
            doubt += (not key.repeats) + key.like_ratings + (not key.words and key.number > rating.number)
            doubt += 0.25 * (not key.words) + 1.5 * (key.filled < 0.8 * len(key.codes))
            doubt += 3 * (key.starred or any(value % 1 for value in key.values))
        doubt += any(1.5 * self.count(key) <= self.lines and self.follows(rating, key) for key in (user, movie))
        if rating.kind == "rating":
            return doubt + (not rating.numeric)
        return doubt + (1 if rating.like_ratings else 2 if rating.numeric else 4) + 2 * (rating.kind == "id")


def _marks_sets(column: Content) -> bool:
    return bool(column.words) and not column.values and column.vocabulary <= _SETS


def is_list(found: Structure) -> bool:
    """Say whether the file is a list. When a grid fits too, ask."""
    draft = found.draft
    if not found.fits or not (found.fits[0].movie or found.fits[0].rating.kind == "rating"):
        return False
    fit = found.fits[0]
    keys = [key[0] for key in (fit.user, fit.movie) if key]
    rated = [column for column in found.usable if column.like_ratings and column.kind in ("", "rating")]
    others = len([column for column in rated if column.number not in fit.roles])  # the other movies, in a grid
    whole = _with_ids(found, fit)
    small = sum(all(each.like_ratings and not each.kind for each in key) for key in (whole.user, whole.movie) if key)
    repeat = len(keys) == 2 and all(key.repeats for key in keys)
    if fit.rating.kind == "rating" and others + small <= bool(found.movie) + small * bool(
        fit.user and fit.rating.values
    ):
        return True
    if found.user and found.movie and (repeat or fit.rating.kind == "rating" or (rated and not others)):
        return True
    first = found.usable[0]
    named = first.distinct > 0.8 * first.filled > 1 and not first.like_ratings and first.kind != "id"
    if len(keys) == 2 and not others and fit.rating.numeric and not (small and named):
        stamped = any(column.like_times for column in draft.contents[2:])
        if (not draft.header and (small < 2 or stamped)) or (not small and any(key.repeats for key in keys)):
            return True
    if not repeat or fit.doubt >= _UNFIT or not (fit.rating.numeric or fit.rating.repeats):
        return False
    # Two movies' ratings can tell a few users apart by chance, but hardly many, nor in runs.
    lines, cells = found.lines, math.prod(found.count((key,)) for key in keys)
    by_chance = lines - cells * (1 - (1 - 1 / cells) ** lines)
    in_runs = lines > 5 and any(np.count_nonzero(np.diff(key.codes)) < key.distinct for key in keys)
    repeats = lines - found.count(fit.user + fit.movie)
    telling = not small or (others < 4 and (by_chance - 3 * repeats > 4 or (in_runs and not named and not repeats)))
    complete = fit.rating.filled == len(draft.body) and not (repeats and small > 1)
    possible = complete and not (named or draft.contents[0].kind == "time") and others < 2 and keys == found.usable[:2]
    if (telling or possible) and (named or (small and (draft.header or others or not telling))):
        offers = draft.offer("It has one rating a line", shape="list"), draft.offer("It is a grid", shape="grid")
        cause = f"The file could be a small grid, or a list with {_told(draft, fit)}."
        draft.ask(cause, *offers[:: -1 if named and others else 1])
    return telling or possible


def _told(draft: Draft, fit: Fit) -> str:
    def side(noun: str, key: Content) -> str:
        return f"{noun} like {quoted(draft.sheet.words[key.codes[0]])} in {draft.column(key)}"

    user = side("users", fit.user[0]) if fit.user else "one user"
    movie = f", {side('movies', fit.movie[0])}" if fit.movie else ""
    return f"{user}{movie} and ratings in {draft.column(fit.rating)}"


def read_list(found: Structure) -> None:
    """Give the columns their roles in the likeliest list, and ask when another is as likely."""
    draft = found.draft
    fits = [_with_ids(found, turned) for fit in found.fits for turned in _ways_round(found, fit)]
    if len(fits) > 1:
        offers = [_offer(found, fit) for fit in fits[:6]]
        draft.ask("More than one choice of columns fits one rating a line.", *offers)
    roles = fits[0].roles if fits else {}
    for column in draft.having("rating") if fits else []:
        if column.number not in roles:
            draft.roles[column.number] = "ignore", "a list has one column of ratings"
    for column in draft.undecided():
        if role := roles.get(column.number, "set" if _marks_sets(column) else None):
            draft.decide(column, role, "it fits")
        why = "it holds dates or times" if column.like_times else "it is not the user, movie or rating"
        draft.decide(column, "ignore", why if column.filled else "it is empty")
    draft.transposed = bool(draft.choices.transpose)
    if fits:
        _drop_totals(draft, fits[0])
        _ask_about_merging(draft, fits[0])


def _ways_round(found: Structure, fit: Fit) -> list[Fit]:
    """The user comes first in a bare list of three. Elsewhere it takes a heading or the names to tell."""
    turned = Fit(fit.doubt, fit.movie, fit.user, fit.rating)
    if not fit.movie and fit.user and fit.user[0].kind == "name":
        return [turned]  # one person's diary
    if found.user or found.movie or not fit.user or found.draft.choices.transpose is not None:
        return [fit]
    clues = look_like(fit.user[0].words), look_like(fit.movie[0].words)
    if any(clues) and clues[0] != clues[1]:
        return [turned if clues[0] == "movie" or clues[1] == "user" else fit]
    plain = not found.draft.header and len(_with_ids(found, fit).roles) == 3
    # A class has more students than movies.
    return [fit] if plain else sorted([fit, turned], key=lambda way: -found.count(way.user))


def _with_ids(found: Structure, fit: Fit) -> Fit:
    """Join each guessed column of names to its column of ids."""

    def joined(key: Key) -> Key:
        if len(key) != 1 or key in (found.user, found.movie) or not key[0].repeats:
            return key
        partners = [
            each for each in found.columns if each.number not in fit.roles and bool(each.words) != bool(key[0].words)
        ]
        alike = [each for each in partners if found.alike(key, (each,))]
        # Two ids may share a name, but two names never share an id.
        return key + tuple(each for each in alike if each.distinct >= key[0].distinct or each.words)[:1]

    return Fit(fit.doubt, joined(fit.user), joined(fit.movie), fit.rating)


def _offer(found: Structure, fit: Fit) -> Answer:
    """Name only the roles that the headings leave open."""
    settled = {column.number for column in found.user + found.movie}
    roles = {number: role for number, role in fit.roles.items() if number not in settled}
    unused = found.draft.having("rating") if fit.user else [each for each in found.usable if each.kind in ("", "id")]
    roles |= {column.number: "ignore" for column in unused if column.number not in fit.roles}
    told = _told(found.draft, fit) if len(roles) > 1 else f"ratings in {found.draft.column(fit.rating)}"
    return found.draft.offer(told[0].upper() + told[1:], columns=roles)


def _drop_totals(draft: Draft, fit: Fit) -> None:
    """A line of totals says so, and has no user or no movie."""
    lacking = np.any([~draft.cells(list(key)).any(axis=1) for key in (fit.user, fit.movie) if key], axis=0)
    labels = {index: next(filter(None, draft.sheet.row(index))) for index in draft.body[lacking][:100].tolist()}
    draft.leave_out([index for index in labels if kind(labels[index]) in ("average", "summary")], "it sums up others")


def _ask_about_merging(draft: Draft, fit: Fit) -> None:
    """Keep two users, or two movies, from becoming one: an id has one name, and a title one year."""
    for key in (fit.user, fit.movie):
        ids, names = ([column for column in key if is_id(column.heading) == wanted] for wanted in (True, False))
        if len(ids) == 1 and names and (clashes := _clashes(draft, ids[0], names[0])):
            draft.ask(
                f"In {draft.column(ids[0])}, {clashes[0]}.",
                draft.offer("Go by the names", columns={ids[0].number: "ignore"}),
                draft.offer("Go by the ids", columns={names[0].number: "ignore"}),
            )
    for year in draft.having("ignore") if len(fit.movie) == 1 and fit.movie[0].words else []:
        if year.number not in draft.choices.columns and year.values and all(1880 < y < 2100 for y in year.values):
            clashes = _clashes(draft, fit.movie[0], year)
            # With a year of birth or of rating, nearly every title has several.
            if 0 < 2 * len(clashes) <= fit.movie[0].distinct:
                draft.ask(
                    f"{clashes[0]} in {draft.column(year)}.",
                    draft.offer("They are two movies", columns={fit.movie[0].number: "movie", year.number: "movie"}),
                    draft.offer("They are one", columns={year.number: "ignore"}),
                )


def _clashes(draft: Draft, key: Content, other: Content) -> list[str]:
    """Describe each value of one column that comes with more than one value of another."""
    keys, others = draft.cells([key, other]).T
    found: dict[int, dict[str, str]] = {}
    for pair in np.unique((keys.astype(np.int64) << 32 | others)[(keys != 0) & (others != 0)]).tolist():
        word = draft.sheet.words[pair & 0xFFFFFFFF]
        found.setdefault(pair >> 32, {}).setdefault(folded(word), word)
    return [
        "{} goes with both {} and {}".format(*map(quoted, [draft.sheet.words[code], *words.values()][:3]))
        for code, words in found.items()
        if len(words) > 1
    ]
