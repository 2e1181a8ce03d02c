"""python_peer.py JOB FOLDER: runs a library from PyPI on the raw arrays in a folder."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igl
import manifold3d
import numpy as np
import potpourri3d
import xatlas


def differential(folder: Path, points: Any, faces: Any) -> None:
    """Saves each matrix times the array "probe", and the curvatures."""
    probe = np.fromfile(folder / "probe")
    cotangents = -igl.cotmatrix(points, faces)
    masses = igl.massmatrix(points, faces, igl.MASSMATRIX_TYPE_VORONOI).diagonal()
    intrinsic = -igl.intrinsic_delaunay_cotmatrix(points, faces)[0]
    results = {
        "cotangents": cotangents @ probe,
        "intrinsic": intrinsic @ probe,
        "masses": masses * probe,
        "gaussian": igl.gaussian_curvature(points, faces).ravel() / masses,
        "mean": np.linalg.norm(cotangents @ points, axis=1) / (2 * masses),
    }
    for name, values in results.items():
        values.tofile(folder / name)


def heat(folder: Path, points: Any, faces: Any) -> None:
    potpourri3d.MeshHeatMethodDistanceSolver(points, faces).compute_distance(0).tofile(
        folder / "heat")


def exact_geodesic(folder: Path, points: Any, faces: Any) -> None:
    igl.exact_geodesic(points, faces, VS=np.array([0]), VT=np.arange(len(points))).tofile(
        folder / "exact")


def solids(folder: Path, points: Any, faces: Any) -> list[tuple[Any, Any]]:
    ends = np.fromfile(folder / "ends", np.int64).reshape(-1, 2)[:-1]
    return list(zip(np.split(points, ends[:, 0]), np.split(faces.astype(np.uint64), ends[:, 1]),
                    strict=True))


def manifold(points: Any, faces: Any) -> Any:
    return manifold3d.Manifold(manifold3d.Mesh64(points, faces))


def subtract(folder: Path, points: Any, faces: Any) -> float:
    """Returns the seconds from arrays of floats to arrays of floats, at the second try."""
    arrays = [(p.astype(np.float32), f.astype(np.uint32)) for p, f in solids(folder, points, faces)]
    for _ in range(2):
        start = time.perf_counter()
        first, second = (manifold3d.Manifold(manifold3d.Mesh(*each)) for each in arrays)
        result = first - second
        result.to_mesh()
        seconds = time.perf_counter() - start
    np.array([result.volume()]).tofile(folder / "volumes")
    return seconds


def chain(folder: Path, points: Any, faces: Any) -> None:
    """Saves the volume after each of "kinds": 0 unites the next solid, 1 subtracts it, and 2
    intersects it."""
    result, *others = (manifold(*each) for each in solids(folder, points, faces))
    volumes = []
    for other, kind in zip(others, np.fromfile(folder / "kinds", np.int32), strict=True):
        result = result + other if kind == 0 else result - other if kind == 1 else result ^ other
        volumes.append(result.volume())
    np.array(volumes).tofile(folder / "volumes")


def measure(folder: Path, points: Any, faces: Any) -> None:
    """Saves each solid's volume, or NaN if Manifold refuses it."""
    made = (manifold(*each) for each in solids(folder, points, faces))
    np.array([each.volume() if each.status() == manifold3d.Error.NoError else np.nan
              for each in made]).tofile(folder / "volumes")


def unwrap(folder: Path, points: Any, faces: Any) -> None:
    """Saves each corner's UV, for a texture of about 1,024 texels with a padding of 2."""
    charting, packing = xatlas.ChartOptions(), xatlas.PackOptions()
    charting.fix_winding = True
    packing.resolution, packing.padding = 1024, 2
    atlas = xatlas.Atlas()
    atlas.add_mesh(points.astype(np.float32), faces.astype(np.uint32))
    atlas.generate(charting, packing)
    _, corners, uvs = atlas[0]
    uvs[corners].tofile(folder / "uvs")
    np.array([atlas.chart_count], np.uint32).tofile(folder / "charts")


JOBS: dict[str, Callable[[Path, Any, Any], float | None]] = {
    "differential": differential, "heat": heat, "exact": exact_geodesic,
    "subtract": subtract, "chain": chain, "measure": measure, "unwrap": unwrap}


def main(job: str, folder: Path) -> None:
    # manifold3d starts a thread for each core that it may use.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    points = np.fromfile(folder / "positions").reshape(-1, 3)
    faces = np.fromfile(folder / "indices", np.uint32).astype(np.int64).reshape(-1, 3)
    start = time.perf_counter()
    seconds = JOBS[job](folder, points, faces) or time.perf_counter() - start
    np.array([1000 * seconds]).tofile(folder / "ms")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
