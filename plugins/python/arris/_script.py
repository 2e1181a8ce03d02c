"""Calls a function as an operator."""

import inspect
import traceback
import typing
from collections.abc import Callable, Mapping
from typing import Any

from . import _core
from ._annotations import Argument, Docstring
from ._asset import Asset
from ._errors import BadType, Cancelled, Error, StaleHandle
from ._mesh import Mesh
from ._results import PlainReport, Report
from ._running import raised

# Abseil's codes. The test kit takes a refusal as an answer, and anything internal as a fault.
OK, CANCELLED, REFUSED, INTERNAL = 0, 1, 9, 13


def plain_report(result: object) -> PlainReport:
    report = Report(result or {}) if result is None or isinstance(result, Mapping) else result
    if not isinstance(report, Report):
        raise BadType(
            "an operator edits in place, and returns None, a dict of counts or a Report, "
            f"not {type(result).__name__}"
        )
    counts = [(str(name), int(count)) for name, count in report.counts.items()]
    if counts != list(report.counts.items()) or any(count < 0 for _, count in counts):
        raise BadType("a report's counts are whole numbers from 0, by name")
    return counts, list(report.warnings)


def status_of(error: BaseException) -> tuple[int, str]:
    if isinstance(error, Cancelled | KeyboardInterrupt):
        return CANCELLED, "cancelled"
    if isinstance(error, Error) and not isinstance(error, StaleHandle | BadType):
        return REFUSED, str(error)
    own = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __package__
    ]
    return INTERNAL, f"{type(error).__name__}: {error}{''.join(own[:1])}"


class ScriptCall:
    """A function, with what its signature says of it."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self.docstring = Docstring(function)
        hints = typing.get_type_hints(function, include_extras=True)
        parameters = list(inspect.signature(function).parameters.values())
        subject = hints.get(parameters[0].name) if parameters else None
        if subject is Asset:
            self.kind = "asset"
        elif subject is not Mesh and hints.get("return") is Mesh:
            self.kind = "shape"
        elif parameters and subject in (Mesh, None):
            self.kind = "mesh"
        else:
            raise BadType("an operator first takes a Mesh or an Asset, and a shape returns a Mesh")
        self._contexts: list[str] = []
        self.arguments: list[Argument] = []
        for each in parameters if self.kind == "shape" else parameters[1:]:
            if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                raise BadType(f"an operator's parameters go by name, and {each} cannot")
            if hints.get(each.name) is _core.Context:
                self._contexts.append(each.name)
            else:
                help = self.docstring.help_for(each.name)
                self.arguments.append(Argument(each, hints.get(each.name), help))

    def __call__(
        self, target: Any, values: list[Any], context: _core.Context
    ) -> tuple[int, str, PlainReport]:
        try:
            keywords: dict[str, object] = dict.fromkeys(self._contexts, context)
            for argument, value in zip(self.arguments, values, strict=True):
                if value is not None:
                    keywords[argument.name] = argument.value(value)
            if self.kind == "shape":
                return OK, "", plain_report(target.assign(self._function(**keywords)))
            subject = Asset._around(target) if self.kind == "asset" else Mesh._around(target)
            return OK, "", plain_report(self._function(subject, **keywords))
        except BaseException as error:
            # Whatever asked it to stop has its own exception to raise.
            raised.error = None if isinstance(error, Cancelled) else error
            return *status_of(error), ([], [])
