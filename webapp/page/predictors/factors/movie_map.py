"""The map of movies. Its drawing has one fixed shape, so labels that are clear of each other here stay so."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.model.factor_working import directions, factors_of
from webapp.model.fit import Fit
from webapp.model.ratings import Matrix
from webapp.page.axis import NumberLine
from webapp.page.names import width
from webapp.page.scene import Scene

WIDTH, HEIGHT = 460, 270
LETTER, LINE = 7.2, 15  # the room that a label takes
KNOWN, DOTS, NEAREST = 500, 40, 5  # how many of the most rated movies are compared, drawn, and listed as near
# Where a label's middle may lie from its dot, in half labels across and in lines down, the best place first.
PLACES = [(1, 0), (-1, 0), *((across, down) for down in (-0.8, 0.8) for across in (0, 0.8, -0.8))]
FAR_PLACES = [(across, side * down) for down in (1.8, 2.8, 3.8) for side in (-1, 1) for across in (0, 1, -1)]

Box = tuple[float, float, float]  # the middle, and half the width


class Dot(NamedTuple):
    movie: int
    x: float
    y: float
    label: Box | None
    far: bool  # the label needs a line to its dot


@dataclass(frozen=True)
class MovieMap:
    dots: list[Dot]
    origin: tuple[float, float]
    opened: int | None
    nearest: list[int]
    compared: int
    most: int = KNOWN
    size: tuple[int, int] = WIDTH, HEIGHT


def movie_map(scene: Scene, fit: Fit) -> MovieMap:
    counts = np.bincount(fit.training.movies, minlength=fit.training.shape[1])
    known = np.argsort(-counts, kind="stable")[: min(KNOWN, np.count_nonzero(counts))].tolist()
    opened = scene.document.movies.position(scene.view.near)
    if opened is None or not counts[opened]:
        opened = None
    elif opened not in known:
        known.append(opened)
    traits = factors_of(fit).learned().traits[known]
    traits = traits / (abs(traits).max() or 1)  # those of a run that is diverging would overflow
    points = directions(traits)
    near = [] if opened is None else _nearest(traits, known.index(opened))
    first = [] if opened is None else [known.index(opened), *near]
    drawn = list(dict.fromkeys([*first, *range(min(DOTS, len(known)))]))
    spans = np.ptp([(0, 0), *points[drawn]], axis=0) + 1e-3
    if traits.shape[1] <= 2:  # then the nearest must look the nearest
        spans = max(spans / (WIDTH, HEIGHT)) * np.array([WIDTH, HEIGHT])
    across, down = (NumberLine.around([0, *points[drawn, side]], spans[side]) for side in (0, 1))

    def spot(x: float, y: float) -> tuple[float, float]:
        return round(across.share(x) * WIDTH / 100, 1), round(HEIGHT - down.share(y) * HEIGHT / 100, 1)

    spots = {known[each]: spot(*points[each].tolist()) for each in drawn}
    dots = _labeled(scene, spots, insist=len(spots) if len(spots) <= DOTS // 2 else len(first))
    return MovieMap(dots, spot(0, 0), opened, [known[each] for each in near], len(known))


def _nearest(traits: Matrix, own: int) -> list[int]:
    """Go by the distance that the map shows. With more traits than it can show, go by their angle."""
    if traits.shape[1] > 2:
        traits = traits / np.maximum(np.linalg.norm(traits, axis=1, keepdims=True), 1e-300)
    order = np.argsort(np.linalg.norm(traits - traits[own], axis=1), kind="stable")
    return list(order[order != own][: min(NEAREST, max(len(order) // 2, 1))].tolist())


def _labeled(scene: Scene, spots: dict[int, tuple[float, float]], insist: int) -> list[Dot]:
    """Give each dot in turn a free place for its label. The first few may look further for one."""
    taken: list[Box] = []

    def free(x: float, y: float, half: float) -> bool:
        return (
            half <= x <= WIDTH - half
            and LINE / 2 <= y <= HEIGHT - LINE / 2
            and all(abs(x - left) >= half + other or abs(y - top) >= LINE for left, top, other in taken)
            and all(abs(x - left) >= half + 2 or abs(y - top) >= LINE / 2 + 2 for left, top in spots.values())
        )

    dots = []
    for number, (movie, (x, y)) in enumerate(spots.items()):
        half = LETTER * width(scene.labels["movie"][movie]) / 2 + 4
        places = PLACES + FAR_PLACES * (number < insist)
        boxes = [(round(x + across * (half + 3), 1), round(y + down * LINE, 1), half) for across, down in places]
        if box := next((box for box in boxes if free(*box)), None):
            taken.append(box)
        dots.append(Dot(movie, x, y, box, bool(box and boxes.index(box) >= len(PLACES))))
    return dots
