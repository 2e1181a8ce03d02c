"""`python -m arris.stubs [PLUGIN...]` writes the type stubs of the operators and shapes.

The build runs it. Run it again with your plugins, for a type checker to know their operators too.
"""

import inspect
import re
import sys
import textwrap
from pathlib import Path

from ._catalogue import Descriptor, descriptors
from ._plugins import load_plugin
from ._signatures import KEYWORD, docstring_of, python_name, signature_of

HEAD = """\
# Written by `python -m arris.stubs`.
from collections.abc import Sequence
from typing import Literal

from ._asset import Asset
from ._mesh import Mesh
from ._results import Report
from ._running import Stage
from ._types import AnyPath, ArrayLike, Progress

"""


def declared(parameter: inspect.Parameter) -> str:
    annotation = "" if parameter.annotation is parameter.empty else f": {parameter.annotation}"
    default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
    return parameter.name + annotation + default


def stub_of(descriptor: Descriptor) -> str:
    signature = signature_of(descriptor)
    positional = [declared(p) for p in signature.parameters.values() if p.kind != KEYWORD]
    keywords = [declared(p) for p in signature.parameters.values() if p.kind == KEYWORD]
    parameters = ", ".join([*positional, *(["*", *keywords] if keywords else [])])
    text = docstring_of(descriptor).replace("\\", "\\\\").replace('"', '\\"')
    return (
        f"def {python_name(descriptor['name'])}({parameters}) -> {signature.return_annotation}:\n"
        + textwrap.indent(f'"""{text}\n"""\n', "    ")
    )


def write_stubs(folder: Path) -> None:
    shapes = [stub_of(each) for each in descriptors() if each["kind"] == "shape"]
    methods = [stub_of(each) for each in descriptors() if each["kind"] != "shape"]
    body = textwrap.indent("\n".join(methods), "    ")
    (folder / "shapes.pyi").write_text(HEAD + "\n".join(shapes), "utf-8")
    (folder / "_operators.pyi").write_text(f"{HEAD}class Operators:\n{body}", "utf-8")
    # nanobind leaves out the type's argument, which a strict checker wants.
    native = (folder / "_core.pyi").read_text("utf-8")
    (folder / "_core.pyi").write_text(re.sub(r"PathLike(?!\[)", "PathLike[str]", native), "utf-8")


if __name__ == "__main__":
    for plugin in sys.argv[1:]:
        load_plugin(plugin)
    write_stubs(Path(__file__).parent)
