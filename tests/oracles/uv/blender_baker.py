"""blender_baker.py FOLDER: Blender's view of source.glb, plain.glb and baked.glb in a folder.

It saves a render of each as NAME.png, and its own bake of the source's normals onto the baked mesh
as normals.png, which is clear where no face is.
"""

import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector


def load(file: Path) -> Any:
    bpy.ops.import_scene.gltf(filepath=str(file))
    return next(each for each in bpy.context.selected_objects if each.type == "MESH")


def make_clay(subject: Any) -> None:
    """Keeps the normal map, and gives every subject the same matte grey."""
    if not subject.data.materials:
        subject.data.materials.append(bpy.data.materials.new("clay"))
    tree = subject.data.materials[0].node_tree
    inputs = tree.nodes["Principled BSDF"].inputs
    for name, value in (("Base Color", (0.7, 0.7, 0.7, 1)), ("Metallic", 0), ("Roughness", 1)):
        for link in inputs[name].links:
            tree.links.remove(link)
        inputs[name].default_value = value


def add_aimed(data: Any, place: Any, target: Any) -> Any:
    added = bpy.data.objects.new("", data)
    bpy.context.collection.objects.link(added)
    added.location = place
    added.rotation_euler = (target - place).to_track_quat("-Z", "Y").to_euler()
    return added


def render(subjects: dict[str, Any], folder: Path) -> None:
    scene = bpy.context.scene
    source = subjects["source"]
    center = sum((source.matrix_world @ Vector(p) for p in source.bound_box), Vector()) / 8
    size = source.dimensions.length
    scene.camera = add_aimed(bpy.data.cameras.new(""), center + size * Vector((0.4, -1.15, 0.2)),
                             center)
    for way, energy in (((-1, -1.2, 1), 3.0), ((1.2, -0.5, 0.1), 1.0)):
        sun = add_aimed(bpy.data.lights.new("", "SUN"), center + Vector(way), center)
        sun.data.energy = energy
        # A shadow is the coarse mesh's own, whatever the map.
        sun.data.use_shadow = False
    scene.render.resolution_x = scene.render.resolution_y = 512
    scene.render.film_transparent = True
    scene.cycles.samples = 32
    scene.cycles.use_light_tree = False
    scene.cycles.max_bounces = 0
    scene.cycles.use_denoising = False
    for name, subject in subjects.items():
        for each in subjects.values():
            each.hide_render = each is not subject
        scene.render.filepath = str(folder / f"{name}.png")
        bpy.ops.render.render(write_still=True)


def bake(source: Any, target: Any, folder: Path) -> None:
    image = bpy.data.images.new("normals", 1024, 1024, alpha=True, is_data=True)
    image.generated_color = (0, 0, 0, 0)
    target.data.materials[0] = bpy.data.materials.new("target")
    nodes = target.data.materials[0].node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = image
    bpy.ops.object.select_all(action="DESELECT")
    for each in (source, target):
        each.hide_render = False
        each.select_set(True)
    bpy.context.view_layer.objects.active = target
    bpy.context.scene.cycles.samples = 1
    reach = 0.02 * source.dimensions.length
    bpy.ops.object.bake(type="NORMAL", use_selected_to_active=True, cage_extrusion=reach,
                        max_ray_distance=2 * reach, margin=0, use_clear=False)
    image.save(filepath=str(folder / "normals.png"))


def main(folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.engine = "CYCLES"
    bpy.context.scene.view_settings.view_transform = "Standard"
    subjects = {name: load(folder / f"{name}.glb") for name in ("source", "plain", "baked")}
    for subject in subjects.values():
        make_clay(subject)
    render(subjects, folder)
    bake(subjects["source"], subjects["baked"], folder)


main(Path(sys.argv[1]))
