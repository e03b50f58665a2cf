"""`ratings-lab exercises`: homework and exams."""

import argparse
import sys
from pathlib import Path

from webapp.model.errors import InputError
from webapp.page.homework import FORMATS, Order
from webapp.practice.exercises import WORKABLE
from webapp.practice.skills import PRACTICED


def run(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="ratings-lab exercises",
        description="Write versions of an exercise with clean numbers, their answers, and the likely wrong answers.",
    )
    presets = ", ".join(WORKABLE)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the file to write")
    parser.add_argument("--count", default="1", metavar="N", help="how many versions (default: 1)")
    parser.add_argument("--seed", default="", metavar="N", help="the first version's seed (default: a random one)")
    parser.add_argument("--skills", default="", metavar="A,B", help=f"any of {', '.join(PRACTICED)} (default: all)")
    parser.add_argument("--preset", default="lecture", metavar="NAME", help=f"one of {presets} (default: lecture)")
    parser.add_argument("--format", choices=FORMATS, help="(default: by FILE's ending, or else print)")
    asked = parser.parse_args(arguments)

    by_suffix = {format.suffix: name for name, format in FORMATS.items()}
    format = asked.format or by_suffix.get(asked.out.suffix.lower(), "print")
    if asked.out.suffix.lower() == ".pdf":
        raise InputError("Paper comes as a web page. Name it .html, open it in a browser, and print it to PDF.")
    order = Order.of(asked.count, asked.seed, asked.skills.split(","), asked.preset, format)
    if not asked.out.parent.is_dir():
        raise InputError(f"Cannot write {asked.out}: there is no folder {asked.out.parent}.")

    def watch(done: int) -> None:
        if sys.stderr.isatty():
            print(f"{done} of {order.count}", end="\r" if done < order.count else "\n", file=sys.stderr)
        elif done % 20 == 0:
            print(f"{done} of {order.count}", file=sys.stderr)

    data = order.file(watch)
    try:
        asked.out.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {asked.out}: {error.strerror}.") from None
    print(f"Wrote {order.count} version{'s' * (order.count > 1)} to {asked.out}, from --seed {order.seed}.")
