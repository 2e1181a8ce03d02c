"""Steps, and how Python's values are spelled in them."""

import os
from collections.abc import Iterable
from enum import Enum
from numbers import Integral, Real
from pathlib import Path

from . import _core
from ._catalogue import Catalogue
from ._errors import BadType
from ._types import AnyPath, Array

PlainStep = tuple[str, list[tuple[str, str]], Path, str]


class Percent(float):
    def __repr__(self) -> str:
        return f"percent({float(self)})"


def percent(value: float) -> float:
    """A length as a share of the diagonal: `percent(1)` is the same as "1%"."""
    return Percent(value)


def step_name(name: str) -> str:
    """`max_edge` is max-edge, and `from_` is from."""
    return name.removesuffix("_").replace("_", "-")


class Step:
    """A step whose arguments are Python's values, images and meshes too. None is the default."""

    def __init__(self, name: str, /, **arguments: object) -> None:
        self._name = step_name(name)
        self._arguments = [(step_name(k), v) for k, v in arguments.items() if v is not None]
        self._folder = Path()
        self._origin = ""

    @classmethod
    def _from_plain(cls, plain: PlainStep) -> "Step":
        step = cls("")
        step._name, arguments, step._folder, step._origin = plain
        step._arguments = [*arguments]
        return step

    def __repr__(self) -> str:
        arguments = "".join(f", {key}={value!r}" for key, value in self._arguments)
        return f"Step({self._name!r}{arguments})"


def read_steps(path: AnyPath) -> list[Step]:
    """The steps of a file, for `run`. Paths in it count from its folder."""
    return [Step._from_plain(each) for each in _core.read_steps(path)]


def spelled(value: object, name: str) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Enum):
        return step_name(value.name.lower())
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsencode(value).decode(errors="surrogateescape")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value)) + ("%" if isinstance(value, Percent) else "")
    if isinstance(value, list | tuple):
        return ",".join(spelled(each, name) for each in value)
    raise BadType(f"{name} cannot be of the type {type(value).__name__}")


class SpelledSteps:
    """Steps as text, with the images and meshes that they name."""

    def __init__(self, steps: Iterable[str | Step], catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.images: dict[str, Array] = {}
        self.meshes: dict[str, _core.Mesh] = {}
        self.assets: dict[str, _core.Asset] = {}
        self.steps = [self._plain(step) for step in steps]

    def _plain(self, step: object) -> PlainStep:
        if isinstance(step, str):
            return _core.parse_step(step)
        if not isinstance(step, Step):
            raise BadType(f"a step must be text or a Step, not {type(step).__name__}")
        arguments = [(key, self._text(step._name, key, value)) for key, value in step._arguments]
        return step._name, arguments, step._folder, step._origin

    def _text(self, operator: str, key: str, value: object) -> str:
        kind = self._catalogue.type_of(operator, key)
        if kind is None:
            return ""  # The pipeline says which name is wrong.
        if kind not in ("image", "mesh") or isinstance(value, str | os.PathLike):
            return spelled(value, key)
        name = f"<{kind} {len(self.images) + len(self.meshes) + len(self.assets) + 1}>"
        if kind == "image":
            from ._arrays import as_pixels

            self.images[name] = as_pixels(value)
        elif isinstance(value, _core.Mesh):
            self.meshes[name] = value
        elif isinstance(value, _core.Asset):
            self.assets[name] = value
        else:
            raise BadType(f"{key} must be a Mesh, an Asset or a path, not {type(value).__name__}")
        return name
