"""What the text of one cell means."""

import csv
import io
import math
import re
from functools import lru_cache

from webapp.model.errors import InputError
from webapp.model.scale import Scale

REACH = 10  # A number beyond this is not a rating on any usual scale.
# The corner of an exported grid that is to be read as it stands.
STATED = re.compile(r"user \(scale {0} to {0} in steps of {0}\)".format(r"(-?\d[\d.]*(?:e-\d+)?)"))

_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(\*?)", re.I)
# A form's answer, such as "5 - Loved it", "1 (poor)" or "4 stars".
_LABELED = re.compile(r"(10|\d(?:[.,]5)?)(?: ?stars?|(?: ?[-–=:] | ?\()([^\W\d]\D+))", re.I)
_STARS = re.compile(r"([★⭐]*)(½?)☆*")
_BLANK = re.compile(
    r"[-–—_.?]*|#?n[/.]?a\.?|<na>|nan|null|none|nil|\\n|blank|missing|skip(ped)?|un(seen|rated|watched|known)"
    r"|(?!.*\b(again|would|will|won|want|worth|should)(n['’]t)?\b)"  # "Would never watch again" is a verdict
    r"\D*(\bnot?|n['’]?t|\bnever)\b\D*\b(see|seen|saw|watch|view|rate|rating|heard|know|opinion|answer|"
    r"response|applicable|familiar|sure)(e?d)?\b\D*",
    re.I,
)
_TIME = re.compile(
    r"(\w+,? )?(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[ -]\w{3,9}[ -]\d{2,4}|\w{3,9} \d\d?, \d{4})([ T,].*)?"
    r"|\d\d?:\d\d(:\d\d)?( ?[AP]M)?",
    re.I,
)
_SIGNS = str.maketrans("−．，＊", "-.,*")
_FORMULA = re.compile(r"'*[-+=@]")


def parse_rating(text: str) -> tuple[float | None, bool]:
    """Return a typed rating (None for a blank), and whether a star marks it as a test rating.

    >>> parse_rating("3,5"), parse_rating(" 4* "), parse_rating("")
    ((3.5, False), (4.0, True), (None, False))
    """
    text = text.strip()
    if not text:
        return None, False
    if number := _plain_number(text):
        return number
    raise InputError(f"{quoted(text)} is not a number.")


def without_commas(text: str, what: str) -> str:
    """Return a typed number as Python writes it. Refuse a comma that could be a decimal one, or group thousands.

    >>> without_commas("0,5", "k"), without_commas("1,000", "k"), without_commas("0,125", "k")
    ('0.5', '1000', '0.125')
    """
    text = text.strip()
    if not re.fullmatch(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        return text.replace(",", ".")
    if re.fullmatch(r"[^,]+,(?!000)\d+", text):
        raise InputError(
            f"{what}: {quoted(text)} could be {text.replace(',', '')} or {text.replace(',', '.')}. Type one."
        )
    return text.replace(",", "")


def read_block(text: str) -> list[list[str]]:
    r"""Return the rows of a block copied from a spreadsheet.

    >>> read_block('5\t\t"3,5"\r\n4*\t2\t\r\n')
    [['5', '', '3,5'], ['4*', '2', '']]
    """
    try:
        return [row or [""] for row in csv.reader(io.StringIO(text, newline=""), delimiter="\t")]
    except csv.Error:
        raise InputError("The pasted text is not a block of cells.") from None


def _plain_number(text: str) -> tuple[float, bool] | None:
    match = _NUMBER.fullmatch(text.translate(_SIGNS)) if len(text) < 40 else None
    if match and math.isfinite(value := float(match[1].replace(",", "."))):
        return value + 0.0, bool(match[2])  # Adding zero turns −0 into 0.
    return None


@lru_cache(maxsize=4096)
def number_in(text: str) -> tuple[float, bool] | None:
    """Return the number in a file's cell and whether it is starred, or None.

    >>> number_in("5 - Loved it"), number_in("★★★½"), number_in("3-4"), number_in("8 - Haven't seen it")
    ((5.0, False), (3.5, False), None, None)
    """
    if number := _plain_number(text):
        return number
    if match := _LABELED.fullmatch(text):
        return None if match[2] and _BLANK.fullmatch(match[2][:80]) else _plain_number(match[1])
    if (match := _STARS.fullmatch(text.replace("\ufe0f", ""))) and (match[1] or match[2]):
        return len(match[1]) + len(match[2]) / 2, False
    return None


def is_small(text: str) -> bool:
    return bool((number := number_in(text)) and abs(number[0]) <= REACH)


def means_blank(text: str, chosen: tuple[str, ...] = ()) -> bool:
    """Say whether text is one of the usual or the chosen ways to write "not rated".

    >>> means_blank("Haven't seen it"), means_blank("Didn't like it"), means_blank("0.0", ("0",))
    (True, False, True)
    """
    number, labeled = number_in(text), _LABELED.fullmatch(text)
    return (len(text) < 80 and bool(_BLANK.fullmatch((labeled and labeled[2]) or text))) or any(
        mark.strip().casefold() == text.casefold() or (number and number == number_in(mark.strip())) for mark in chosen
    )


def is_time(text: str) -> bool:
    return bool(_TIME.fullmatch(text))


def stating(scale: Scale) -> str:
    return f"user (scale {written(scale.low)} to {written(scale.high)} in steps of {written(scale.step)})"


def stated_scale(corner: str) -> Scale | None:
    match = STATED.fullmatch(corner)
    try:
        return Scale(*map(float, match.groups())) if match else None
    except ValueError:
        return None


def protect(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet would run as a formula."""
    return f"'{name}" if _FORMULA.match(name) else name


def unprotect(text: str) -> str:
    """Undo `protect`, and leave every other apostrophe alone.

    >>> unprotect("'=1+1"), unprotect("'Round Midnight")
    ('=1+1', "'Round Midnight")
    """
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def quoted(text: str) -> str:
    """Return text as a message shows it: short, on one line, and in quotes."""
    text = " ".join(text.split())
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"


def written(value: float) -> str:
    """Write a number with every digit that it needs, and no more.

    >>> written(4.0), written(1 / 3)
    ('4', '0.3333333333333333')
    """
    return repr(float(value)).removesuffix(".0")
