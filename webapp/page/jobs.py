"""Work that is too slow for a screen. The page asks for it a slice at a time, apart from its edits.

So it needs no thread of its own, it has progress to show, and it stops when the page stops asking.
"""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from webapp.model.errors import InputError
from webapp.page.scene import Scene

# Each item is the fraction that is done, and what there is to draw so far.
Progress = Iterator[tuple[float, object]]
SLICE = 0.25  # seconds, after which no more is begun
KEPT = 4  # of each kind


@dataclass(eq=False)
class Job:
    name: str
    question: str  # names all that it depends on, besides the ratings
    work: Progress
    plot: object = None  # or a sentence that says why there is none
    done: float = 0
    finished: bool = False

    def advance(self) -> None:
        until = time.monotonic() + SLICE
        try:
            for done, plot in self.work:
                self.done, self.plot = done, plot
                if done < 1 and time.monotonic() >= until:
                    return
        except InputError as error:
            self.plot = str(error)
        self.finished = True


@dataclass(frozen=True)
class Refit:
    """A kind of job. Its jobs are kept with the fit, for every screen that shows them."""

    name: str
    work: Callable[[Scene], Progress]
    reads: Callable[[Scene], object] = lambda scene: scene.table.method

    def job(self, scene: Scene) -> Job:
        """Return the scene's job as it stands, which may be unbegun. This does none of its work."""
        question = f"{self.name} {zlib.crc32(repr(self.reads(scene)).encode()):x}"
        kept = scene.result.plots.get(question) if scene.result else None
        return kept if isinstance(kept, Job) else Job(self.name, question, self.work(scene))

    def advance(self, scene: Scene, alone: Callable[[Job], AbstractContextManager[object]] = nullcontext) -> Job:
        """Do a slice of the scene's job. `alone` keeps others from the job meanwhile, where they share it."""
        assert scene.result is not None
        job, kept = self.job(scene), scene.result.plots
        kept[job.question] = job
        for question in [each for each in list(kept) if each.startswith(f"{self.name} ")][:-KEPT]:
            kept.pop(question, None)
        try:
            with alone(job):
                job.advance()
        except Exception:  # or what it had drawn so far would pass for the whole
            kept.pop(job.question, None)
            raise
        return job


def finished(scene: Scene) -> list[str]:
    """Name the finished jobs, so that a screen that others follow can tell when it is out of date."""
    kept = list(scene.result.plots.values()) if scene.result else []
    return [job.question for job in kept if isinstance(job, Job) and job.finished]
