"""Reads an operator's parameters from its function's annotations and docstring."""

import inspect
import math
import re
import types
import typing
from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from . import _core
from ._errors import BadType, BadValue
from ._mesh import Mesh
from ._steps import Percent, spelled, step_name
from ._types import Array


class Kind(NamedTuple):
    word: str


class Range(NamedTuple):
    """Limits a parameter's numbers: `Annotated[int, arris.Range(1, 8)]`."""

    low: float = -math.inf
    high: float = math.inf


Length: TypeAlias = Annotated[float, Kind("length")]
Angle: TypeAlias = Annotated[float, Kind("angle")]
Image: TypeAlias = Annotated[Array, Kind("image")]
Vector: TypeAlias = tuple[float, float, float]

KINDS: list[tuple[object, str]] = [
    (bool, "flag"),
    (int, "integer"),
    (float, "number"),
    (str, "text"),
    (Path, "path"),
    (Mesh, "mesh"),
    (Vector, "vector"),
    (list[float], "list"),
    (Sequence[float], "list"),
]
SECTION = re.compile(r"^(?:Args:|Arguments:|Parameters:?|Returns:?|Raises:?|:param .*)$", re.M)


class Docstring:
    """A summary, details, and help for each parameter, in Google's, NumPy's or Sphinx's style."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._text = re.sub(r" +$", "", inspect.getdoc(function) or "", flags=re.M)
        summary, _, details = SECTION.split(self._text)[0].partition("\n\n")
        self.summary = " ".join(summary.split()).removesuffix(".")
        self.details = " ".join(details.split())

    def help_for(self, name: str) -> str:
        heading = rf"(?::param (?:\S+ )?{name}:|{name}(?: \(.*?\))?:|{name}(?: :.*)?$)"
        found = re.search(rf"^( *){heading}(.*(?:\n\1 +\S.*)*)", self._text, re.M)
        return " ".join(found[2].split()).removesuffix(".") if found else ""


def without_none(hint: Any) -> Any:
    others = [each for each in typing.get_args(hint) if each is not type(None)]
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return others[0] if is_union and len(others) == 1 else hint


class Argument:
    """One parameter of an operator: how it is declared, and how its value reaches the function."""

    def __init__(self, parameter: inspect.Parameter, hint: Any, help: str) -> None:
        self.name = parameter.name
        self._choices: list[object] = []
        hint = without_none(hint or type(parameter.default))
        notes: tuple[object, ...] = ()
        if typing.get_origin(hint) is Annotated:
            hint, notes = without_none(hint.__origin__), hint.__metadata__
        self._kind = next((n.word for n in notes if isinstance(n, Kind)), None) or self._plain(hint)
        default = None if parameter.default is parameter.empty else parameter.default
        is_percent = isinstance(default, Percent) or str(default).endswith("%")
        is_text = self._kind in ("text", "path")
        self.native = _core.Parameter(
            step_name(self.name),
            help,
            self._kind,
            parameter.default is parameter.empty,
            next((each for each in notes if isinstance(each, Range)), Range()),
            [spelled(each, self.name) for each in self._choices],
            None if default is None or is_text else self._numbers(default),
            spelled(default, self.name) if default is not None and is_text else None,
            is_percent and self._kind == "length",
        )

    def _plain(self, hint: Any) -> str:
        if typing.get_origin(hint) is Literal:
            self._choices = list(typing.get_args(hint))
        elif isinstance(hint, type) and issubclass(hint, Enum):
            self._choices = list(hint)
        kind = "choice" if self._choices else next((k for t, k in KINDS if t == hint), None)
        if kind is None:
            raise BadType(
                f"{self.name} must be a bool, int, float, str, Path, Literal, Enum, list[float], "
                "or arris's Length, Angle, Vector, Image or Mesh"
            )
        return kind

    def _numbers(self, default: object) -> list[float]:
        try:
            if self._kind in ("choice", "flag"):
                return [(self._choices or [False, True]).index(default)]
            text = spelled(default, self.name).removesuffix("%" if self._kind == "length" else "")
            numbers = [float(each) for each in text.split(",") if each]
            count = {"vector": 3, "list": len(numbers), "image": -1, "mesh": -1}.get(self._kind, 1)
            is_whole = self._kind != "integer" or all(each.is_integer() for each in numbers)
            if len(numbers) == count and is_whole:
                return numbers
        except ValueError:
            pass
        raise BadValue(f"{self.name} cannot have the default {default!r}")

    def value(self, given: Any) -> object:
        if self._kind == "image":
            from ._arrays import as_shares

            return as_shares(given)
        if self._kind == "mesh":
            return Mesh._around(given)
        return self._choices[given] if self._kind == "choice" else given
