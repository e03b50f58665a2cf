"""What one window is looking at."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args, get_origin

from webapp.model.fit import Predictor

Panel = Literal["auto", "why", "test", "train", "similarity", "learning", "compare", "plots"]
RANGES = {"decimals": (1, 6), "rows": (1, 60), "columns": (1, 40)}


def whole_number(text: str) -> int | None:
    """Read an identity or a count that the page sent, if it is one."""
    return int(text) if text.isdecimal() and len(text) < 10 else None


@dataclass(frozen=True)
class View:
    """One value that fits in a URL. Users and movies are named by identity."""

    mode: Literal["explore", "learn"] = "explore"
    predictor: Predictor = "neighborhood"
    user: int | None = None
    movie: int | None = None
    why: str = ""  # a number opened from an explanation, such as "pair.1.4"
    panel: Panel = "auto"
    plot: Literal["errors", "predictions", "whatif", "sweep", "splits"] = "errors"
    option: str = "k"  # that the sweep runs over
    paused: Literal["off", "on"] = "off"  # the page asks for no more of a slow plot
    percent: str = "20"  # with seed, what the plot of splits draws, as it was typed
    seed: str = "1"
    score: Literal["rmse", "mae", "hits"] = "rmse"
    liked: str = ""  # from which rating
    corner: str = ""  # the count of hits or misses whose cells are lit
    learning: Literal["curve", "step", "map"] = "curve"
    round: int | None = None  # that the Learning tab shows, if not the method's last
    near: int | None = None  # the movie that is opened on the map
    detail: Literal["off", "on"] = "off"  # every prediction, and the biases
    decimals: int = 2
    order: Literal["auto", "dense", "table"] = "auto"
    top: int | None = None  # without top and left, the window is centered on the selection
    left: int | None = None
    rows: int = 14
    columns: int = 11
    step: str = ""  # the lesson's step; empty outside the lesson
    shown: int = 0  # how many of the step's covers are lifted
    code: Literal["off", "on"] = "off"  # the QR code, large
    wide: Literal["off", "on"] = "off"  # the window has room for more of a slide's table
    covers: Literal["on", "off"] = "on"

    @classmethod
    def parse(cls, query: Mapping[str, str]) -> Self:
        """Read a query string. A value that makes no sense gives way to the default.

        >>> view = View.parse({"predictor": "mean", "decimals": "99", "user": "x"})
        >>> view.predictor, view.decimals, view.user
        ('mean', 6, None)
        """
        values: dict[str, Any] = {}
        for field in fields(cls):
            text = query.get(field.name, "")
            if field.type is str or (get_origin(field.type) is Literal and text in get_args(field.type)):
                values[field.name] = text[:40] or field.default
            elif get_origin(field.type) is not Literal and (number := whole_number(text)) is not None:
                low, high = RANGES.get(field.name, (0, number))
                values[field.name] = min(max(number, low), high)
        return cls(**values)
