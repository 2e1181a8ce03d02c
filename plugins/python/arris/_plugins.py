"""Adds operators: functions, files of them, and plugins in C++."""

import importlib.machinery
import importlib.util
import inspect
import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar, overload

from . import _calls, _catalogue, _core
from ._asset import Asset
from ._catalogue import Catalogue, Script
from ._errors import BadValue, Error, warn
from ._mesh import Mesh
from ._operators import Operators
from ._script import ScriptCall
from ._signatures import python_name
from ._steps import step_name
from ._types import AnyPath

Function = TypeVar("Function", bound=Callable[..., object])
Words = str | Iterable[str]
ANYTHING = ("positions", "topology", "borders", "normals", "uvs", "attributes")


def listed(words: Words) -> list[str]:
    return [
        step_name(w) for w in (words.replace(",", " ").split() if isinstance(words, str) else words)
    ]


def adopt(catalogue: Catalogue) -> None:
    added = catalogue.descriptors.keys() - _catalogue.current.descriptors.keys()
    _catalogue.current = catalogue
    _calls.publish()
    for name in sorted(added):
        method = getattr(Operators, python_name(name), None)
        if method and any(getattr(each, python_name(name)) is not method for each in (Mesh, Asset)):
            warn([f"meshes or assets already have a member {name!r}; use run({name!r})"])


@overload
def operator(function: Function, /) -> Function: ...
@overload
def operator(
    *,
    name: str | None = None,
    changes: Words = ANYTHING,
    needs: Words = (),
    examples: Words = (),
    manages_shading: bool = False,
) -> Callable[[Function], Function]: ...
def operator(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    changes: Words = ANYTHING,
    needs: Words = (),
    examples: Words = (),
    manages_shading: bool = False,
) -> Function | Callable[[Function], Function]:
    """Register a function as an operator, and return it unchanged.

    It first takes a `Mesh` or an `Asset` to edit; a shape takes neither, and returns a `Mesh`. Its
    parameters and their help come from its signature and its docstring. Defining it again in the
    same module replaces it.

    Args:
        name: In place of the function's own.
        changes: Some of positions, topology, borders, cuts, normals, uvs and attributes.
        needs: Some of triangles, normals, displacement-normals, uvs and closed.
        examples: Arguments such as "height=5%", for the help and the test kit.
        manages_shading: It renews normals and tangents itself, if it moves points.
    """

    def register(function: Function) -> Function:
        called = step_name(name or function.__name__)
        call = ScriptCall(function)
        native = _core.Operator(
            called,
            call.docstring.summary,
            call.docstring.details,
            call.kind,
            inspect.getfile(inspect.unwrap(function)),
            listed(needs),
            listed(changes),
            [examples] if isinstance(examples, str) else list(examples),
            manages_shading,
            [argument.native for argument in call.arguments],
            call,
        )
        with _catalogue.changing:
            old = _catalogue.current
            rival = old.scripts[called].function.__module__ if called in old.scripts else None
            if rival not in (None, function.__module__):
                origin = old.descriptors[called]["origin"]
                raise BadValue(f"there is already an operator called {called!r} ({origin})")
            adopt(Catalogue(old.compiled, {**old.scripts, called: Script(function, native)}))
        return function

    return register if function is None else register(function)


def run_script(file: Path) -> None:
    """As Python runs a script, it may import the modules beside it."""
    name = f"arris_plugin_{zlib.crc32(bytes(file)):x}"
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    sys.modules[name] = module = importlib.util.module_from_spec(
        importlib.machinery.ModuleSpec(name, loader)
    )
    module.__file__ = str(file)
    try:
        source = file.read_bytes()
    except OSError as error:
        raise Error(f"{file}: {error.strerror}") from error
    sys.path.append(str(file.parent))
    try:
        exec(loader.source_to_code(source, str(file)), vars(module))
    finally:
        sys.path.remove(str(file.parent))


def load_plugin(path: AnyPath) -> None:
    """Add all the operators of a `.py` file or of a compiled plugin, or else none."""
    with _catalogue.changing:
        old = _catalogue.current
        if Path(path).suffix.lower() != ".py":
            adopt(Catalogue(old.compiled.with_plugin(path), old.scripts))
            return
        try:
            run_script(Path(path).resolve())
        except BaseException:
            adopt(old)
            raise
