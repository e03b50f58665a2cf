"""The lecture's method as a student might program it, with a switch for each bug. It shares no code with ours."""

import numpy as np

# Each bug, the stage at which it first shows, and the name that it should be given. None is a bug that has no name.
BUGS = {
    "trains on everything": ("mean", "test-included"),
    "mean of all cells": ("mean", "blanks-counted"),
    "mean of the rows' means": ("mean", None),
    "averages include the test": ("user_bias", "test-included"),
    "bias is the average": ("user_bias", "average-only"),
    "mean minus average": ("user_bias", "wrong-sign"),
    "averages over blanks": ("user_bias", "blanks-counted"),
    "bias from the median": ("user_bias", None),
    "movie bias after user bias": ("movie_bias", "users-first"),
    "no clip anywhere": ("baseline", "unclipped"),
    "user bias only": ("baseline", "one-bias"),
    "movie bias only": ("baseline", "one-bias"),
    "biases averaged": ("baseline", None),
    "errors before the clip": ("similarity", "unclipped"),
    "cosine of ratings": ("similarity", "raw-ratings"),
    "blank errors are zero": ("similarity", "whole-lengths"),
    "lengths without roots": ("similarity", "no-root"),
    "dot product": ("similarity", "not-divided"),
    "lengths added": ("similarity", None),
    "argmax without abs": ("neighborhood", "positive-only"),
    "always adds": ("neighborhood", "wrong-sign"),
    "prediction minus rating": ("neighborhood", "reversed-error"),
    "returns the baseline": ("neighborhood", "baseline-only"),
    "weights by similarity": ("neighborhood", "times-similarity"),
    "skips unrated neighbors": ("neighborhood", "next-neighbor"),
    "keeps the diagonal": ("neighborhood", "own-neighbor"),
    "no last clip": ("neighborhood", "unclipped"),
    "farthest neighbor": ("neighborhood", None),
    "copies the neighbor's rating": ("neighborhood", None),
    "mean square": ("rmse", "no-root"),
    "mean size": ("rmse", "absolute"),
    "root over n": ("rmse", "root-then-divide"),
    "root of the sum": ("rmse", "not-divided"),
    "scores training": ("rmse", "training-cells"),
    "scores everything": ("rmse", "all-cells"),
    "divides by n - 1": ("rmse", None),
}


def solve(ratings, test, *bugs, decimals=15):
    """Return every stage's result. `decimals` rounds each step, as working by hand does."""

    def has(bug):
        assert bug in BUGS
        return bug in bugs

    def step(values):
        return np.round(values + 1e-12 * np.sign(values), decimals)

    rated = ~np.isnan(ratings)
    train = rated if has("trains on everything") else rated & ~test
    known = np.where(train, ratings, np.nan)
    mean = np.nansum(known) / (known.size if has("mean of all cells") else train.sum())
    mean = step(np.nanmean(known, axis=1).mean() if has("mean of the rows' means") else mean)

    def bias(axis, less=0):
        values = (ratings if has("averages include the test") else known) - less
        average = (np.nanmedian if has("bias from the median") else np.nanmean)(values, axis=axis)
        if has("averages over blanks"):
            average = np.nan_to_num(values).mean(axis=axis)
        return step(
            average if has("bias is the average") else (average - mean) * (-1 if has("mean minus average") else 1)
        )

    user_bias = bias(1)
    movie_bias = bias(0, user_bias[:, None] if has("movie bias after user bias") else 0)
    both = user_bias[:, None] * (not has("movie bias only")) + movie_bias * (not has("user bias only"))
    raw = mean + both / (2 if has("biases averaged") else 1)
    baseline = raw if has("no clip anywhere") else raw.clip(1, 5)
    start = raw if has("errors before the clip") else baseline
    errors = np.round(known - start, 12)

    movies = ratings.shape[1]
    vectors, similarity = known if has("cosine of ratings") else errors, np.zeros((movies, movies))
    for i in range(movies):
        for j in range(movies):
            rows = np.ones(len(ratings), bool) if has("blank errors are zero") else train[:, i] & train[:, j]
            a, b = np.nan_to_num(vectors[rows, i]), np.nan_to_num(vectors[rows, j])
            lengths = np.array([step(a * a).sum(), step(b * b).sum()])
            lengths = lengths if has("lengths without roots") else step(np.sqrt(lengths))
            below = 1 if has("dot product") else lengths.sum() if has("lengths added") else lengths.prod()
            similarity[i, j] = step(step(a * b).sum() / below) if lengths.all() else 0

    predictions, nearest = start.copy(), []
    for j in range(movies):
        rank = similarity[j] if has("argmax without abs") else np.abs(similarity[j])
        others = [i for i in range(movies) if i != j and similarity[j, i]]
        others.sort(key=lambda i: round(rank[i], 9) * (1 if has("farthest neighbor") else -1))
        others = [j] if has("keeps the diagonal") else others
        nearest.append(others[0] if others else np.nan)
        for u in range(len(ratings)):
            usable = [i for i in (others if has("skips unrated neighbors") else others[:1]) if train[u, i]]
            if usable and not has("returns the baseline"):
                i = usable[0]
                weight = similarity[j, i] if has("weights by similarity") else np.sign(similarity[j, i])
                weight = 1 if has("always adds") else -weight if has("prediction minus rating") else weight
                moved = start[u, j] + weight * errors[u, i]
                predictions[u, j] = known[u, i] if has("copies the neighbor's rating") else moved
    predictions = step(predictions if has("no last clip") or has("no clip anywhere") else predictions.clip(1, 5))

    def score(predicted):
        cells = rated if has("scores everything") else rated & ~test if has("scores training") else test
        misses, count = (ratings - predicted)[cells], cells.sum()
        total = step(misses**2).sum()
        if has("mean size"):
            return np.abs(misses).mean()
        if has("root over n") or has("root of the sum"):
            return np.sqrt(total) / (count if has("root over n") else 1)
        return total / count if has("mean square") else np.sqrt(total / (count - has("divides by n - 1")))

    stages = {
        "mean": mean,
        "user_bias": user_bias,
        "movie_bias": movie_bias,
        "baseline": baseline,
        "similarity": similarity,
        "neighborhood": predictions,
        "rmse": score(predictions),
    }
    return stages, {"error": errors, "neighbor": nearest, "mean's rmse": score(mean)}
