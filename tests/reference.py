"""The method in plain loops, written from its description and sharing no arithmetic with the model."""

import math
from dataclasses import dataclass

import numpy as np

from webapp.model.method import Method
from webapp.model.scale import Scale

Cell = tuple[int, int]
Grid = list[list[float | None]]


@dataclass(frozen=True)
class Reference:
    predictions: dict[str, Grid]  # [predictor][row][column]; None with no training rating
    rmse: dict[str, dict[str, float | None]]  # [predictor]["train" or "test"]


def reference(grid: Grid, test: set[Cell], scale: Scale, method: Method) -> Reference:
    """Predict every cell of a small table, and score the predictions."""
    height, width = len(grid), len(grid[0]) if grid else 0
    rated = {
        (row, column): value
        for row, values in enumerate(grid)
        for column, value in enumerate(values)
        if value is not None
    }
    training = {cell: value for cell, value in rated.items() if cell not in test}
    model = Loops(training, height, width, scale, method) if training else None
    predictions, rmse = {}, {}
    for name in ["mean", "baseline", "neighborhood"] + ["factors"] * bool(method.factors):
        predictions[name] = [
            [model.predict(name, (row, column)) if model else None for column in range(width)] for row in range(height)
        ]
        rmse[name] = {}
        for part, cells in (("train", list(training)), ("test", [cell for cell in rated if cell in test])):
            squares = [(rated[row, column] - predictions[name][row][column]) ** 2 for row, column in cells if model]
            rmse[name][part] = math.sqrt(average(squares)) if squares else None
    return Reference(predictions, rmse)


def average(values: list[float]) -> float:
    return math.fsum(values) / len(values)


def zeroed(value: float) -> float:
    return 0.0 if abs(value) < 1e-9 else value


class Loops:
    def __init__(self, training: dict[Cell, float], height: int, width: int, scale: Scale, method: Method):
        self.training, self.scale, self.method = training, scale, method
        self.rows = [{c: training[r, c] for c in range(width) if (r, c) in training} for r in range(height)]
        self.columns = [{r: training[r, c] for r in range(height) if (r, c) in training} for c in range(width)]
        self.mean = average(list(training.values()))
        self.user_bias, self.movie_bias = self.biases()
        self.compared = self.columns if method.between == "movies" else self.rows
        items = range(len(self.compared))
        self.similarities = [[self.similarity(first, second) for second in items] for first in items]
        self.learn_factors()

    def biases(self) -> tuple[list[float], list[float]]:
        method, mean = self.method, self.mean
        users, movies = [0.0] * len(self.rows), [0.0] * len(self.columns)
        if method.baseline == "least-squares":
            design = np.zeros((len(self.training), len(users) + len(movies)))
            for line, (row, column) in enumerate(self.training):
                design[line, row] = design[line, len(users) + column] = 1
            solution = np.linalg.lstsq(design, [value - mean for value in self.training.values()], rcond=1e-10)[0]
            return solution[: len(users)].tolist(), solution[len(users) :].tolist()
        if method.baseline == "regularized":
            for _ in range(10):
                for own, lines, other, penalty in (
                    (movies, self.columns, users, method.movie_penalty),
                    (users, self.rows, movies, method.user_penalty),
                ):
                    for index, line in enumerate(lines):
                        if line:
                            total = sum(value - mean - other[key] for key, value in line.items())
                            own[index] = total / (penalty + len(line))
            return users, movies
        if method.baseline != "movie-mean":
            users = [average(list(row.values())) - mean if row else 0.0 for row in self.rows]
        if method.baseline != "user-mean":
            movies = [average(list(column.values())) - mean if column else 0.0 for column in self.columns]
        return users, movies

    def clipped(self, value: float) -> float:
        return value if self.method.clip == "never" else min(max(value, self.scale.low), self.scale.high)

    def start(self, cell: Cell) -> float:
        value = self.mean + self.user_bias[cell[0]] + self.movie_bias[cell[1]]
        return self.clipped(value) if self.method.clip == "always" else value

    def cell(self, rater: int, item: int) -> Cell:
        return (rater, item) if self.method.between == "movies" else (item, rater)

    def centered(self, rater: int, item: int, shared: list[int]) -> float:
        row, column = cell = self.cell(rater, item)
        match self.method.center:
            case "baseline":
                center = self.start(cell)
            case "user-mean":
                center = average(list(self.rows[row].values()))
            case "movie-mean":
                center = average(list(self.columns[column].values()))
            case "shared-mean":
                center = average([self.compared[item][other] for other in shared])
            case "none":
                center = 0
        return zeroed(self.training[cell] - center)

    def similarity(self, first: int, second: int) -> float | None:
        method = self.method
        shared = [rater for rater in self.compared[first] if rater in self.compared[second]]
        if first == second or len(shared) < method.min_shared:
            return None
        lengths = []
        for item in (first, second):
            raters = self.compared[item] if method.norm == "all" and method.center != "shared-mean" else shared
            lengths.append(zeroed(math.sqrt(sum(self.centered(rater, item, shared) ** 2 for rater in raters))))
        if 0 in lengths:
            return None
        product = sum(self.centered(rater, first, shared) * self.centered(rater, second, shared) for rater in shared)
        value = product / (lengths[0] * lengths[1])
        if method.shrinkage > 0:
            value *= (len(shared) - 1) / (len(shared) - 1 + method.shrinkage)
        return zeroed(value)

    def neighbors(self, rater: int, item: int) -> list[tuple[int, float]]:
        """Return the whole pool, nearest first."""
        pool = [
            (other, value)
            for other, value in enumerate(self.similarities[item])
            if value
            and (value > 0 or self.method.rank == "absolute")
            and (self.method.pool == "nearest" or rater in self.compared[other])
        ]
        return sorted(pool, key=lambda pair: (-round(abs(pair[1]), 9), pair[0]))

    def learn_factors(self) -> None:
        method, random = self.method, np.random.RandomState(self.method.factor_seed)
        self.tastes = random.normal(0, 0.1, (len(self.rows), method.factors)).tolist()
        self.traits = random.normal(0, 0.1, (len(self.columns), method.factors)).tolist()
        for _ in range(method.rounds if method.factors else 0):
            for row, column in sorted(self.training):
                miss = self.training[row, column] - self.by_factors((row, column))
                pairs = list(zip(self.tastes[row], self.traits[column], strict=True))
                self.tastes[row] = [p + method.step * (miss * q - method.factor_penalty * p) for p, q in pairs]
                self.traits[column] = [q + method.step * (miss * p - method.factor_penalty * q) for p, q in pairs]

    def by_factors(self, cell: Cell) -> float:
        if not (self.rows[cell[0]] and self.columns[cell[1]]):
            return self.start(cell)
        total = sum(p * q for p, q in zip(self.tastes[cell[0]], self.traits[cell[1]], strict=True))
        return total + (self.start(cell) if self.method.factor_target == "errors" else 0)

    def predict(self, predictor: str, cell: Cell) -> float:
        method, start = self.method, self.start(cell)
        if predictor == "mean":
            return self.mean
        if predictor == "factors":
            return self.clipped(self.by_factors(cell))
        rater, item = self.cell(*cell)
        used = [
            (self.cell(rater, other), value)
            for other, value in self.neighbors(rater, item)[: method.k]
            if rater in self.compared[other]
        ]
        if predictor == "baseline" or not used:
            return self.clipped(start)
        weight = sum(abs(value) for _, value in used)
        if method.combine == "ratings":
            return self.clipped(sum(value * self.training[other] for other, value in used) / weight)
        total = sum(value * (self.training[other] - self.start(other)) for other, value in used)
        return self.clipped(start + total / (weight + method.damping))
