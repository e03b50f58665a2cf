"""Bytes to text."""

import io
import re
from collections import Counter
from itertools import chain, islice

from webapp.model.errors import InputError

# Unicode, and what Excel saves as CSV in each part of the world.
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode, 16-bit",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "Chinese, simplified",
    "big5hkscs": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "mac-roman": "Western European, from a Mac",
}
_SAMPLE = 1000  # lines, words or bytes
_MOST_OFFERED = 3  # besides Western
_CLOSE = 0.8  # Western text is the usual case, and brings no question unless a rival has this share of its confidence.


def decode(data: bytes, encoding: str | None) -> tuple[str, str, dict[str, str]]:
    """Return the encoding, the text, and, if names could be garbled, some words in each encoding that fits."""
    rivals = {} if encoding or data.isascii() else _guesses(data)
    chosen = encoding or next(iter(rivals), "utf-8")
    try:
        text = data.decode(chosen).lstrip("\ufeff")
    except LookupError:
        raise InputError(f"There is no encoding “{chosen}”. The usual ones are {', '.join(ENCODINGS)}.") from None
    except ValueError:
        text = "\0"
    if "\0" in text:
        what = encoding or "a usual encoding"
        raise InputError(f"The file is neither a workbook nor text in {what}. Save it as xlsx or as CSV UTF-8.")
    return chosen, text, rivals if len(rivals) > 1 else {}


def _guesses(data: bytes) -> dict[str, str]:
    """Return the encodings to choose from, the likeliest first, each with the words that set it apart."""
    import chardet  # It takes as long to load as a small file takes to evaluate.

    # A table is mostly digits and commas, so the library sees only the words that an encoding can change.
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), _SAMPLE)
    found = (word[0] for line in lines for word in re.finditer(rb"[0-9@-\xff]+", line) if not word[0].isascii())
    words = dict.fromkeys(islice(found, _SAMPLE))
    start = data[:_SAMPLE]  # UTF-16 cannot be split into words as bytes, but it shows at once.
    sample = start if b"\0" in start else b" %s " % b" ".join(words)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS, compat_names=False)
    ranking = [(sample.decode(guess["encoding"] or "utf-8", "replace"), guess["confidence"]) for guess in guesses]
    usual = {sample.decode(name, "replace"): name for name in reversed(ENCODINGS)}
    if {usual[text] for text, confidence in ranking if confidence >= _CLOSE * ranking[0][1]} == {"cp1252"}:
        return {"cp1252": ""}
    ranked = [usual[text] for text in dict(ranking)]
    offered = [name for rank, name in enumerate(ranked) if rank < _MOST_OFFERED or name == "cp1252"]
    shown = {name: [word.decode(name, "replace").strip("[]") for word in words] for name in offered}
    uses = Counter(chain.from_iterable(shown.values()))
    return {name: ", ".join(sorted(shown[name], key=lambda word: (uses[word], -len(word)))[:3]) for name in offered}
