"""The operators and shapes that this process knows."""

import json
import threading
from collections.abc import Callable, Mapping
from typing import NamedTuple, NotRequired, TypedDict

from . import _core


class Parameter(TypedDict):
    """One parameter, as `arris ops --json` gives it."""

    name: str
    type: str
    help: str
    required: bool
    default: NotRequired[str]
    minimum: NotRequired[float]
    above: NotRequired[float]
    maximum: NotRequired[float]
    choices: NotRequired[list[str]]
    size: NotRequired[int]


class Descriptor(TypedDict):
    """One operator or shape, as `arris ops --json` gives it."""

    name: str
    kind: str
    summary: str
    details: str
    parameters: list[Parameter]
    any_of: list[list[str]]
    needs: list[str]
    changes: list[str]
    examples: list[str]
    origin: str
    family: str
    hides_builtin: bool
    in_scene_space: bool


class Script(NamedTuple):
    """An operator that is written in Python."""

    function: Callable[..., object]
    native: _core.Operator


class Catalogue:
    """It never changes, so a job may go on with one while another thread loads a plugin."""

    def __init__(self, compiled: _core.Registry, scripts: Mapping[str, Script]) -> None:
        self.compiled = compiled
        self.scripts = scripts
        self.registry = compiled
        for script in scripts.values():
            self.registry = self.registry.with_script(script.native)
        self._json = self.registry.json()
        self.descriptors = {each["name"]: each for each in self.new_descriptors()}

    def new_descriptors(self) -> list[Descriptor]:
        described: list[Descriptor] = json.loads(self._json)
        return described

    def type_of(self, operator: str, parameter: str) -> str | None:
        known = self.descriptors[operator]["parameters"] if operator in self.descriptors else []
        return next((each["type"] for each in known if each["name"] == parameter), None)


current = Catalogue(_core.Registry.builtin(), {})
changing = threading.RLock()


def descriptors() -> list[Descriptor]:
    """Every operator and shape, a loaded plugin's too, in order of name."""
    return current.new_descriptors()
