"""beside_peers.py PROGRAM MESHES: times the Python package beside trimesh, PyMeshLab and arris."""

import filecmp
import math
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pymeshlab
import trimesh

import arris

ROUNDS = 5
MAIN_JOB = ["weld", "subdivide:max-edge=0.2%", "displace:noise=fbm:amount=1%", "split-fans"]
IN_PYTHON = (
    "import sys, arris; asset = arris.read(sys.argv[1]); asset.run(*sys.argv[3:]); "
    "asset.write(sys.argv[2])"
)


class Trial(NamedTuple):
    """Only `work` is timed. It returns a count, which must be about the same for every library."""

    work: Callable[[Any], int]
    prepare: Callable[[], Any] = lambda: None


def best_ms(trials: list[Trial], leeway: float = 1.01) -> list[float]:
    """They take turns, so that a slow spell of the machine falls on all."""
    best = [math.inf] * len(trials)
    for _ in range(ROUNDS):
        counts = []
        for n, trial in enumerate(trials):
            subject = trial.prepare()
            start = time.perf_counter()
            counts.append(trial.work(subject))
            best[n] = min(best[n], 1000 * (time.perf_counter() - start))
        if max(counts) > leeway * min(counts):
            sys.exit(f"the results differ: {counts}")
    return best


def in_meshlab(points: Any, faces: Any) -> Any:
    meshes = pymeshlab.MeshSet()
    meshes.add_mesh(pymeshlab.Mesh(points, faces))
    return meshes


def on_arrays(points: Any, faces: Any, *works: Callable[[Any], int]) -> list[Trial]:
    arrays = points.copy(), faces.copy()
    makers: list[Any] = [arris.Mesh, partial(trimesh.Trimesh, process=False), in_meshlab]
    return [Trial(w, partial(m, *arrays)) for w, m in zip(works, makers, strict=True)]


def reading(file: Path) -> list[Trial]:
    def by_meshlab(meshes: Any) -> int:
        meshes.load_new_mesh(str(file))
        return int(meshes.current_mesh().face_number())

    return [
        Trial(lambda _: arris.read_mesh(file, threads=1).face_count),
        Trial(lambda _: len(trimesh.load_mesh(file, process=False).faces)),
        Trial(by_meshlab, pymeshlab.MeshSet),
    ]


def welding(mesh: arris.Mesh) -> list[Trial]:
    def by_trimesh(soup: Any) -> int:
        soup.merge_vertices()
        return len(soup.vertices)

    def by_meshlab(soup: Any) -> int:
        soup.meshing_remove_duplicate_vertices()
        return int(soup.current_mesh().vertex_number())

    points = mesh.points[mesh.corner_points]
    faces = np.arange(len(points)).reshape(-1, 3)
    return on_arrays(
        points, faces, lambda m: m.weld(distance=0, threads=1).points, by_trimesh, by_meshlab
    )


def shading(mesh: arris.Mesh) -> list[Trial]:
    def by_arris(own: arris.Mesh) -> int:
        own.normals(for_="displacement", threads=1)
        return len(own.point_attributes["displacement_normal"])

    def by_meshlab(meshes: Any) -> int:
        meshes.compute_normal_per_vertex(weightmode="By Angle")
        return len(meshes.current_mesh().vertex_normal_matrix())

    arrays = mesh.points, mesh.triangles
    return on_arrays(*arrays, by_arris, lambda m: len(m.vertex_normals), by_meshlab)


def subdividing(mesh: arris.Mesh, max_edge: float) -> list[Trial]:
    def by_meshlab(meshes: Any) -> int:
        threshold = pymeshlab.PureValue(max_edge)
        meshes.meshing_surface_subdivision_midpoint(iterations=20, threshold=threshold)
        return int(meshes.current_mesh().face_number())

    return on_arrays(
        mesh.points,
        mesh.triangles,
        lambda m: m.subdivide(max_edge=max_edge, threads=1).faces,
        lambda m: len(m.subdivide_to_size(max_edge).faces),
        by_meshlab,
    )


def simplifying(mesh: arris.Mesh) -> list[Trial]:
    faces = mesh.face_count // 10

    def by_meshlab(meshes: Any) -> int:
        meshes.meshing_decimation_quadric_edge_collapse(targetfacenum=faces)
        return int(meshes.current_mesh().face_number())

    return on_arrays(
        mesh.points,
        mesh.triangles,
        lambda m: m.simplify(faces=faces, threads=1).faces,
        lambda m: len(m.simplify_quadric_decimation(face_count=faces).faces),
        by_meshlab,
    )


def compare_with_peers(scan: arris.Mesh, folder: Path) -> None:
    fine = scan.copy()
    fine.loop(levels=2)
    fine.write(folder / "fine.obj")
    print(f"{'ms, one thread':16}{'arris':>10}{'trimesh':>10}{'PyMeshLab':>10}")
    for job, trials in {
        "read": reading(folder / "fine.obj"),
        "weld": welding(fine),
        "normals": shading(fine),
        "subdivide": subdividing(scan, 0.004 * math.dist(*scan.bounds)),
        "simplify": simplifying(fine),
    }.items():
        # Bisecting the longest edge makes more faces than the peers' rule does.
        own, *peers = best_ms(trials, 1.6 if job == "subdivide" else 1.01)
        figures = "".join(f"{ms:10.1f}" for ms in (own, *peers))
        print(f"{job:16}{figures}{'' if own < min(peers) else ' MISSED'}")


def compare_with_program(program: str, scan: Path, folder: Path) -> None:
    def in_this_process(_: None) -> int:
        asset = arris.read(scan)
        asset.run(*MAIN_JOB)
        asset.write(outputs[1])
        return 0

    def process(*words: str | Path) -> Trial:
        return Trial(lambda _: subprocess.run([*words, *MAIN_JOB], check=True).returncode)

    outputs = [folder / f"{n}.obj" for n in range(3)]
    alone, *others = best_ms(
        [
            process(program, "run", scan, "--quiet", "-o", outputs[0]),
            Trial(in_this_process),
            process(sys.executable, "-c", IN_PYTHON, scan, outputs[2]),
        ]
    )
    if not all(filecmp.cmp(outputs[0], each, shallow=False) for each in outputs[1:]):
        sys.exit("the main job's bytes differ")
    print(f"the main job takes the program {alone:.0f} ms")
    print(f"  from Python: {others[0] / alone:.2f} times{' MISSED' * (others[0] > 1.1 * alone)}")
    print(f"  with the interpreter's start: {others[1] / alone:.2f} times")


def main(program: str, meshes: Path) -> None:
    warnings.simplefilter("ignore", arris.ArrisWarning)
    file = meshes / "demosthenes-low-res.obj"
    scan = arris.read_mesh(file)
    with tempfile.TemporaryDirectory() as folder:
        compare_with_program(program, file, Path(folder))
        compare_with_peers(arris.Mesh(scan.points, scan.triangles), Path(folder))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
