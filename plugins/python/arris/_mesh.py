"""The mesh. Its handles, walks and edits are in `_core.Mesh`."""

import os
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, Self

from . import _core
from ._attributes import Attributes
from ._errors import BadValue, warn
from ._model import Model
from ._results import (
    Buffers,
    Curvatures,
    Finding,
    Places,
    SurfaceDistance,
    Topology,
    UvFigures,
    announced,
)
from ._types import AnyPath, ArrayLike, Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PICKLE_VERSION = 1


def check_pickle_version(version: int) -> None:
    if version != PICKLE_VERSION:
        raise BadValue(f"the pickle is of version {version}, which a later arris wrote")


class Mesh(_core.Mesh, Model):
    """A polygon half-edge mesh. Every registered operator is a method, and returns its report.

    Its arrays are read-only copies, with a row for each element and no gaps.
    """

    __slots__ = ("__weakref__",)

    def __init__(
        self,
        points: ArrayLike = (),
        faces: ArrayLike | Sequence[Sequence[int]] | None = None,
        *,
        face_sizes: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        """Build one from any polygons. Equal positions are not merged: see `weld`.

        Args:
            points: Three coordinates for each.
            faces: Rows of `points`: an array of the shape (n, 3) or wider, or lists of any lengths.
            face_sizes: The corners in each face, if `faces` has them all in one row.
            uvs: With `normals` and `colors`, values for each point, which go to its corners.
        """
        is_empty = isinstance(points, tuple) and not points
        if is_empty and all(each is None for each in (faces, face_sizes, uvs, normals, colors)):
            super().__init__()
            return
        from ._arrays import as_array, corners_and_sizes

        built, dropped = self._build(points, *corners_and_sizes(faces, face_sizes))
        super().__init__(built)
        if dropped > 0:
            warn([f"dropped {dropped} of the faces, which have fewer than three distinct points"])
        for name, given in (("uv", uvs), ("normal", normals), ("color", colors)):
            if given is not None:
                values = as_array(given, name + "s")
                if values.shape[:1] != (self.point_count,) or self.face_count == 0:
                    raise BadValue(
                        f"{name}s needs faces, and a row for each of the {self.point_count} "
                        f"points; it has the shape {values.shape}"
                    )
                self.corner_attributes[name] = values[self.corner_points]

    @classmethod
    def _around(cls, native: _core.Mesh) -> Self:
        mesh = cls.__new__(cls)
        _core.Mesh.__init__(mesh, native)
        return mesh

    @property
    def polygons(self) -> list[list[int]]:
        """For each face, the rows of `points` at its corners."""
        corners = self.corner_points.tolist()
        return [corners[a:b] for a, b in pairwise(accumulate(self.face_sizes.tolist(), initial=0))]

    @property
    def point_attributes(self) -> Attributes:
        """Such as "joints" and "weights"."""
        return Attributes(self, _core.Element.point)

    @property
    def corner_attributes(self) -> Attributes:
        """Such as "uv", "normal", "tangent" and "color"."""
        return Attributes(self, _core.Element.corner)

    @property
    def face_attributes(self) -> Attributes:
        """Such as "material"."""
        return Attributes(self, _core.Element.face)

    @property
    def edge_attributes(self) -> Attributes:
        """Such as "sharp"."""
        return Attributes(self, _core.Element.edge)

    @property
    def vertex_attributes(self) -> Attributes:
        """Those of each fan of faces. Most values belong on points or corners."""
        return Attributes(self, _core.Element.vertex)

    @property
    def half_edge_attributes(self) -> Attributes:
        """Those of each side of an edge."""
        return Attributes(self, _core.Element.half_edge)

    def buffers(self) -> Buffers:
        """Indexed triangles of floats, with vertices repeated at seams."""
        return Buffers(**self._buffers())

    def topology(self) -> Topology:
        """Count its elements, and its open and non-manifold ones."""
        return Topology(*self._topology())

    def measure_uvs(self, set: int = 0) -> UvFigures:
        """Count the charts of a set of UVs, and measure them."""
        return UvFigures(*self._measure_uvs(set))

    def curvatures(self) -> Curvatures:
        """The curvatures at each point."""
        return Curvatures(*self._curvatures().T)

    def laplacian(self, *, intrinsic: bool = True) -> "tuple[csr_array[Any], csr_array[Any]]":
        """The cotangent matrix, which is positive semi-definite, and the diagonal one of masses.

        It needs SciPy. With `intrinsic`, no weight is negative, however poor the triangles.
        """
        from scipy.sparse import csr_array

        size, *both = self._laplacian(intrinsic)
        cotangents, masses = (csr_array((v, (r, c)), shape=(size, size)) for v, r, c in both)
        return cotangents, masses

    def sample(self, count: int, *, seed: int = 0) -> Places:
        """Random places, evenly by area. A seed gives the same ones on every machine."""
        if count < 0 or seed < 0:
            raise BadValue("count and seed must be at least 0")
        return Places(*_core.sample(self, count, seed))

    def distance_to(
        self, other: "Mesh", *, threads: int = 0, progress: Progress = None
    ) -> SurfaceDistance:
        """How far this surface is from another."""
        return SurfaceDistance(*self._distance_to(other, threads, progress))

    def check(
        self,
        *,
        closed: bool = False,
        solid: bool = False,
        uv_set: int | None = None,
        join_equal_positions: bool = False,
        threads: int = 0,
        progress: Progress = None,
    ) -> list[Finding]:
        """The findings of `arris check`. A mesh from glTF needs `join_equal_positions`."""
        found = self._check(closed, solid, uv_set, join_equal_positions, threads, progress)
        return [Finding(*each) for each in found]

    def copy(self) -> Self:
        """A mesh of its own, which accepts the handles that are live now."""
        return self._around(self._copy())

    def __getstate__(self) -> tuple[int, Any]:
        return PICKLE_VERSION, self._state()

    def __setstate__(self, state: tuple[int, Any]) -> None:
        check_pickle_version(state[0])
        _core.Mesh.__init__(self, self._from_state(state[1]))

    def __repr__(self) -> str:
        return f"<arris.Mesh: {self.point_count} points, {self.face_count} faces>"


def read_mesh(
    path: AnyPath,
    *,
    allow_outside_files: bool = False,
    hidden_nodes: bool = False,
    bind_pose: bool = False,
    threads: int = 0,
    progress: Progress = None,
) -> Mesh:
    """Read a file as one mesh, as its scene shows it. `read` keeps materials and the scene."""
    options = _core.ReadOptions(allow_outside_files, False, hidden_nodes, bind_pose)
    mesh, report = _core.Mesh._read(os.fspath(path), options, threads, progress)
    announced(report)
    return Mesh._around(mesh)
