"""Checks the arithmetic that a page writes out."""

import re

from tests.harness import words

OPERAND = r"\(*√?[−+]?\d+(?:\.\d+)?\)*²?"
EQUATION = re.compile(rf"(?<![\w.)])({OPERAND}(?: [−+×÷] {OPERAND})*) ([=≈]) ([−+]?\d+(?:\.\d+)?)")


def checked_results(page):
    """Do again every piece of arithmetic that a page writes out, and return the results."""
    assert not re.search(r"\b(nan|inf|None)\b(?! of)|−0\.0+\b", page)
    results = []
    for work, sign, result in EQUATION.findall(words(page)):
        if re.search("[ √²]", work):
            python = re.sub(r"√(.*)", r"\1 ** 0.5", work).replace("²", "**2").translate(str.maketrans("−×÷", "-*/"))
            results.append(float(result.replace("−", "-")))
            difference = abs(eval(python) - results[-1])
            assert (difference < 1e-9) == (sign == "="), f"{work} {sign} {result}"
            assert difference < 0.06 + 0.01 * abs(results[-1]) * ("²" in work), f"{work} {sign} {result}"
    return results
