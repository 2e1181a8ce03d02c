"""Turns what users have into the arrays that the kernel takes. It checks the numbers itself."""

from collections.abc import Sized
from itertools import chain
from typing import Any

import numpy as np

from ._errors import BadType, BadValue
from ._types import Array, ArrayLike


def as_array(values: object, name: str) -> Array:
    try:
        return np.asarray(values)
    except ValueError:
        raise BadValue(f"{name} must have rows of one length") from None


def corners_and_sizes(faces: Any, sizes: ArrayLike | None) -> tuple[Any, ArrayLike | None]:
    """The points of all the corners in turn, and each face's size unless all are triangles."""
    if faces is None or sizes is not None:
        return () if faces is None else faces, sizes
    if isinstance(faces, list | tuple) and all(isinstance(face, Sized) for face in faces):
        return list(chain.from_iterable(faces)), [len(face) for face in faces]
    table = as_array(faces, "faces")
    if table.size > 0 and (table.ndim != 2 or table.shape[1] < 3):
        raise BadValue(
            f"faces must have the shape (n, 3) or wider, not {table.shape}, unless face_sizes "
            "is given"
        )
    is_plain = table.size == 0 or table.shape[1] == 3
    return table.reshape(-1), None if is_plain else np.full(len(table), table.shape[1])


def as_colors(values: ArrayLike) -> Array:
    """RGBA from 0 to 1, from RGB or RGBA, where bytes run to 255."""
    colors = as_array(values, "colours")
    if colors.dtype == np.uint8:
        colors = colors / 255
    elif colors.dtype.kind in "iu" and (colors > 1).any():
        raise BadValue("colours must run from 0 to 1, or else be of the type uint8")
    if colors.ndim == 2 and colors.shape[1] == 3:
        colors = np.column_stack([colors, np.ones(len(colors))])
    return colors


def as_pixels(values: object) -> Array:
    """Rows from the top, columns and channels, in 16 bits."""
    image = as_array(values, "an image")
    if image.ndim not in (2, 3):
        raise BadValue(f"an image must have the shape (h, w) or (h, w, 1 to 4), not {image.shape}")
    if image.dtype == np.uint8:
        image = image * np.uint16(257)
    elif image.dtype.kind in "fb":
        if not ((image >= 0) & (image <= 1)).all():
            raise BadValue("an image of floats must run from 0 to 1, and have no NaN")
        image = np.rint(image * np.array([65535.0], np.float32))
    elif image.dtype.newbyteorder("=") != np.uint16:
        raise BadType(f"an image must be of uint8, uint16 or floats, not {image.dtype}")
    return np.ascontiguousarray(np.atleast_3d(image), np.uint16)


def as_shares(pixels: Array) -> Array:
    return pixels / np.float32(65535)


def as_finite(values: object, shape: tuple[int, ...], name: str) -> Array:
    array = as_array(values, name)
    if array.dtype.kind not in "iuf":
        raise BadType(f"{name} must hold real numbers, not {array.dtype}")
    if array.shape != shape:
        raise BadValue(f"{name} must have the shape {shape}, not {array.shape}")
    if not (np.abs(array) <= np.finfo(np.float32).max).all():
        raise BadValue(f"{name} must be finite, and have no NaN")
    return array.astype(np.float64)


def axes_of(matrix: ArrayLike) -> list[float]:
    """The images of the axes and of the origin, from a matrix that acts on columns."""
    square = as_finite(matrix, (4, 4), "a transform")
    if square[3].tolist() != [0, 0, 0, 1]:
        raise BadValue("a transform's last row must be 0, 0, 0, 1; transpose it if it acts on rows")
    return list(square[:3].T.flat)


def matrix_of(axes: list[float]) -> Array:
    matrix = np.vstack([np.reshape(axes, (4, 3)).T, [0, 0, 0, 1]])
    matrix.flags.writeable = False
    return matrix


def spread_rays(origins: ArrayLike, directions: ArrayLike) -> tuple[Array, Array]:
    """Lets one origin, or one direction, serve every ray."""
    start, way = as_array(origins, "origins"), as_array(directions, "directions")
    if start.shape == (3,) and way.ndim == 2:
        start = np.broadcast_to(start, (len(way), 3))
    if way.shape == (3,) and start.ndim == 2:
        way = np.broadcast_to(way, (len(start), 3))
    return np.atleast_2d(start), np.atleast_2d(way)
