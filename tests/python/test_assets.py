import copy
import os
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import arris
import arris.testing

pytestmark = pytest.mark.filterwarnings("ignore::arris.ArrisWarning")


def written(asset):
    asset.write("out.glb")
    return Path("out.glb").read_bytes()


def test_an_asset_from_arrays_keeps_its_image_material_and_places(cube):
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    cube.face_attributes["material"] = np.zeros(6, int)
    asset = arris.Asset(
        {"crate": cube},
        materials=[arris.Material("wood", roughness=0.5, base_color_texture=0)],
        textures=[arris.Texture.from_pixels(pixels)],
    )
    shifted = np.eye(4)
    shifted[0, 3] = 10
    asset.add_mesh(cube, "far", shifted)
    asset.write("a.glb")
    back = arris.read("a.glb")
    assert back.mesh_names == ("crate", "far")
    assert back.materials == asset.materials
    assert_allclose(255 * back.textures[0].pixels(), pixels, atol=1e-4)
    assert_array_equal(back.instances[1].transform, shifted)
    assert back.flattened().meshes[0].bounds[:, 0].tolist() == [-1, 11]


def test_its_meshes_are_live_and_keep_it_alive(cube):
    asset = arris.Asset(cube)
    mesh = asset.meshes[0]
    mesh.points = 2 * mesh.points
    asset.triangulate()
    del asset
    assert (mesh.volume, mesh.face_count, cube.face_count) == (pytest.approx(64), 12, 6)


def test_a_mesh_of_a_flattened_scene_is_stale(cube):
    asset = arris.Asset([cube, cube])
    first = asset.meshes[0]
    asset.run("repair", may_flatten=True)
    with pytest.raises(arris.StaleHandle, match="replaced"):
        first.triangulate()


def test_a_changed_material_keeps_all_else_that_its_file_said(meshes):
    asset = arris.read(meshes / "NormalTangentMirrorTest.glb")
    asset.materials = [replace(each, name="renamed") for each in asset.materials]
    assert b"renamed" in written(asset)
    assert b"occlusionTexture" in written(asset)


def test_references_to_nothing_are_refused(cube):
    asset = arris.Asset(cube)
    with pytest.raises(IndexError, match="texture"):
        asset.materials = [arris.Material(base_color_texture=0)]
    with pytest.raises(IndexError, match="mesh"):
        asset.instances = [arris.Instance(1)]
    with pytest.raises(ValueError, match="NaN"):
        asset.materials = [arris.Material(roughness=np.nan)]
    with pytest.raises(ValueError, match="last row"):
        asset.add_mesh(cube, transform=np.ones((4, 4)))
    assert (asset.materials, asset.instances, len(asset.meshes)) == ((), (), 1)
    with pytest.raises(arris.Error, match=r"absent\.glb"):
        arris.read("absent.glb")


def test_baking_from_an_asset_in_memory_is_baking_from_its_file(meshes):
    results = []
    for source in meshes / "Mage.glb", arris.read(meshes / "Mage.glb"):
        asset = arris.read(meshes / "Mage.glb")
        asset.scene().unwrap(size=256)
        asset.bake(source, maps=["color", "normal"], size=64)
        results.append(written(asset))
    assert results[0] == results[1]


def test_a_name_that_is_not_utf8_is_a_file_like_any_other(cube):
    name = os.fsdecode(b"caf\xe9.ply")
    cube.write(name)
    cube.union(Path(name), translate=1)
    assert cube.volume == pytest.approx(15)
    with pytest.raises(arris.Error, match="caf"):
        arris.read(name + ".obj")


def test_an_animation_poses_a_copy(meshes):
    asset = arris.read(meshes / "AnimatedMorphCube.gltf")
    ((name, seconds),) = asset.animations
    assert asset.posed(name, seconds / 2).meshes[0].volume < asset.posed(0, 0).meshes[0].volume


def test_a_notebook_gets_a_picture(cube):
    for subject in cube, arris.Asset(cube), arris.Mesh():
        assert subject._repr_png_().startswith(b"\x89PNG")
    pixels = cube.view("normals", size=(64, 48), yaw=0, pitch=0).pixels
    assert pixels.shape == (48, 64, 3)
    assert_allclose(pixels[28, 32], (128, 128, 255), atol=1)


@pytest.mark.parametrize("name", arris.testing.fixtures())
def test_a_pickled_mesh_keeps_its_rows_cuts_and_values(name):
    mesh = arris.testing.fixtures()[name]
    for edge in [each for each in mesh.each_edge() if not mesh.is_border(each)][:2]:
        mesh.cut_edge(edge)
    mesh.edge_attributes["length"] = [mesh.edge_length(each) for each in mesh.each_edge()]
    back = pickle.loads(pickle.dumps(mesh))
    back.validate()
    assert back.polygons == mesh.polygons
    assert (back.vertex_count, back.edge_count) == (mesh.vertex_count, mesh.edge_count)
    assert_array_equal(back.points, mesh.points)
    assert_array_equal(back.edge_attributes["length"], [*map(back.edge_length, back.each_edge())])
    for key, values in mesh.corner_attributes.items():
        assert_array_equal(back.corner_attributes[key], values)


def test_a_pickled_asset_writes_the_same_bytes(meshes, root):
    mage = arris.read(meshes / "Mage.glb")
    files = [meshes / "keg_decorated.obj", root / "tests/oracles/gltf/rare_features.gltf"]
    files += [root / f"tests/cases/faults/{n}.gltf" for n in ("quantised_uv", "hidden_node", "lod")]
    for codec in "draco", "meshopt":
        mage.write(f"{codec}.glb", compress=codec)
        files.append(f"{codec}.glb")
    for asset in mage, arris.combine([mage, mage]), *map(arris.read, files):
        asset.run("scene", "transform:scale=2", "weld")
        assert written(pickle.loads(pickle.dumps(asset))) == written(asset)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_its_own(duplicate, cube):
    asset = arris.Asset(cube)
    duplicate(asset).triangulate()
    duplicate(asset.meshes[0]).triangulate()
    assert asset.meshes[0].face_count == 6
