"""A table's working for paper, as a closed problem: every answer follows from what the sheet prints."""

from collections.abc import Collection
from functools import cached_property
from itertools import combinations

import numpy as np

from webapp.examples import EXAMPLES
from webapp.model.bias_working import BiasWorking, bias_working
from webapp.model.errors import InputError
from webapp.model.evaluation import evaluate
from webapp.model.fit import Predictor
from webapp.model.ratings import Index, Ratings
from webapp.model.table import Table
from webapp.page.grid import Face, Grid, grid
from webapp.page.heatmap import Heatmap, heatmap
from webapp.page.pair import WorkedPair, worked_pair
from webapp.page.prediction import Prediction
from webapp.page.predictors import prediction
from webapp.page.predictors.mean import worked_mean
from webapp.page.render import render
from webapp.page.scene import Cell, Scene
from webapp.page.scoring import WorkedRmse, worked_rmse
from webapp.page.view import View

# What can be worked by hand. Six movies (or users, if they are compared) already make 15 similarities.
ROWS, COMPARED, TESTS, BLANKS = 12, 6, 10, 3
EXCERPT = 6, 5  # a larger table is cut to the size of the lecture's
# Each chapter, in the lesson's order, with those whose results it needs. Its markup is templates/handout/NAME.html.
CHAPTERS = {
    "mean": (),
    "rmse": ("mean",),
    "baseline": ("mean",),
    "similarity": ("mean", "baseline"),
    "neighborhood": ("mean", "baseline", "similarity"),
}


class Handout:
    """The ticked parts are chapters and "rules". A chapter that is needed but not ticked has its results given."""

    def __init__(self, whole: Scene, ticked: Collection[str]) -> None:
        self.whole = whole
        self.rows, self.columns = _excerpt(whole)
        table = _smaller(whole, self.rows, self.columns)
        self.evaluation = evaluate(table.ratings, table.scale, table.method)
        if self.evaluation.fit is None:
            raise InputError("A handout needs at least one training rating.")
        self.fit, self.mean = self.evaluation.fit, worked_mean(self.evaluation.fit)
        self.scene = Scene.of(table, self.evaluation, View(decimals=whole.view.decimals))
        # What is given has two more decimals, so that the answers built on it come out right.
        self.precise = Scene.of(table, self.evaluation, View(decimals=whole.view.decimals + 2))
        self.fine = self.precise.numbers
        self.partial = len(table.ratings) < len(whole.table.ratings)
        self.rules = "rules" in ticked
        self.offered = [name for name in CHAPTERS if name != "rmse" or table.ratings.test.any()]
        self.asked = [name for name in self.offered if name in ticked]
        needed = {need for name in self.asked for need in CHAPTERS[name]}
        self.chapters = [name for name in CHAPTERS if name in self.asked or name in needed]

    def grid(self, errors: bool = False) -> Grid:
        face = Face("start", "train", predictions=False) if errors else Face()
        return grid(self.scene, self.scene.rows.lines, self.scene.columns.lines, face)

    @cached_property
    def biases(self) -> list[list[BiasWorking]]:
        users = [bias_working(self.fit, "user", row) for row in range(len(self.rows))]
        movies = [bias_working(self.fit, "movie", column) for column in range(len(self.columns))]
        return [each for each in (users, movies) if each[0].used]

    @cached_property
    def heatmap(self) -> Heatmap:
        return heatmap(self.scene, self.fit, None, COMPARED)

    @cached_property
    def pairs(self) -> list[WorkedPair]:
        lines = range(len(self.scene.order(self.scene.compared)))
        return [worked_pair(self.fit, *two, self.scene.numbers, ROWS) for two in combinations(lines, 2)]

    @cached_property
    def cells(self) -> list[Cell]:
        """The cells to predict: the test cells or, without any, a textbook's own and the first blanks."""
        values, test = self.evaluation.ratings.at(self.scene.rows.lines, self.scene.columns.lines[:, None])
        wanted = next(mask for mask in (test, np.isnan(values), ~test) if mask.any())
        cells = [(row, column) for column, row in np.argwhere(wanted).tolist()]
        if test.any():
            return cells
        example = EXAMPLES.get(self.whole.document.origin)
        own = self.whole.document.position(*example.cell) if example and not self.partial else None
        return sorted(cells, key=lambda cell: cell != own)[:BLANKS]

    def predictions(self, predictor: Predictor) -> list[Prediction]:
        return [prediction(self.evaluation, self.fit, cell, predictor, most_terms=COMPARED) for cell in self.cells]

    def rmse(self, predictor: Predictor) -> WorkedRmse | None:
        asked = "rmse" in self.asked
        return worked_rmse(self.evaluation, predictor, "test", self.scene.numbers, TESTS) if asked else None


def handout_page(scene: Scene, solved: bool, ticked: Collection[str] = ()) -> str:
    """Render the ticked parts, or all of them."""
    handout = Handout(scene, ticked or (*CHAPTERS, "rules"))
    return render("handout/sheet.html", handout.scene, h=handout, solved=solved)


def _excerpt(scene: Scene) -> tuple[Index, Index]:
    """Choose the movies with the most training ratings and the users who gave most of those, in the table's order."""
    ratings, (users, movies) = scene.table.ratings, scene.table.ratings.shape
    whole = users <= (ROWS if scene.compared == "movie" else COMPARED) and movies <= COMPARED
    height, width = (users, movies) if whole else EXCERPT
    columns = _most(np.bincount(ratings.movies, ~ratings.test, movies), width)
    kept = ratings.where(np.isin(ratings.movies, columns))
    counts = np.bincount(kept.users, ~kept.test, users)
    # The fullest rows have the fewest test cells, so a few rows get their place for having one.
    tested = (np.bincount(kept.users, kept.test, users) > 0) * (counts + 1)
    counts[_most(tested, BLANKS)] += width * tested.any()
    return _most(counts, height), columns


def _most(counts: Index, most: int) -> Index:
    return np.sort(np.argsort(-counts, kind="stable")[:most])


def _smaller(scene: Scene, rows: Index, columns: Index) -> Table:
    """Return the excerpt as a table of its own, named by the labels. Test cells past the limit become blanks."""
    values, test = scene.table.ratings.at(rows[:, None], columns)
    values.flat[np.flatnonzero(test)[TESTS:]] = np.nan
    places = np.indices(values.shape).reshape(2, -1)
    ratings = Ratings.of((len(rows), len(columns)), places[0], places[1], values.ravel(), test.ravel())
    users = tuple(scene.labels["user"][row] for row in rows)
    movies = tuple(scene.labels["movie"][column] for column in columns)
    labels = dict(enumerate(users)), dict(enumerate(movies))
    return Table(scene.table.name, users, movies, ratings, scene.table.scale, scene.table.method, *labels)
