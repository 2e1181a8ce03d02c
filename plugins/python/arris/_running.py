"""Runs steps on a mesh or an asset."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from . import _catalogue, _core
from ._errors import Error, warn
from ._operators import Operators
from ._results import Report
from ._steps import SpelledSteps, Step
from ._types import Progress


class Raised(threading.local):
    """What an operator in Python last raised on this thread. The kernel carries only its text."""

    error: BaseException | None = None


raised = Raised()


@contextmanager
def own_exceptions() -> Iterator[None]:
    """Puts an operator's own exception in place of the error that the kernel made of it."""
    raised.error = None
    try:
        yield
    except Error as error:
        if (original := raised.error) is None:
            raise
        original.add_note(f"arris: {error}")
        raise original from original.__cause__
    finally:
        raised.error = None


class Subject(Operators):
    """What steps run on."""

    __slots__ = ()

    def _target(self) -> _core.Mesh | _core.Asset:
        assert isinstance(self, _core.Mesh | _core.Asset)
        return self

    def _take_staging(self) -> tuple[Step, ...]:
        return ()

    def run(
        self,
        *steps: str | Step,
        keep_normals: bool = False,
        may_flatten: bool = False,
        allow_outside_files: bool = False,
        threads: int = 0,
        progress: Progress = None,
    ) -> list[Report]:
        """Run steps, such as "simplify:faces=2000", and return a report for each.

        If one fails, nothing has changed.

        Args:
            keep_normals: Leave normals and tangents alone after a step that moves points.
            may_flatten: Make a scene one mesh before a step such as `repair`, as suits an STL.
            allow_outside_files: Let the files that steps name use others outside their folders.
            threads: The most to use; 0 is one for each core. No result depends on it.
            progress: Called with the share done. If it raises, the job stops.
        """
        staging = self._take_staging()
        catalogue = _catalogue.current
        given = SpelledSteps([*staging, *steps], catalogue)
        reading = _core.ReadOptions(allow_outside_files, False, False, False)
        with own_exceptions():
            pipeline = catalogue.registry.prepare(
                given.steps, given.images, given.meshes, given.assets, reading
            )
            done = pipeline.run(self._target(), keep_normals, may_flatten, threads, progress)
        reports = [
            Report(dict(counts), tuple(warnings), step, seconds, points, faces)
            for step, (counts, warnings), seconds, points, faces in done
        ]
        warn(f"{r.step.partition(':')[0]}: {text}" for r in reports for text in r.warnings)
        return reports[len(staging) :]


class Stage(Subject):
    """What `select` and `scene` return: the subject, with those steps before each call on it."""

    __slots__ = ("_is_used", "_steps", "_subject")

    def __init__(self, subject: Subject, step: Step) -> None:
        self._subject = subject._target()
        self._steps: tuple[Step, ...] = (*subject._take_staging(), step)
        self._is_used = False

    def _target(self) -> _core.Mesh | _core.Asset:
        return self._subject

    def _take_staging(self) -> tuple[Step, ...]:
        self._is_used = True
        return self._steps

    def __del__(self) -> None:
        if not self._is_used:
            warn(["select() and scene() do nothing alone; call the operator on what they return"])
