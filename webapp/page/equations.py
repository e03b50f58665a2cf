"""Arithmetic written out. Each function takes numbers as they are shown, with the result first."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from webapp.page.numbers import MINUS


@dataclass(frozen=True)
class Equation:
    work: str
    computed: float  # what a reader gets from the numbers on screen
    result: str

    @property
    def sign(self) -> str:
        """= only when the numbers on screen give the result on screen."""
        return "=" if abs(_read(self.result) - self.computed) < 1e-9 else "≈"

    @property
    def left(self) -> str:
        return f"{self.work} {self.sign}"

    @property
    def marked(self) -> str:
        """The result alone, for a table whose other columns hold the working."""
        return self.result if self.sign == "=" else f"≈ {self.result}"

    def __str__(self) -> str:
        return f"{self.left} {self.result}"


def total(result: str, first: str, *terms: str) -> Equation:
    """
    >>> print(total("3.27", "3.50", "+0.35", "−0.58"), "and", total("3.17", "3.50", "+0.83", "−1.17"))
    3.50 + 0.35 − 0.58 = 3.27 and 3.50 + 0.83 − 1.17 ≈ 3.17
    """
    rest = "".join(f" {MINUS if term[0] == MINUS else '+'} {term.lstrip('+' + MINUS)}" for term in terms)
    return Equation(first.lstrip("+") + rest, math.fsum(map(_read, (first, *terms))), result)


def column(write: Callable[[float], str], result: float, values: Sequence[float], most: int) -> Equation:
    """Add up a table's column, which lists so many values and then the rest together."""
    return total(write(result), *map(write, values[:most]), write(math.fsum(values[most:])))


def difference(result: str, first: str, second: str) -> Equation:
    return Equation(f"{first} {MINUS} {_operand(second)}", _read(first) - _read(second), result)


def product(result: str, first: str, second: str) -> Equation:
    return Equation(f"{first.lstrip('+')} × {_operand(second)}", _read(first) * _read(second), result)


def quotient(result: str, top: str, *bottom: str) -> Equation:
    """
    >>> print(quotient("3.50", "70", "20"), "and", quotient("+0.33", "1", "1.50", "2.00"))
    70 ÷ 20 = 3.50 and 1 ÷ (1.50 × 2.00) ≈ +0.33
    """
    divisor = math.prod(map(_read, bottom))
    written = f"({' × '.join(bottom)})" if len(bottom) > 1 else bottom[0]
    return Equation(f"{top.lstrip('+')} ÷ {written}", _read(top) / divisor if divisor else math.inf, result)


def root(result: str, square: str) -> Equation:
    return Equation(f"√{square}", math.sqrt(_read(square)), result)


def squares(result: str, *values: str, rest: str = "") -> Equation:
    """Add up squares, and perhaps the sum of some more.

    >>> print(squares("0.25", "+0.30", "−0.40"), "and", squares("1.11", "0.33", rest="1.00"))
    0.30² + (−0.40)² = 0.25 and 0.33² + 1.00 ≈ 1.11
    """
    work = " + ".join([*(f"{_operand(value)}²" for value in values), *([rest] if rest else [])])
    return Equation(work, math.fsum(_read(value) ** 2 for value in values) + _read(rest or "0"), result)


def weighted(
    result: str, terms: Sequence[tuple[str, str]], start: str = "", damping: str = "", rest: Sequence[str] = ()
) -> Equation:
    """Average values by their weights, which are given first, and perhaps add that to a start.

    `rest` is the sum of some more products, and the sum of their weights.

    >>> print(weighted("2.59", [("+0.59", "3"), ("+0.41", "2")]))
    (0.59 × 3 + 0.41 × 2) ÷ (0.59 + 0.41) = 2.59
    >>> print(weighted("3.33", [("−0.50", "−1.00")], start="3.00", damping="1"))
    3.00 + ((−0.50) × (−1.00)) ÷ (0.50 + 1) ≈ 3.33
    >>> print(weighted("3.00", [("+0.50", "4")], rest=("1.00", "0.50")), "and", weighted("4.00", [("+0.50", "4")]))
    (0.50 × 4 + 1.00) ÷ (0.50 + 0.50) = 3.00 and (0.50 × 4) ÷ 0.50 = 4.00
    """
    sizes = [weight.lstrip("+" + MINUS) for weight, _ in terms] + [*rest[1:]] + ([damping] if damping else [])
    top = [f"{_operand(weight)} × {_operand(value)}" for weight, value in terms] + [*map(_operand, rest[:1])]
    dividend = math.fsum([*(_read(weight) * _read(value) for weight, value in terms), *map(_read, rest[:1])])
    divisor = math.fsum(map(_read, sizes))
    work = f"{start and start + ' + '}({' + '.join(top)}) ÷ " + (f"({' + '.join(sizes)})" if sizes[1:] else sizes[0])
    return Equation(work, _read(start or "0") + (dividend / divisor if divisor else math.inf), result)


def harmonic(result: str, first: str, second: str) -> Equation:
    """
    >>> print(harmonic("0.4000", "1", "0.25"))
    2 × 1 × 0.25 ÷ (1 + 0.25) = 0.4000
    """
    both = _read(first) + _read(second)
    computed = 2 * _read(first) * _read(second) / both if both else math.inf
    return Equation(f"2 × {first} × {second} ÷ ({first} + {second})", computed, result)


def update(result: str, own: str, step: str, miss: str, other: str, penalty: str) -> Equation:
    """Write out one step of gradient descent.

    >>> print(update("+0.54", "+0.50", "0.1", "−1.00", "−0.50", "0.2"))
    0.50 + 0.1 × ((−1.00) × (−0.50) − 0.2 × 0.50) = +0.54
    """
    work = f"{own.lstrip('+')} + {step} × ({_operand(miss)} × {_operand(other)} {MINUS} {penalty} × {_operand(own)})"
    return Equation(work, _read(own) + _read(step) * (_read(miss) * _read(other) - _read(penalty) * _read(own)), result)


def _operand(text: str) -> str:
    return f"({text})" if text[0] == MINUS else text.lstrip("+")


def _read(text: str) -> float:
    return float(text.replace(MINUS, "-"))
