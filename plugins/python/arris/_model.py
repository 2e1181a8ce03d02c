"""Copying, writing and drawing, which meshes and assets do alike."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, Self, TypeVar

from . import _core
from ._errors import BadValue
from ._results import Report, announced
from ._running import Subject
from ._types import AnyPath, Array, Progress

Member = TypeVar("Member")


def member_called(members: dict[str, Member], word: str, name: str) -> Member:
    if word not in members:
        raise BadValue(f"{name} must be one of {', '.join(members)}, not {word!r}")
    return members[word]


class Picture:
    """A notebook shows it."""

    def __init__(self, pixels: Array) -> None:
        self._pixels = pixels

    @property
    def pixels(self) -> Array:
        """Rows from the top, columns, and red, green and blue as bytes."""
        return (self._pixels / 257).round().astype("uint8")

    def write(self, path: AnyPath) -> None:
        """Save it as a PNG."""
        _core.write_png(self._pixels, path)

    def _repr_png_(self) -> bytes:
        return _core.encode_png(self._pixels, False)


class Model(Subject):
    """A mesh or an asset."""

    __slots__ = ()

    @abstractmethod
    def copy(self) -> Self: ...

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def write(
        self,
        path: AnyPath,
        *,
        compress: Literal["none", "quantize", "meshopt", "draco"] = "none",
        position_bits: int = 14,
        uv_bits: int = 12,
        text: bool = False,
        big_endian: bool = False,
        replace_companions: bool = False,
        threads: int = 0,
        progress: Progress = None,
    ) -> Report:
        """Write a file, in the format of its extension. It warns of what that cannot hold.

        Args:
            compress: How to make glTF small, to so many `position_bits` and `uv_bits`.
            text: Write STL and PLY as text.
            big_endian: Write binary PLY with the most significant byte first.
            replace_companions: Let an MTL or a buffer replace someone else's file.
        """
        codec = member_called(dict(_core.Compression.__members__), compress, "compress")
        options = _core.WriteOptions(
            text, big_endian, replace_companions, codec, position_bits, uv_bits
        )
        return announced(self._target()._write(os.fspath(path), options, threads, progress))

    def view(
        self,
        show: str | Sequence[str] = "shaded",
        *,
        size: int | tuple[int, int] = 512,
        yaw: float = 30,
        pitch: float = 20,
        zoom: float = 1,
        z_up: bool = False,
    ) -> Picture:
        """Draw it, in the modes of `arris view --show`, such as "checker,wire"."""
        modes = [each.strip() for each in (show.split(",") if isinstance(show, str) else show)]
        sides = size if isinstance(size, tuple) else (size, size)
        return Picture(self._target()._picture(modes, sides, yaw, pitch, zoom, z_up))

    def _repr_png_(self) -> bytes:
        return self.view("texture")._repr_png_()
