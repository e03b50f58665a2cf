"""When the loops are compiled, each case in a new Python."""

import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from webapp.model import compiled

START = """
import sys, threading
from tests.benchmarks.tables import generate
from webapp.model import compiled
from webapp.model.evaluation import evaluate
from webapp.model.method import Method
from webapp.model.scale import Scale

def score(*shape):
    return evaluate(generate(*shape, seed=0), Scale(), Method()).rmse["neighborhood"]["test"]
"""


def printed(script, before=""):
    command = [sys.executable, "-c", before + START + script]
    return subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True, text=True).stdout


def test_a_small_table_does_not_load_numba_and_a_large_one_does():
    script = "for shape in (30, 20, 360), (300, 200, 20_000): score(*shape); print('numba' in sys.modules)"
    assert printed(script).split() == ["False", "True"]


def test_a_small_table_does_not_wait_while_the_loops_are_compiled_in_the_background():
    script = """
compiled.warm(head_start=0)
with compiled._compiling:
    before = score(30, 20, 360)
print(len(compiled._ready))
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print(len(compiled._ready), score(30, 20, 360) == before)
"""
    assert printed(script).split() == ["0", "3", "True"]


def test_it_all_runs_without_numba_or_threads():
    before = "import sys, threading; sys.modules['numba'] = threading.Thread.start = None"
    script = "compiled.warm(); print(score(20, 700, 800))"
    assert printed(script, before) == printed("print(score(20, 700, 800))")


def test_work_that_is_no_longer_wanted_is_not_started(monkeypatch):
    monkeypatch.setattr(compiled, "THREADS", 2)
    started, stopped = [], Event()

    def work(number):
        started.append(number)
        return number and stopped.wait()

    with pytest.raises(TimeoutError):
        for _ in compiled.each(work, range(100)):
            raise TimeoutError
    stopped.set()
    assert len(started) <= 3
