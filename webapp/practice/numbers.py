"""Numbers as students type and round them."""

import math
import re
import unicodedata

from webapp.model.errors import InputError

LONGEST = 120
LARGEST = 1e9
NUDGE = 1e-11  # takes what is a half on paper past the half, whichever float stands for it
SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "x": "*", "·": "*", "÷": "/", ":": "/", "⁄": "/", ",": ".", "٫": "."}
    | {"。": ".", "[": "(", "]": ")"}
)
TOKEN = re.compile(r"\d+\.?\d*|\.\d+|\S")
UNREADABLE = "Type a number such as 3.5, or a sum such as 15/4 − 3.5."


def parse_number(text: str) -> float:
    """Read a number or a little arithmetic. The text is never run as code.

    >>> [parse_number(text) for text in ("3,5", "−0.5", "7/2", "15/4 - 3.5", "sqrt(1.5^2 + 2²)", "3½")]
    [3.5, -0.5, 3.5, 0.25, 2.5, 3.5]
    """
    if len(text) > LONGEST:
        raise InputError(f"An answer has at most {LONGEST} characters.")
    text = re.sub(r"(\d*) ?([¼-¾⅐-⅞])", r"(0\1+\2)", text).replace("²", "^2")
    text = unicodedata.normalize("NFKC", text).lower().replace("sqrt", "√").replace("**", "^").translate(SPELLINGS)
    reader = _Reader(TOKEN.findall(text.strip().removeprefix("=")))
    try:
        value = reader.sum()
    except ZeroDivisionError:
        raise InputError("That divides by zero.") from None
    except (ValueError, OverflowError):
        raise InputError(UNREADABLE) from None
    if reader.left or not abs(value) < LARGEST:
        raise InputError(UNREADABLE)
    return value


class _Reader:
    """Recursive descent over the tokens, with the usual order of operations."""

    def __init__(self, tokens: list[str]) -> None:
        self.left = tokens

    def take(self, *wanted: str) -> str:
        return self.left.pop(0) if self.left and self.left[0] in wanted else ""

    def sum(self) -> float:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> float:
        value = self.power()
        while sign := self.take("*", "/"):
            value = value * self.power() if sign == "*" else value / self.power()
        return value

    def power(self) -> float:
        if sign := self.take("+", "-"):
            return self.power() if sign == "+" else -self.power()
        value = self.atom()
        return math.pow(value, self.power()) if self.take("^") else value

    def atom(self) -> float:
        if self.take("√"):
            return math.sqrt(self.atom())
        if not self.take("("):
            return float(self.left.pop(0) if self.left else "")
        value = self.sum()
        if not self.take(")"):
            raise ValueError
        return value


def rounded(value: float, decimals: int = 2) -> float:
    """Round as one does by hand: a half goes away from zero.

    >>> rounded(3.125), rounded(-0.575)
    (3.13, -0.58)
    """
    return round(value + math.copysign(NUDGE, value), decimals) + 0.0


def written(value: float, decimals: int = 2) -> str:
    """Write a number with no more decimals than it needs.

    >>> written(3.5), written(-7 / 12), written(0.68261, 4), written(-0.001), written(10)
    ('3.5', '−0.58', '0.6826', '0', '10')
    """
    return f"{rounded(value, decimals):.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−")
