"""The options of the general formula, and the presets that match textbooks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_args

from webapp.model.errors import InputError

# A larger option would change no result, and might overflow, so it counts as this.
LARGEST = 10**15
FACTOR_OPTIONS = ("factors", "factor_target", "step", "factor_penalty", "rounds", "factor_seed")
SWITCHES = ("factors",)  # the options that turn a predictor on, about which a preset has no opinion
# The whole numbers that start from 0, and where they end. The others start from 1.
MOST = {"factors": 200, "rounds": 1000, "factor_seed": 2**32 - 1}


@dataclass(frozen=True)
class Method:
    """One choice for every option. The defaults are the lecture's; docs/method.md defines each."""

    baseline: Literal["averages", "least-squares", "regularized", "user-mean", "movie-mean"] = "averages"
    user_penalty: float = 15
    movie_penalty: float = 10
    clip: Literal["always", "final", "never"] = "always"
    between: Literal["movies", "users"] = "movies"
    center: Literal["baseline", "user-mean", "movie-mean", "shared-mean", "none"] = "baseline"
    norm: Literal["shared", "all"] = "shared"
    min_shared: int = 1
    shrinkage: float = 0
    rank: Literal["absolute", "positive"] = "absolute"
    pool: Literal["nearest", "rated"] = "nearest"
    k: int = 1
    combine: Literal["errors", "ratings"] = "errors"
    damping: float = 0
    factors: int = 0
    factor_target: Literal["errors", "ratings"] = "errors"
    step: float = 0.05
    factor_penalty: float = 0.1
    rounds: int = 100
    factor_seed: int = 0

    def __post_init__(self) -> None:
        for name in OPTIONS:
            object.__setattr__(self, name, _checked(name, getattr(self, name)))
        if self.combine == "ratings" and self.rank != "positive":
            raise InputError("combine=ratings needs rank=positive, or it would give negative ratings.")

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """Return this method with some options replaced by values that a person gave.

        >>> Method().with_options({"k": "3"}).k
        3
        """
        for name in options.keys() - OPTIONS.keys():
            raise InputError(f"There is no option “{name}”. The options are {', '.join(OPTIONS)}.")
        return replace(self, **options)

    @staticmethod
    def stored(options: Mapping[str, Any]) -> "Method":
        """Read a method as it was saved. An option that it lacks comes from its preset.

        >>> Method.stored({name: getattr(PRESETS["surprise"], name) for name in OPTIONS if name != "rounds"}).rounds
        40
        """
        return PRESETS[Method().with_options(options).preset or "lecture"].with_options(options)

    def applies(self, option: str) -> bool:
        """Say whether an option has any effect, given the others."""
        return {
            "user_penalty": self.baseline == "regularized",
            "movie_penalty": self.baseline == "regularized",
            "norm": self.center != "shared-mean",
            "damping": self.combine == "errors",
        }.get(option, self.factors > 0 or option not in FACTOR_OPTIONS)

    def has_bias(self, axis: Literal["user", "movie"]) -> bool:
        """Say whether the baseline adds a user's bias, or a movie's."""
        return self.baseline != ("movie-mean" if axis == "user" else "user-mean")

    @property
    def fitted_biases(self) -> bool:
        """Whether the biases are found together, rather than as plain averages."""
        return self.baseline in ("least-squares", "regularized")

    @property
    def whole_lengths(self) -> bool:
        """Whether a vector's length counts its unshared cells too."""
        return self.applies("norm") and self.norm == "all"

    @property
    def preset(self) -> str | None:
        """The name of the preset that computes the same, if there is one. Any number of factors may be on."""
        options = [option for option in OPTIONS if self.applies(option) and option not in SWITCHES]
        for name, preset in PRESETS.items():
            if all(getattr(self, option) == getattr(preset, option) for option in options):
                return name
        return None


OPTIONS = {field.name: field.type for field in fields(Method)}
CHOICES = {name: get_args(kind) for name, kind in OPTIONS.items()}  # none for a number


def _checked(name: str, value: object) -> str | float:
    """Return an option's value, which may be given as text, or say what is wrong with it."""
    text = str(value)
    if choices := CHOICES[name]:
        if text not in choices:
            raise InputError(f"{name} is one of {', '.join(choices)}, not “{text}”.")
        return text
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if name in MOST:
        if not (0 <= number <= MOST[name] and number.is_integer()):
            raise InputError(f"{name} is a whole number from 0 to {MOST[name]:,}, not “{text}”.")
        return int(number)
    if OPTIONS[name] is int:
        if not (number >= 1 and number.is_integer()):
            raise InputError(f"{name} is a whole number from 1, not “{text}”.")
        return min(int(number), LARGEST)
    if not 0 <= number < math.inf:
        raise InputError(f"{name} is a finite number that is not negative, not “{text}”.")
    return min(number, float(LARGEST))


_JANNACH = Method(
    baseline="user-mean",
    clip="never",
    between="users",
    center="shared-mean",
    rank="positive",
    pool="rated",
    k=2,
)
_SURPRISE = Method(
    baseline="regularized",
    clip="final",
    min_shared=2,
    shrinkage=100,
    rank="positive",
    pool="rated",
    k=40,
    step=0.02,
    factor_penalty=0.12,
    rounds=40,
)
PRESETS = {
    "lecture": Method(),
    "networked-life": Method(baseline="least-squares", k=2),
    "jannach": _JANNACH,
    "aggarwal": replace(_JANNACH, center="user-mean"),
    "mmds": Method(
        clip="never", center="movie-mean", norm="all", rank="positive", pool="rated", k=2, combine="ratings"
    ),
    "surprise": _SURPRISE,
    "real-data": replace(_SURPRISE, user_penalty=5, movie_penalty=2, shrinkage=1600, k=30, damping=0.025),
}
