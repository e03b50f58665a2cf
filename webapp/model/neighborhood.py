"""The neighborhood predictor: rank the similar items, choose a cell's neighbors, and combine what they say."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from webapp.model import compiled
from webapp.model.baseline import Baseline
from webapp.model.compiled import loop
from webapp.model.lists import Lists, Places, batches
from webapp.model.method import Method
from webapp.model.ratings import Index, Mask, Ratings, Vector
from webapp.model.similarity import Vectors, centered, shared_sums, similar
from webapp.model.unit import Unit, Watch, unwatched

# Only one block of items has its similarities in memory. It takes about this many steps, within these sizes:
# enough items to be worth a pass over the raters, and few enough for the sort keys.
BLOCK, FEWEST, MOST = 4_000_000, 32, 800
Side = TypeVar("Side")


@loop
def distance(similarity: float) -> int:
    """Return 1 − |similarity| in whole billionths, so that what is equal on paper ties.

    >>> distance(-1.0), distance(0.9999999999999998), distance(0.25)
    (0, 0, 750000000)
    """
    return 10**9 - round(abs(similarity) * 1e9)


@loop
def sort_keys(lists: Lists, positive: bool) -> NDArray[np.int64]:
    """Write each possible neighbor's list, distance and place as one number, of 10, 30 and 23 bits, to sort by."""
    keys, count = np.empty(len(lists.values), np.int64), 0
    for row in range(len(lists.starts) - 1):
        for place in range(lists.starts[row], lists.starts[row + 1]):
            similarity = lists.values[place]
            keys[count] = row << 53 | distance(similarity) << 23 | place
            count += 1 if (similarity if positive else abs(similarity)) > 0 else 0
    return keys[:count]


@loop
def choose(others: Places, rated: Mask, k: int, nearest: bool) -> Places:
    """Walk down a ranked list, and return the places of the neighbors to use: those that the rater rated.

    >>> others, rated = np.array([2, 0, 1]), np.array([True, True, False])
    >>> choose(others, rated, 2, nearest=True).tolist(), choose(others, rated, 2, nearest=False).tolist()
    ([1], [1, 2])
    """
    places, count = np.empty(k, np.uint32), 0
    for place, other in enumerate(others[:k] if nearest else others):
        places[count] = place
        count += int(rated[other])  # If not, the next place is written over this one.
        if count == k:
            break
    return places[:count]


@loop
def predict_cells(
    raters: Index, rows: Index, start: Vector, ranked: Lists, said: Lists, rule: tuple[int, int, bool, bool, float]
) -> Vector:
    """Predict cells, each given as a rater and a row of the ranked lists. With no usable neighbor, it keeps its start.

    combine=errors:   start + Σ similarity × error ÷ (Σ |similarity| + damping)
    combine=ratings:  Σ similarity × rating ÷ Σ |similarity|
    """
    width, k, nearest, of_errors, damping = rule
    predictions, rated, opinions = start.copy(), np.zeros(width, np.bool_), np.zeros(width)
    for cell, rater in enumerate(raters):
        if cell == 0 or rater != raters[cell - 1]:
            rated[:] = False
            for own in range(said.starts[rater], said.starts[rater + 1]):
                rated[said.members[own]], opinions[said.members[own]] = True, said.values[own]
        first, last = ranked.starts[rows[cell]], ranked.starts[rows[cell] + 1]
        others, similarities = ranked.members[first:last], ranked.values[first:last]
        total = weight = 0.0
        for place in choose(others, rated, k, nearest):
            total += similarities[place] * opinions[others[place]]
            weight += abs(similarities[place])
        if weight > 0:
            predictions[cell] = start[cell] + total / (weight + damping) if of_errors else total / weight
    return predictions


class Neighborhood(Unit):
    """Works out the similarities of just the items that it is asked about, and keeps none."""

    options = (
        *Baseline.options,
        *("between", "center", "norm", "min_shared", "shrinkage", "rank", "pool", "k", "combine", "damping"),
    )

    def __init__(self, training: Ratings, baseline: Baseline, method: Method) -> None:
        self._baseline, self._method, self._steps = baseline, method, self.steps(training, method)
        raters, items = self.turn(training.users, training.movies)
        self.height, self.width = self.turn(*training.shape)
        self.k = min(method.k, self.width)
        errors = training.values - baseline.start(training.users, training.movies)
        values = centered(training, errors, method.center)
        self.said = Lists.of(raters, self.height, items, errors if method.combine == "errors" else training.values)
        self.vectors = Vectors(
            by_item=Lists.of(items, self.width, raters, values),
            by_rater=Lists.of(raters, self.height, items, values),
            squares=np.bincount(items, values**2, self.width).astype(np.float64),
            pearson=method.center == "shared-mean",
            whole_lengths=method.whole_lengths,
            min_shared=method.min_shared,
            shrinkage=method.shrinkage,
        )

    @staticmethod
    def steps(training: Ratings, method: Method) -> float:
        """Every two ratings by one rater meet, and every two items are looked at."""
        turned = method.between == "users"
        counts = np.bincount(training.movies if turned else training.users).astype(np.float64)
        return 2 * float((counts**2).sum()) + 10 * training.shape[not turned] ** 2

    def turn(self, users: Side, movies: Side) -> tuple[Side, Side]:
        """Turn users and movies into raters and items, or back."""
        return (movies, users) if self._method.between == "users" else (users, movies)

    def shared(self, item: int) -> Index:
        """Return how many raters one item shares with each."""
        return compiled.run(self._steps, shared_sums, int(item), self.vectors)[:, 0].astype(np.intp)

    def similar(self, items: Index) -> Lists:
        return compiled.run(self._steps, similar, items, self.vectors)

    def ranked(self, lists: Lists) -> Lists:
        """Keep the possible neighbors in each list of similar items, nearest first. A tie goes to the earlier item."""
        keys = compiled.run(self._steps, sort_keys, lists, self._method.rank == "positive")
        keys.sort()
        starts = keys.searchsorted(np.arange(len(lists.starts), dtype=np.int64) << 53)
        places = (keys & 2**23 - 1).astype(np.intp, copy=False)
        return Lists(starts.astype(np.uint32), lists.members.take(places), lists.values.take(places))

    def chosen(self, rater: int, others: Index) -> tuple[Places, Mask]:
        """Return the places in a ranked list that one rater's prediction uses, and which items they rated."""
        rated, nearest = np.zeros(self.width, np.bool_), self._method.pool == "nearest"
        rated[self.said.at(rater)[0]] = True
        return compiled.run(self._steps, choose, others.astype(np.uint32), rated, self.k, nearest), rated

    def predict(self, users: Index, movies: Index, watch: Watch = unwatched) -> Vector:
        method, (raters, items) = self._method, self.turn(users, movies)
        rule = self.width, self.k, method.pool == "nearest", method.combine == "errors", method.damping
        predictions, steps = self._baseline.start(users, movies), self._steps + 10 * len(items)

        def fill(block: tuple[Index, Index, Index]) -> None:
            some, cells, rows = block
            ranked, start = self.ranked(self.similar(some)), predictions[cells]
            predictions[cells] = compiled.run(steps, predict_cells, raters[cells], rows, start, ranked, self.said, rule)

        blocks = batches(items, raters, min(max(int(BLOCK * self.width / self._steps), FEWEST), MOST))
        for done, _ in enumerate(compiled.each(fill, blocks), 1):
            watch(done / len(blocks))
        return predictions
