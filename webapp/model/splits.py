"""Choosing the test cells at random."""

from dataclasses import replace

import numpy as np

from webapp.model.errors import InputError
from webapp.model.lists import group_order
from webapp.model.ratings import Index, Mask, Ratings

MAX_SEED = 2**32 - 1


def hold_out_percent(ratings: Ratings, percent: float, seed: int) -> Ratings:
    """Make that share of the ratings the test set, and at least one when there are two.

    One rating of each user and each movie is set aside, and those are taken last.

    >>> ratings = Ratings.of((2, 2), [0, 0, 1, 1], [0, 1, 0, 1], [5, 4, 3, 2], [False] * 4)
    >>> int(hold_out_percent(ratings, 50, seed=1).test.sum())
    2
    """
    if not 0 < percent < 100:
        raise InputError(f"The share to hold out is a percentage above 0 and below 100, not {percent:g}.")
    order = _shuffled(ratings, seed)
    wanted = max(min(max(int(len(ratings) * percent / 100 + 0.5), 1), len(ratings) - 1), 0)
    # The last in the order would stay training ratings anyway, so those are the ones to protect.
    needed = _cover(ratings, order[::-1])[order]
    test = np.zeros(len(ratings), np.bool_)
    test[np.concatenate([order[~needed], order[needed]])[:wanted]] = True
    return replace(ratings, test=test)


def hold_out_one_per_user(ratings: Ratings, seed: int) -> Ratings:
    """Make one rating of each user a test rating, unless it is the only one that the user has.

    A movie's last training rating is taken only from a user who has no other kind.
    """
    order = _shuffled(ratings, seed)
    order = order[group_order(ratings.users[order], ratings.shape[0])]
    left = np.bincount(ratings.movies, minlength=ratings.shape[1])
    test = np.zeros(len(ratings), np.bool_)
    own = np.split(order, np.bincount(ratings.users).cumsum()[:-1])
    # Those with the least choice go first.
    for entries in sorted((entries for entries in own if len(entries) > 1), key=len):
        entry = entries[(left[ratings.movies[entries]] > 1).argmax()]
        test[entry] = True
        left[ratings.movies[entry]] -= 1
    return replace(ratings, test=test)


def _cover(ratings: Ratings, order: Index) -> Mask:
    """Mark each user's first rating in the order, and then the first of each movie that has none marked."""
    marked = np.zeros(len(ratings), np.bool_)
    for groups, size in zip((ratings.users, ratings.movies), ratings.shape, strict=True):
        first = np.full(size, len(order))
        np.minimum.at(first, groups[order], np.arange(len(order)))
        first[groups[marked]] = len(order)
        marked[order[first[first < len(order)]]] = True
    return marked


def _shuffled(ratings: Ratings, seed: int) -> Index:
    if not (isinstance(seed, int | np.integer) and 0 <= seed <= MAX_SEED):
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED:,}, not {seed}.")
    # NumPy keeps a bit generator's raw stream the same in every version, but not its shuffles.
    bits = len(ratings).bit_length()
    keys = np.random.PCG64(seed).random_raw(len(ratings)) << bits | np.arange(len(ratings), dtype=np.uint64)
    return (np.sort(keys) & (1 << bits) - 1).astype(np.intp)
