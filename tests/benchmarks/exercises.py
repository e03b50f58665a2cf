"""How long exercises take to make, and how often a wrong solution's mistake is named."""

import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.report import duration, table, verdict
from tests.harness import COMMAND
from tests.practice.diagnosing import tally
from webapp.page.homework import FORMATS, Order


def run(seed: int) -> str:
    return f"{timing(seed)}\n\n{diagnosis(seed)}"


def timing(seed: int) -> str:
    first, times = 1000 * (seed + 1), []
    for each in range(first, first + 200):
        start = time.perf_counter()
        Order.of("1", str(each), [], "lecture", "print").file()
        times.append(time.perf_counter() - start)
    times.sort()
    rows = [
        ["One exercise with its key: median", duration(median(times)), verdict("under 0.5 s", median(times) < 0.5)],
        ["The same: 99th percentile of 200", duration(times[197]), verdict("under 0.5 s", times[197] < 0.5)],
    ]
    for count, format, limit in [(1, "print", 0.5), *((200, format, 30) for format in FORMATS)]:
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--out", Path(folder) / "out", "--count", count, "--seed", first, "--format", format]
            start = time.perf_counter()
            subprocess.run([*COMMAND, "exercises", *map(str, flags)], check=True, capture_output=True)
            took = time.perf_counter() - start
        rows.append(
            [f"The whole command: {count} for `{format}`", duration(took), verdict(f"under {limit} s", took < limit)]
        )
    return table(["Work", "Time", "Target"], rows)


def diagnosis(seed: int) -> str:
    first = 1000 * (seed + 1)
    counts = tally(range(first, first + 100))
    sound = counts.pop(("sound, by hand", True))
    outcomes = ["named", "another", "no name", "taken as right"]
    rows = [
        [way[0].upper() + way[1:], "listed" if listed else "not listed", f"{each.total():,}"]
        + [f"{each[outcome] / each.total():.1%}" for outcome in outcomes]
        for (way, listed), each in sorted(counts.items(), key=lambda item: not item[0][1])
    ]
    headings = ["What is marked", "The bug is", "Answers", "Named", "Another named", "None named", "Taken as right"]
    right = f"Sound work that was rounded by hand was marked right {sound['right']:,} times in {sound.total():,}."
    return f"{table(headings, rows)}\n\n{right}"
