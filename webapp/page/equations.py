"""Arithmetic written out. Each function takes numbers as they are shown, with the result first."""

import math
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

    def __str__(self) -> str:
        return f"{self.left} {self.result}"


def total(result: str, first: str, *terms: str) -> Equation:
    """
    >>> print(total("3.27", "3.50", "+0.35", "−0.58"), "and", total("3.17", "3.50", "+0.83", "−1.17"))
    3.50 + 0.35 − 0.58 = 3.27 and 3.50 + 0.83 − 1.17 ≈ 3.17
    """
    rest = "".join(f" {MINUS if term[0] == MINUS else '+'} {term.lstrip('+' + MINUS)}" for term in terms)
    return Equation(first.lstrip("+") + rest, math.fsum(map(_read, (first, *terms))), result)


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


def _operand(text: str) -> str:
    return f"({text})" if text[0] == MINUS else text.lstrip("+")


def _read(text: str) -> float:
    return float(text.replace(MINUS, "-"))
