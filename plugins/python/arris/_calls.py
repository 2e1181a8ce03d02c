"""Makes a method of each operator, and a function of each shape."""

from collections.abc import Callable
from typing import Any

from . import _catalogue, shapes
from ._catalogue import Descriptor
from ._errors import BadType
from ._mesh import Mesh
from ._operators import Operators
from ._running import Stage
from ._signatures import (
    POSITIONAL,
    controls_of,
    docstring_of,
    python_name,
    sets_the_stage,
    signature_of,
)
from ._steps import Step

published: set[tuple[object, str]] = set()


def call_for(descriptor: Descriptor) -> Callable[..., object]:
    name, is_shape = descriptor["name"], descriptor["kind"] == "shape"
    signature = signature_of(descriptor)
    positional = [each.name for each in signature.parameters.values() if each.kind == POSITIONAL]
    controls = [each.name for each in controls_of(descriptor)]

    def call(*given: Any, **arguments: Any) -> object:
        if len(given) > len(positional) or arguments.keys() & positional[: len(given)]:
            raise BadType(f"{python_name(name)} takes its arguments by name, and each once")
        arguments.update(zip(positional, given, strict=False))
        subject = Mesh() if is_shape else arguments.pop("self")
        settings = {each: arguments.pop(each) for each in controls if each in arguments}
        step = Step(name, **arguments)
        if sets_the_stage(descriptor):
            return Stage(subject, step)
        (report,) = subject.run(step, **settings)
        return subject if is_shape else report

    call.__name__ = call.__qualname__ = python_name(name)
    call.__module__ = shapes.__name__ if is_shape else __package__
    call.__doc__ = docstring_of(descriptor)
    call.__dict__["__signature__"] = signature
    return call


def publish() -> None:
    """Brings the calls in line with the catalogue."""
    old = set(published)
    published.clear()
    for descriptor in _catalogue.current.descriptors.values():
        home = shapes if descriptor["kind"] == "shape" else Operators
        name = python_name(descriptor["name"])
        setattr(home, name, call_for(descriptor))
        published.add((home, name))
    for gone in old - published:
        delattr(*gone)
