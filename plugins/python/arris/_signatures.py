"""How a descriptor reads in Python: its call's name, parameters and docstring."""

import inspect
import keyword

from ._catalogue import Descriptor, Parameter

TYPES = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "length": "float | str",
    "angle": "float",
    "vector": "ArrayLike",
    "list": "ArrayLike",
    "text": "str | Sequence[str]",
    "image": "ArrayLike | AnyPath",
    "mesh": "Mesh | Asset | AnyPath",
    "path": "AnyPath",
}
KEYWORD = inspect.Parameter.KEYWORD_ONLY
POSITIONAL = inspect.Parameter.POSITIONAL_OR_KEYWORD
CONTROLS = (
    inspect.Parameter("threads", KEYWORD, default=0, annotation="int"),
    inspect.Parameter("progress", KEYWORD, default=None, annotation="Progress"),
)


def python_name(name: str) -> str:
    name = name.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) or name == "self" else name


def sets_the_stage(descriptor: Descriptor) -> bool:
    return descriptor["family"] == "stage"


def default_of(parameter: Parameter) -> object:
    if parameter["required"]:
        return inspect.Parameter.empty
    text, kind = parameter.get("default"), parameter["type"]
    if text is None or kind in ("choice", "text", "path") or text.endswith("%"):
        return text
    if kind in ("vector", "list"):
        return tuple(float(each) for each in text.split(","))
    return text == "true" if kind == "flag" else int(text) if kind == "integer" else float(text)


def parameter_for(parameter: Parameter, is_first: bool) -> inspect.Parameter:
    default = default_of(parameter)
    annotation = TYPES.get(parameter["type"]) or f"Literal{parameter['choices']}"
    is_positional = is_first and (parameter["required"] or parameter["type"] == "mesh")
    return inspect.Parameter(
        python_name(parameter["name"]),
        POSITIONAL if is_positional else KEYWORD,
        default=default,
        annotation=annotation + (" | None" if default is None else ""),
    )


def controls_of(descriptor: Descriptor) -> list[inspect.Parameter]:
    """`threads` and `progress`, unless the operator has parameters of those names."""
    own = {each["name"] for each in descriptor["parameters"]}
    return [each for each in CONTROLS if each.name not in own and not sets_the_stage(descriptor)]


def signature_of(descriptor: Descriptor) -> inspect.Signature:
    is_shape = descriptor["kind"] == "shape"
    return inspect.Signature(
        [
            *([] if is_shape else [inspect.Parameter("self", POSITIONAL)]),
            *(parameter_for(each, n == 0) for n, each in enumerate(descriptor["parameters"])),
            *controls_of(descriptor),
        ],
        return_annotation=(
            "Mesh" if is_shape else "Stage" if sets_the_stage(descriptor) else "Report"
        ),
    )


def docstring_of(descriptor: Descriptor) -> str:
    arguments = "".join(
        f"\n    {python_name(each['name'])}: {each['help']}" for each in descriptor["parameters"]
    )
    paragraphs = [descriptor["summary"] + ".", descriptor["details"]]
    if sets_the_stage(descriptor):
        paragraphs.append("It holds for the operators that are called on what it returns.")
    return "\n\n".join(filter(None, [*paragraphs, arguments and "Args:" + arguments]))
