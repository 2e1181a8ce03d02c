"""What calls return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ._errors import warn
from ._types import Array, Floats, Rows

PlainReport = tuple[list[tuple[str, int]], list[str]]


@dataclass(frozen=True)
class Report:
    """What a step or a writer did. `points` and `faces` are the totals after a step."""

    counts: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    step: str = ""
    seconds: float = 0
    points: int = 0
    faces: int = 0

    def count(self, name: str) -> int:
        """0 if there is no count of that name."""
        return self.counts.get(name, 0)


def announced(report: PlainReport) -> Report:
    """Issues a report's warnings."""
    warn(report[1])
    return Report(dict(report[0]), tuple(report[1]))


class Buffers(NamedTuple):
    """Indexed triangles for a GPU, with a vertex for each distinct point and corner values."""

    positions: Array
    triangles: Array
    normals: Array | None
    uvs: Array | None
    tangents: Array | None
    colors: Array | None


class Topology(NamedTuple):
    """The surface as a file would hold it: by points, so that cuts do not show."""

    points: int
    edges: int
    faces: int
    triangles: int
    open_edges: int
    non_manifold_edges: int
    misoriented_edges: int
    pinched_points: int
    euler_characteristic: int


class UvFigures(NamedTuple):
    """How good a set of UVs is. The stretch is 1 where nothing is distorted."""

    charts: int
    seam_length: float
    stretch: float
    coverage: float


class Curvatures(NamedTuple):
    """Each has a row for each point."""

    mean: Floats
    gaussian: Floats
    least: Floats
    greatest: Floats
    angle_defect: Floats
    area: Floats


class SurfaceDistance(NamedTuple):
    """How far one surface is from another, one way, and the place on it that is furthest."""

    largest: float
    rms: float
    mean: float
    furthest: Floats


@dataclass(frozen=True, eq=False)
class Finding:
    """One kind of defect, with the step that mends it and its first few places."""

    name: str
    count: int
    is_fault: bool
    step: str
    places: Floats


class Places(NamedTuple):
    """Places on a surface. Where none was found, the face is -1 and the distance infinite.

    `corners` has three rows of the corners' arrays for each, and `weights` their shares.
    """

    faces: Rows
    positions: Floats
    distances: Floats
    corners: Rows
    weights: Floats
