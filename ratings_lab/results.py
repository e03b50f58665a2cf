"""What evaluating a table gives: scores, predictions, and the working behind them."""

import difflib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ratings_lab import display
from ratings_lab.report import report
from webapp.files.export import predictions_csv
from webapp.model.errors import InputError
from webapp.model.evaluation import Evaluation, Scores
from webapp.model.fit import Fit, Predictor
from webapp.model.limits import check_cells
from webapp.model.ratings import Matrix, Vector
from webapp.model.table import Table
from webapp.practice.checker import Report, check


@dataclass(frozen=True, repr=False)
class Explanation:
    """Sentences when printed, and the page's picture in a notebook."""

    html: str

    def __repr__(self) -> str:
        return display.sentences(self.html)

    def _repr_html_(self) -> str:
        return display.styled(self.html)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Arrays are in the table's order. A user or movie is given by its name, or by its number from 0."""

    source: Table
    evaluation: Evaluation

    @property
    def rmse(self) -> Scores:
        """`rmse[predictor]["train"]` and `["test"]`, or None where there is nothing to score."""
        return self.evaluation.rmse

    @property
    def mae(self) -> Scores:
        """The mean absolute errors, in the same shape."""
        return self.evaluation.mae

    def hits(self, liked: float) -> dict[Predictor, dict[str, float | None]]:
        """Return each predictor's precision, recall and F1 on the test cells, when `liked` or more is liked."""
        if not self.source.scale.low <= liked <= self.source.scale.high:
            raise InputError(f"A liked rating is on the scale, {self.source.scale}, and {liked:g} is not.")
        found = {predictor: self.evaluation.hits(predictor, liked) for predictor in self.evaluation.predictors}
        return {
            predictor: {score: getattr(hits, score, None) for score in ("precision", "recall", "f1")}
            for predictor, hits in found.items()
        }

    @property
    def mean(self) -> float:
        return self._fit.mean

    @property
    def user_bias(self) -> Vector:
        return self._fit.user_bias.copy()

    @property
    def movie_bias(self) -> Vector:
        return self._fit.movie_bias.copy()

    @property
    def similarity(self) -> Matrix:
        """Movies × movies, or users × users under `between="users"`. NaN where undefined, and on the diagonal."""
        count = len(self.source.movies if self.source.method.between == "movies" else self.source.users)
        check_cells(count, count, "explain() gives the similarities behind one prediction.")
        return self._fit.similarities(np.arange(count)).values

    def predictions(self, predictor: Predictor = "neighborhood") -> Matrix:
        """Return users × movies, blank cells included."""
        shape = self.source.ratings.shape
        check_cells(*shape, "write_predictions() gives the rated cells.")
        users, movies = np.indices(shape).reshape(2, -1)
        return self._predicting(predictor).predict(predictor, users, movies).reshape(shape)

    def recommend(
        self, user: str | int, count: int = 10, predictor: Predictor = "neighborhood"
    ) -> list[tuple[str, float]]:
        """Return the best of the movies that a user has not rated, each with its prediction."""
        if not (isinstance(count, int | np.integer) and count >= 1):
            raise InputError(f"The count is a whole number from 1, not {count!r}.")
        fit = self._predicting(predictor)
        movies, values = self.evaluation.recommend(predictor, _position(user, self.source.users, "user"))
        names = [self.source.movies[movie] for movie in movies[:count]]
        return list(zip(names, fit.clip(values[:count]).tolist(), strict=True))

    def explain(self, user: str | int, movie: str | int, predictor: Predictor = "neighborhood") -> Explanation:
        """Return the working of one prediction."""
        cell = _position(user, self.source.users, "user"), _position(movie, self.source.movies, "movie")
        self._predicting(predictor)
        return Explanation(display.explanation_html(self.source, self.evaluation, cell, predictor))

    def check(self, **stages: object) -> Report:
        """Compare your own results with these, and name the first that is wrong and its likely cause.

        The stages are mean, user_bias, movie_bias, baseline, similarity, neighborhood and rmse.
        """
        return check(self.source, self.evaluation.fit, stages)

    def summary(self, mae: bool = False, liked: float | None = None) -> dict[str, Any]:
        """Return what `ratings-lab evaluate --json` prints."""
        table, fit = self.source, self.evaluation.fit
        test = int(table.ratings.test.sum())
        problems = [problem for each in fit.predictors if (problem := fit.unit(each).problem)] if fit else []
        return {
            "users": len(table.users),
            "movies": len(table.movies),
            "scale": [int(end) if end % 1 == 0 else end for end in (table.scale.low, table.scale.high)],
            "ratings": {"train": len(table.ratings) - test, "test": test},
            "mean": fit.mean if fit else None,
            "rmse": self.rmse,
            **({"problems": problems} if problems else {}),
            **({"mae": self.mae} if mae else {}),
            **({} if liked is None else {"liked": liked, "hits": self.hits(liked)}),
        }

    def write_predictions(self, path: str | PathLike[str], all_cells: bool = False) -> None:
        """Write a CSV with a line for each rated cell, or for every cell."""
        pieces = predictions_csv(self.source, self.evaluation, all_cells)
        try:
            with Path(path).open("wb") as file:
                file.writelines(pieces)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None

    def __repr__(self) -> str:
        return report(self.source, self.summary())

    def _repr_html_(self) -> str:
        return display.result_html(self.source, self.evaluation)

    def _predicting(self, predictor: Predictor) -> Fit:
        if problem := self._fit.unit(predictor).problem:
            raise InputError(problem)
        return self._fit

    @property
    def _fit(self) -> Fit:
        if self.evaluation.fit is None:
            raise InputError("There is no training rating, so there are no predictions.")
        return self.evaluation.fit


def _position(wanted: str | int, names: tuple[str, ...], axis: str) -> int:
    if not isinstance(wanted, str):
        if wanted not in range(len(names)):
            raise InputError(f"There is no {axis} {wanted}. Give a name in quotes, or 0 to {len(names) - 1:,}.")
        return int(wanted)
    found = [place for place, name in enumerate(names) if name == wanted]
    if len(found) > 1:
        raise InputError(
            f"More than one {axis} is named “{wanted}”. Give the number: {' or '.join(map(str, found[:5]))}."
        )
    if not found:
        close = difflib.get_close_matches(wanted, names, 1)
        raise InputError(f"There is no {axis} “{wanted}”." + "".join(f" Did you mean “{name}”?" for name in close))
    return found[0]
