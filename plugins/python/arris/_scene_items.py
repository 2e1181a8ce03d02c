"""What an asset lists besides meshes. They are values: change one with `dataclasses.replace`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from . import _core
from ._errors import BadType
from ._types import Array, ArrayLike

IDENTITY = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))


@dataclass(frozen=True, eq=False)
class Instance:
    """One place where a mesh stands. The transform is 4 by 4, and acts on columns."""

    mesh: int
    transform: ArrayLike = IDENTITY
    name: str = ""

    @classmethod
    def _from_plain(cls, plain: Any) -> Self:
        from ._arrays import matrix_of

        return cls(plain[0], matrix_of(plain[1]), plain[2])

    def _plain(self) -> Any:
        from ._arrays import axes_of

        return self.mesh, axes_of(self.transform), self.name


@dataclass(frozen=True)
class Texture:
    """An encoded image, such as a PNG: a file, or bytes that the asset holds."""

    name: str = ""
    file: Path | None = None
    data: bytes = field(default=b"", repr=False)
    mime_type: str = ""
    _rest: Any = field(default=((0, 0), False), repr=False, compare=False)

    @classmethod
    def from_pixels(cls, pixels: ArrayLike, name: str = "", *, sixteen_bits: bool = False) -> Self:
        """A PNG, from rows of uint8, of uint16 or of floats from 0 to 1, starting at the top.

        Only an image of one channel can have `sixteen_bits`.
        """
        from ._arrays import as_pixels

        return cls(name, None, _core.encode_png(as_pixels(pixels), sixteen_bits), "image/png")

    def pixels(self) -> Array:
        """Rows from the top, columns and channels, as floats from 0 to 1."""
        from ._arrays import as_shares

        return as_shares(_core.decode_image(self.file, self.data, self._rest[1]))

    def _plain(self) -> Any:
        return tuple(vars(self).values())


@dataclass(frozen=True)
class Material:
    """What materials have in common across formats. It carries all else that its file said.

    Its textures are positions in the asset's `textures`.
    """

    name: str = ""
    base_color: tuple[float, float, float, float] = (1, 1, 1, 1)
    emissive: tuple[float, float, float] = (0, 0, 0)
    metallic: float = 0
    roughness: float = 1
    double_sided: bool = False
    unlit: bool = False
    base_color_texture: int | None = None
    normal_texture: int | None = None
    emissive_texture: int | None = None
    _rest: Any = field(default=((0, 0), (), ()), repr=False, compare=False)

    @classmethod
    def _from_plain(cls, plain: Any) -> Self:
        return cls(plain[0], tuple(plain[1]), tuple(plain[2]), *plain[3:])

    def _plain(self) -> Any:
        from ._arrays import as_finite

        as_finite(self.base_color, (4,), "base_color")
        as_finite(self.emissive, (3,), "emissive")
        as_finite((self.metallic, self.roughness), (2,), "metallic and roughness")
        return tuple(vars(self).values())


def plain_list(items: Any, kind: type[Instance | Texture | Material]) -> list[Any]:
    items = list(items)
    for item in items:
        if not isinstance(item, kind):
            raise BadType(f"each must be an arris.{kind.__name__}, not {type(item).__name__}")
    return [item._plain() for item in items]
