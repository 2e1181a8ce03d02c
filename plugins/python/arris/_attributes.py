"""A mesh's attributes on one kind of element."""

from collections.abc import Iterator, MutableMapping
from typing import Literal

from . import _core
from ._errors import BadType
from ._model import member_called
from ._types import Array, ArrayLike


class Attributes(MutableMapping[str, Array]):
    """Arrays by name, with a row for each element. Each is a read-only copy: assign to change it.

    The values follow every edit. A standard name, such as "uv", has its own type and rules.
    """

    def __init__(self, mesh: _core.Mesh, on: _core.Element) -> None:
        self._mesh = mesh
        self._on = on

    def add(
        self,
        name: str,
        values: ArrayLike,
        *,
        interpolation: Literal["linear", "unit_vector", "copy"] | None = None,
        meaning: Literal["none", "position", "offset", "normal", "tangent"] | None = None,
    ) -> None:
        """Set an attribute, and say how edits treat it.

        Args:
            interpolation: How a new element's value comes from those round it.
            meaning: What a vector does when the mesh is transformed.
        """
        if not isinstance(name, str):
            raise BadType(f"an attribute's name must be text, not {type(name).__name__}")
        is_painted = self._on in (_core.Element.corner, _core.Element.face)
        if is_painted and name.rstrip("0123456789") == "color":
            from ._arrays import as_colors

            values = as_colors(values)
        ways, meanings = dict(_core.Interpolation.__members__), dict(_core.Meaning.__members__)
        self._mesh._set_attribute(
            self._on,
            name,
            values,
            None if interpolation is None else member_called(ways, interpolation, "interpolation"),
            None if meaning is None else member_called(meanings, meaning, "meaning"),
        )

    def __getitem__(self, name: str) -> Array:
        return self._mesh._attribute(self._on, name)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self.add(name, values)

    def __delitem__(self, name: str) -> None:
        self._mesh._remove_attribute(self._on, name)

    def __contains__(self, name: object) -> bool:
        return name in self._mesh._attribute_names(self._on)

    def __iter__(self) -> Iterator[str]:
        return iter(self._mesh._attribute_names(self._on))

    def __len__(self) -> int:
        return len(self._mesh._attribute_names(self._on))

    def __repr__(self) -> str:
        return f"<{self._on.name} attributes {list(self)}>"
