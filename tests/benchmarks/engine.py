"""Time the engine beside Surprise and LensKit, under every preset."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tests.benchmarks import report
from tests.benchmarks.tables import generate, read_movielens, uniform
from webapp.model.method import PRESETS
from webapp.model.ratings import Ratings

ROOT = Path(__file__).parents[2]
# How many times as fast as the fastest peer.
TARGETS = {(30, 20, 360): 10, (300, 50, 9_000): 60, (943, 1_682, 100_000): 10, (6_040, 3_706, 1_000_000): 10}
MOVIELENS, SVD = 5, 2
MEGABYTES, SLOWEST_SECONDS = 500, 10
# The most ratings that a table may have: in few columns, in few rows, and spread over the most cells.
SLOWEST = [(10_000, 110), (110, 10_000), (10_000, 10_000)]


@dataclass(frozen=True)
class Result:
    seconds: float  # the best of as many runs as fit in a second or two
    megabytes: float  # the process's peak so far
    test_rmse: float | None

    def __str__(self) -> str:
        return f"{report.duration(self.seconds)}, {self.megabytes:,.0f} MB"


def run(movielens: Path | None, lenskit: Path | None = None, seed: int = 0, quick: bool = False) -> str:
    """Measure every table, smallest first. `quick` leaves out the tables of a million ratings."""
    tables = [
        (f"{users:,}×{movies:,}, {count:,} ratings", generate(users, movies, count, seed), target)
        for (users, movies, count), target in TARGETS.items()
        if not (quick and count >= 1_000_000)
    ]
    if movielens:
        tables.append(("ml-latest-small", read_movielens(movielens), MOVIELENS))
    beside, presets = zip(*(compare(*table, lenskit) for table in sorted(tables, key=lambda t: len(t[1]))), strict=True)
    slowest = [] if quick else [slowest_shape(shape, seed) for shape in SLOWEST]
    return "\n\n".join(
        [
            report.table(
                ["Table", "Ratings Lab", "Surprise", "LensKit", "Test RMSE of each", "Against the targets"], beside
            ),
            report.table(["Table", *(f"`{name}`" for name in PRESETS)], [*presets, *slowest]),
            factors(generate(943, 1_682, 100_000, seed)),
        ]
    )


def compare(work: str, ratings: Ratings, target: float, lenskit: Path | None) -> tuple[list[str], list[str]]:
    """Return a line for the `surprise` preset beside the peers, and one with every preset against the fastest."""
    names = sorted(PRESETS, key=lambda name: name != "surprise")
    ours = dict(zip(names, measure(ratings, "ours", *names), strict=True))
    # Surprise takes minutes over a million ratings, where LensKit is far the faster peer.
    surprise = measure(ratings, "surprise")[0] if find_spec("surprise") and len(ratings) < 500_000 else None
    results = ours["surprise"], surprise, measure(ratings, "lenskit", python=lenskit.absolute())[0] if lenskit else None
    peer = min((each.seconds for each in results[1:] if each), default=None)

    def against(result: Result, words: str) -> str:
        return (
            report.verdict(f"{peer / result.seconds:.1f}×{words}", peer >= target * result.seconds)
            if peer
            else "no peer"
        )

    peak = max(each.megabytes for each in ours.values())
    checks = [
        against(results[0], f" the fastest peer (target {target}×)"),
        report.verdict(f"{peak:,.0f} MB under any preset (target {MEGABYTES})", peak < MEGABYTES),
    ]
    scores = ", ".join(f"{result.test_rmse:.4f}" for result in results if result)
    return (
        [work, *(str(result or "not run") for result in results), scores, "; ".join(checks)],
        [work, *(f"{report.duration(ours[name].seconds)}, {against(ours[name], '')}" for name in PRESETS)],
    )


def slowest_shape(shape: tuple[int, int], seed: int) -> list[str]:
    times = (result.seconds for result in measure(uniform(*shape, 1_100_000, seed), "ours", *PRESETS))
    work = f"{shape[0]:,}×{shape[1]:,}, 1,100,000 training ratings (target {SLOWEST_SECONDS} s)"
    return [work, *(report.verdict(report.duration(each), each <= SLOWEST_SECONDS) for each in times)]


def factors(ratings: Ratings) -> str:
    [ours] = measure(ratings, "factors")
    words = f"Fitting 50 factors for 40 rounds on {len(ratings):,} ratings: {report.duration(ours.seconds)}"
    if not find_spec("surprise"):
        return words + "."
    [peer] = measure(ratings, "svd")
    ratio = peer.seconds / ours.seconds
    return (
        f"{words}, against {report.duration(peer.seconds)} for Surprise's `SVD` with the same settings: "
        f"{report.verdict(f'{ratio:.1f}× (target {SVD}×)', ratio >= SVD)}. "
        f"Their test RMSEs are {ours.test_rmse:.4f} and {peer.test_rmse:.4f}."
    )


def measure(ratings: Ratings, name: str, *settings: str, python: str | Path = sys.executable) -> list[Result]:
    """Run one engine alone, so that it has every core."""
    with tempfile.TemporaryDirectory() as folder:
        files = _save(Path(folder, "warm-up.npz"), generate(30, 20, 360, 0)), _save(Path(folder, "table.npz"), ratings)
        command = [python, "-m", "tests.benchmarks.contenders", name, *files, *settings]
        output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [Result(**json.loads(line)) for line in output.splitlines() if line.startswith('{"seconds"')]


def _save(file: Path, ratings: Ratings) -> Path:
    arrays = {name: getattr(ratings, name) for name in ("shape", "users", "movies", "values", "test")}
    np.savez(file, scale=(ratings.values.min(), ratings.values.max()), **arrays)
    return file
