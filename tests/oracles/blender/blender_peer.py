"""Runs inside headless Blender: reads arrays from a folder, does a job, and writes the results."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bmesh
import bpy
import numpy as np


def load_mesh(folder: Path) -> Any:
    positions = np.fromfile(folder / "positions", np.float32)
    indices = np.fromfile(folder / "indices", np.int32)
    sizes = np.fromfile(folder / "sizes", np.int32)
    uvs = np.fromfile(folder / "uvs", np.float32)
    mesh = bpy.data.meshes.new("mesh")
    mesh.vertices.add(len(positions) // 3)
    mesh.loops.add(len(indices))
    mesh.polygons.add(len(sizes))
    mesh.vertices.foreach_set("co", positions)
    mesh.loops.foreach_set("vertex_index", indices)
    mesh.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
    mesh.polygons.foreach_set("loop_total", sizes)
    mesh.polygons.foreach_set("use_smooth", np.ones(len(sizes), bool))
    if len(uvs):
        mesh.uv_layers.new().data.foreach_set("uv", uvs)
    mesh.update(calc_edges=True)
    return mesh


def save_corners(mesh: Any, name: str, width: int, folder: Path) -> None:
    values = np.empty(width * len(mesh.loops), np.float32)
    mesh.loops.foreach_get(name, values)
    values.tofile(folder / name)


def timed(work: Callable[[], object], folder: Path) -> None:
    start = time.perf_counter()
    work()
    np.array([1000 * (time.perf_counter() - start)], np.float32).tofile(folder / "ms")


def shade(folder: Path, degrees: float) -> None:
    """Saves the values. Then, for each byte on the socket that is its input, times the work afresh
    and answers with a byte. The work is the tangents if there are UVs, and else the normals."""
    source = load_mesh(folder)
    source.use_auto_smooth = degrees < 180
    source.auto_smooth_angle = np.radians(degrees)
    mesh = source.copy()
    mesh.calc_normals_split()
    save_corners(mesh, "normal", 3, folder)
    if mesh.uv_layers:
        mesh.calc_tangents()
        save_corners(mesh, "tangent", 3, folder)
        save_corners(mesh, "bitangent_sign", 1, folder)
    while os.write(0, b".") and os.read(0, 1):
        if mesh.uv_layers:
            mesh.free_tangents()
            timed(mesh.calc_tangents, folder)
        else:
            bpy.data.meshes.remove(mesh)
            mesh = source.copy()
            timed(mesh.calc_normals_split, folder)


def roughen(source: str, target: str) -> None:
    """The nearest that Blender has to the main job. Three levels make 96 triangles of each."""
    bpy.ops.wm.obj_import(filepath=source)
    subject = bpy.context.selected_objects[0]
    diagonal = subject.dimensions.length
    subject.data.polygons.foreach_set("use_smooth", np.ones(len(subject.data.polygons), bool))
    subject.data.use_auto_smooth = True
    subject.modifiers.new("weld", "WELD").merge_threshold = 1e-6 * diagonal
    subdivision = subject.modifiers.new("subdivide", "SUBSURF")
    subdivision.subdivision_type = "SIMPLE"
    subdivision.levels = 3
    displacement = subject.modifiers.new("displace", "DISPLACE")
    displacement.texture = bpy.data.textures.new("noise", "CLOUDS")
    displacement.strength = 0.01 * diagonal
    bpy.ops.wm.obj_export(filepath=target, export_selected_objects=True, export_materials=False)


def model(folder: Path, step: str) -> None:
    """Saves the volume after "bevel WIDTH SEGMENTS", "inset WIDTH DEPTH" on the faces that look
    along z, or "inset-each WIDTH DEPTH"."""
    name, width, second = step.split()
    mesh = bmesh.new()
    mesh.from_mesh(load_mesh(folder))
    mesh.normal_update()
    if name == "bevel":
        edges = [edge for edge in mesh.edges if edge.calc_face_angle(0) > np.radians(30.001)]
        bmesh.ops.bevel(mesh, geom=edges, offset=float(width), segments=int(second), profile=0.5,
                        affect="EDGES", loop_slide=True)
    elif name == "inset":
        faces = [face for face in mesh.faces if face.normal.z > 0.9999]
        bmesh.ops.inset_region(mesh, faces=faces, thickness=float(width), depth=float(second),
                               use_even_offset=True, use_boundary=True)
    else:
        bmesh.ops.inset_individual(mesh, faces=list(mesh.faces), thickness=float(width),
                                   depth=float(second), use_even_offset=True)
    np.array([mesh.calc_volume(signed=True)], np.float64).tofile(folder / "volume")


def subtract(folder: Path) -> None:
    """Times the exact solver on the mesh less the one in the subfolder "other"."""
    first, other = (bpy.data.objects.new("", load_mesh(f)) for f in (folder, folder / "other"))
    bpy.context.collection.objects.link(first)
    bpy.context.collection.objects.link(other)
    graph = bpy.context.evaluated_depsgraph_get()
    modifier = first.modifiers.new("subtract", "BOOLEAN")
    modifier.operation, modifier.solver, modifier.object = "DIFFERENCE", "EXACT", other
    timed(graph.update, folder)
    mesh = bmesh.new()
    mesh.from_object(first, graph)
    np.array([mesh.calc_volume(signed=True)], np.float64).tofile(folder / "volume")


def main(job: str, folder: str, argument: str) -> None:
    if job == "shade":
        shade(Path(folder), float(argument))
    elif job == "subtract":
        subtract(Path(folder))
    elif job == "model":
        model(Path(folder), argument)
    else:
        timed(lambda: roughen(argument, str(Path(folder) / "blender.obj")), Path(folder))


main(*sys.argv[sys.argv.index("--") + 1:])
