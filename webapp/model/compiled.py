"""Runs the model's loops, compiled by Numba where that pays and as they are written elsewhere.

Nothing else in the model knows of Numba or of threads, and where they are missing everything still works.
"""

import gc
import os
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Result = TypeVar("Result")
Loop = TypeVar("Loop", bound=Callable[..., Any])

AVAILABLE = find_spec("numba") is not None
# A step is one pass through an innermost loop.
STEPS_A_SECOND = 500_000_000 if AVAILABLE else 1_000_000
# Uncompiled, this many steps take about as long as loading Numba does.
WORTH_WAITING = 400_000
THREADS = min(os.cpu_count() or 1, 4) if AVAILABLE else 1

_SOURCE = zlib.crc32(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))))
_loops: list[Callable[..., Any]] = []
_ready: dict[Callable[..., Any], Callable[..., Any]] = {}
_spent: Counter[Callable[..., Any]] = Counter()
_compiling = threading.Lock()
_head_start: float | None = None


def loop(function: Loop) -> Loop:
    """Mark a function as one that Numba can compile. It stays an ordinary function."""
    _loops.append(function)
    return function


def run(
    steps: float, function: Callable[Arguments, Result], *arguments: Arguments.args, **none: Arguments.kwargs
) -> Result:
    """Call a loop for a job of so many steps. Only a large job, or many small ones, will wait for the compiler."""
    result: Result = _fastest(steps, function, arguments)(*arguments, **none)
    return result


def update(steps: float, function: Callable[..., None], *arguments: Any) -> None:
    """Run a loop that only indexes its arrays, and changes the matrices among them.

    Uncompiled, it is given lists, on which Python is several times as fast.
    """
    if (fastest := _fastest(steps, function, arguments)) is not function:
        fastest(*arguments)
        return
    lists = [each.tolist() if isinstance(each, np.ndarray) else each for each in arguments]
    function(*lists)
    for array, changed in zip(arguments, lists, strict=True):
        if np.ndim(array) == 2:
            array[:] = changed


def _fastest(steps: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    if AVAILABLE and function not in _ready:
        first = function not in _spent
        _spent[function] += int(steps)
        if steps >= WORTH_WAITING or (_head_start is None and _spent[function] >= 5 * WORTH_WAITING):
            _compile(function, arguments)
        elif first and _head_start is not None:
            threading.Thread(target=_compile, args=(function, arguments, _head_start), daemon=True).start()
    return _ready.get(function, function)


def warm(head_start: float = 2) -> None:
    """From now on, compile each loop in the background, some seconds after its first use: when the page is out."""
    global _head_start
    _head_start = head_start
    _spent.clear()


def each(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Yield the function of each item in order, on several cores. What is not asked for is not started."""
    if len(items) < 2 or THREADS < 2:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...], delay: float = 0) -> None:
    time.sleep(delay)
    with _compiling:
        if function in _ready:
            return
        import numba

        while _loops:
            numba.extending.register_jitable(error_model="numpy")(_loops.pop())
        # Numba notices a change only in a function's own file. Under a new name, no stale code is found.
        function.__qualname__ = f"{function.__name__}_{_SOURCE:x}"
        signature = tuple(map(numba.typeof, arguments))
        try:
            (fast := numba.njit(function, nogil=True, error_model="numpy", cache=True)).compile(signature)
        except Exception:  # The cache has no place, has no room or is damaged. Any other fault comes again.
            (fast := numba.njit(function, nogil=True, error_model="numpy")).compile(signature)
        _ready[function] = fast
        gc.freeze()  # Numba's many objects are here for good, and would slow every later collection.
