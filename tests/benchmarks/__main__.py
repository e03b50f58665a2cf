"""Run the benchmarks and print the tables of docs/performance.md.

Surprise is timed if it is installed here. LensKit is timed if --lenskit names a Python that has it.
"""

import argparse
from pathlib import Path

from tests.benchmarks import data, engine, exercises, hall, page, takehome
from webapp.cli.serve import raise_open_file_limit

PARTS = {
    "engine": lambda given: engine.run(given.movielens, given.lenskit, given.seed, given.quick),
    "page": lambda given: page.run(given.movielens, given.seed),
    "data": lambda given: data.run(given.seed),
    "hall": lambda given: hall.run(given.seed, given.movielens),
    "exercises": lambda given: exercises.run(given.seed),
    "take-home": lambda given: takehome.run(given.seed),
}

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
parser.add_argument("--movielens", type=Path, metavar="PATH", help="ml-latest-small, or its ratings.csv")
parser.add_argument("--lenskit", type=Path, metavar="PYTHON", help="a Python that has LensKit")
parser.add_argument("--seed", type=int, default=0, help="for the generated tables")
parser.add_argument("--quick", action="store_true", help="leave the million ratings out of the engine's part")
options = parser.parse_args()
raise_open_file_limit()
for name in options.only or PARTS:
    print(f"## {name.capitalize()}\n\n{PARTS[name](options)}\n", flush=True)
