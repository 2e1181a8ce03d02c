"""python_peer.py JOB FOLDER: runs a library from PyPI on the raw arrays in a folder."""

import sys
import time
from pathlib import Path
from typing import Any

import igl
import numpy as np
import potpourri3d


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


def main(job: str, folder: Path) -> None:
    points = np.fromfile(folder / "positions").reshape(-1, 3)
    faces = np.fromfile(folder / "indices", np.uint32).astype(np.int64).reshape(-1, 3)
    start = time.perf_counter()
    {"differential": differential, "heat": heat, "exact": exact_geodesic}[job](
        folder, points, faces)
    np.array([1000 * (time.perf_counter() - start)]).tofile(folder / "ms")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
