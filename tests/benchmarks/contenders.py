"""Time one engine on one table, in a process of its own, and print a line of JSON for each setting.

    python -m tests.benchmarks.contenders NAME WARM_UP.npz TABLE.npz [SETTING ...]

Each engine gets the table in its own structure, untimed. The timed work is the same for all: fit, predict every
training and test cell, and take both RMSEs. The imports are inside the functions because each peer is optional,
and LensKit runs under another Python.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

NEIGHBORS = 40
SECONDS = 0.7
# The timed work, which returns a way to get its test RMSE.
Work = Callable[[], Callable[[], float]]


def _ours(table: dict) -> tuple:
    from webapp.model import compiled
    from webapp.model.ratings import Ratings
    from webapp.model.scale import Scale

    compiled.WORTH_WAITING = 0  # as in a server that has been running for a few seconds
    arrays = tuple(table["shape"].tolist()), table["users"], table["movies"], table["values"], table["test"]
    # New ratings each time, because they remember their training part.
    return lambda: Ratings(*arrays), Scale(*table["scale"].tolist())


def ours(table: dict, preset: str) -> Work:
    from webapp.model.evaluation import evaluate
    from webapp.model.method import PRESETS

    ratings, scale = _ours(table)

    def work() -> Callable[[], float]:
        scores = evaluate(ratings(), scale, PRESETS[preset]).rmse
        return lambda: scores["neighborhood"]["test"]

    return work


def our_factors(table: dict) -> Work:
    """Only the fit is timed, here and in Surprise's SVD, and the score is taken afterwards."""
    from webapp.model.factor_working import factors_of
    from webapp.model.fit import Fit
    from webapp.model.method import PRESETS
    from webapp.model.scores import rmse

    ratings, scale = _ours(table)
    training, test = ratings().training, ratings().where(table["test"])

    def work() -> Callable[[], float]:
        fit = Fit(training, scale, PRESETS["surprise"].with_options({"factors": 50, "factor_target": "ratings"}))
        factors_of(fit).learned()
        return lambda: rmse(test.values - fit.predict("factors", test.users, test.movies))

    return work


def _surprises(table: dict) -> tuple:
    from surprise import Dataset, Reader

    train, test = (
        list(zip(*(table[name][part].tolist() for name in ("users", "movies", "values")), strict=True))
        for part in (~table["test"], table["test"])
    )
    dataset = Dataset(Reader(rating_scale=tuple(table["scale"].tolist())))
    return dataset.construct_trainset([(*rating, None) for rating in train]), train, test


def surprise(table: dict) -> Work:
    from surprise import KNNBaseline, accuracy

    trainset, train, test = _surprises(table)

    def work() -> Callable[[], float]:
        options = {"name": "pearson_baseline", "user_based": False}
        model = KNNBaseline(k=NEIGHBORS, sim_options=options, verbose=False).fit(trainset)
        scores = [accuracy.rmse(model.test(part), verbose=False) for part in (train, test)]
        return lambda: scores[1]

    return work


def svd(table: dict) -> Work:
    from surprise import SVD, accuracy

    trainset, _, test = _surprises(table)

    def work() -> Callable[[], float]:
        model = SVD(n_factors=50, n_epochs=40, biased=False, lr_all=0.02, reg_all=0.12, random_state=0).fit(trainset)
        return lambda: accuracy.rmse(model.test(test), verbose=False)

    return work


def lenskit(table: dict) -> Work:
    import os
    import warnings
    from concurrent.futures import ThreadPoolExecutor

    import pandas as pd
    from lenskit.basic import BiasScorer
    from lenskit.data import ItemList, RecQuery, from_interactions_df
    from lenskit.knn import ItemKNNScorer

    # Its bias model divides 0 by 0 for a user with no training rating, and warns of it.
    warnings.filterwarnings("ignore", category=RuntimeWarning, module="lenskit")
    users, movies, values, test = (table[name] for name in ("users", "movies", "values", "test"))
    dataset = from_interactions_df(pd.DataFrame({"user_id": users, "item_id": movies, "rating": values})[~test])
    questions = []
    for own in np.split(np.arange(len(users)), np.flatnonzero(np.diff(users)) + 1):
        known = own[~test[own]]
        history = ItemList(item_ids=movies[known], rating=values[known], vocabulary=dataset.items)
        questions.append((RecQuery(user_id=int(users[own[0]]), history_items=history), ItemList(item_ids=movies[own])))

    # Calling the scorers directly, a thread to a core, is quicker than LensKit's pipeline and batch runner.
    def work() -> Callable[[], float]:
        model, fallback = ItemKNNScorer(max_nbrs=NEIGHBORS), BiasScorer()
        model.train(dataset)
        fallback.train(dataset)

        def predict(question: tuple) -> np.ndarray:
            scores = model(*question).scores()
            missing = np.isnan(scores)
            return np.where(missing, fallback(*question).scores(), scores) if missing.any() else scores

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            errors = values - np.concatenate(list(pool.map(predict, questions))).clip(*table["scale"])
        scores = [math.sqrt(np.mean(errors[part] ** 2)) for part in (~test, test)]
        return lambda: scores[1]

    return work


def peak_megabytes() -> float:
    if sys.platform == "linux":
        # Not getrusage, which here starts from the peak of the parent process.
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main(name: str, warm_up: str, table: str, *settings: str) -> None:
    prepare = {"ours": ours, "surprise": surprise, "lenskit": lenskit, "factors": our_factors, "svd": svd}[name]
    for setting in [[each] for each in settings] or [[]]:
        prepare(dict(np.load(warm_up)), *setting)()
        work, times, peak = prepare(dict(np.load(table)), *setting), [], None
        while len(times) < 200 and (sum(times) < SECONDS or (len(times) < 3 and sum(times) < 2)):
            started = time.perf_counter()
            score = work()
            times.append(time.perf_counter() - started)
            peak = peak or peak_megabytes()
        print(json.dumps({"seconds": min(times), "megabytes": peak, "test_rmse": score()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
