"""The test kit for operators."""

from collections.abc import Callable, Iterable, Mapping

from . import _catalogue, _core
from ._errors import BadValue
from ._mesh import Mesh
from ._model import member_called
from ._running import raised
from ._steps import SpelledSteps, Step
from ._types import AnyPath

__all__ = ["conforms", "fixtures"]


def fixtures() -> dict[str, Mesh]:
    """New copies of the kit's small meshes, such as "bare_cube" and "three_fins"."""
    return {name: Mesh._around(mesh) for name, mesh in _core.fixtures().items()}


def conforms(
    operator: Callable[..., object] | str | Step,
    *,
    meshes: Mapping[str, Mesh] | None = None,
    skip: Iterable[str] = (),
    level: int = 1,
    failure_folder: AnyPath | None = "arris-failures",
) -> bool:
    """Put an operator through the checks that every one must pass, on every fixture.

    It returns True, or raises `AssertionError` with the first failure of each check.

    Args:
        operator: Its function or its name, to try its defaults and examples; or else one step.
        meshes: More to try it on, by name.
        skip: The checks that it is known to fail, such as "closed".
        level: 2 adds the stricter checks.
        failure_folder: Where a failure leaves its meshes and a picture.
    """
    __tracebackhide__ = True
    catalogue = _catalogue.current
    if callable(operator):
        names = [name for name, each in catalogue.scripts.items() if each.function is operator]
        if not names:
            raise BadValue(f"{operator} is not registered; put @arris.operator before it")
        operator = names[0]
    given = SpelledSteps([operator], catalogue)
    if given.images or given.meshes or given.assets:
        raise BadValue("a step to try must name its images and meshes as files or shapes")
    checks = [member_called(dict(_core.Check.__members__), each, "skip") for each in skip]
    raised.error = None
    failure = catalogue.registry.nonconformity(
        given.steps[0], meshes or {}, checks, failure_folder, level
    )
    cause, raised.error = raised.error, None
    if cause is not None and not isinstance(cause, Exception):
        raise cause
    if failure:
        raise AssertionError(failure) from cause
    return True
