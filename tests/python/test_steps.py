import inspect
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import arris

MAIN_JOB = ["weld", "subdivide:max-edge=1%", "displace:noise=fbm:amount=1%", "split-fans"]


def test_every_descriptor_is_a_call_with_its_parameters_and_help():
    stubs = Path(arris.__file__).parent
    text = (stubs / "_operators.pyi").read_text() + (stubs / "shapes.pyi").read_text()
    for descriptor in arris.descriptors():
        name = descriptor["name"].replace("-", "_")
        assert f"def {name}(" in text
        for home in [arris.shapes] if descriptor["kind"] == "shape" else [arris.Mesh, arris.Asset]:
            call = getattr(home, name)
            assert call.__doc__.startswith(descriptor["summary"])
            names = {p.strip("_").replace("_", "-") for p in inspect.signature(call).parameters}
            assert names >= {each["name"] for each in descriptor["parameters"]}


def test_an_operator_returns_its_report():
    buffers = arris.shapes.cube().buffers()
    mesh = arris.Mesh(buffers.positions, buffers.triangles)
    report = mesh.weld(distance=0)
    assert (report.count("points_merged"), report.points, report.faces) == (16, 8, 12)
    mesh.subdivide(max_edge=arris.percent(10))
    assert max(map(mesh.edge_length, mesh.each_edge())) <= 0.1 * np.sqrt(12)


def test_values_are_spelled_without_loss(cube):
    cube.transform(translate=np.array([0.1, 1e-300, -2]), scale=np.float32(2))
    assert cube.bounds[1].tolist() == [2.1, 2, 0]
    with pytest.raises(arris.BadValue, match="did you mean 'max-edge'"):
        cube.subdivide(max_egde=1)
    with pytest.raises(arris.BadValue, match="not 'nan'"):
        cube.subdivide(max_edge=np.nan)
    with pytest.raises(arris.BadType, match="max-edge cannot be of the type dict"):
        cube.subdivide(max_edge={})
    with pytest.raises(TypeError, match="by name"):
        cube.weld(1)


def test_images_and_meshes_come_from_memory(cube):
    for image in np.full((2, 2), 51, np.uint8), np.full((2, 2, 3), 0.2), np.uint16([[13107]]):
        plane = arris.shapes.plane()
        plane.displace(map=image, amount=5)
        assert_allclose(plane.points[:, 1], 1, rtol=1e-6)
    with pytest.raises(arris.BadValue, match="from 0 to 1"):
        plane.displace(map=np.full((2, 2), 255.0), amount=1)
    cube.subtract(cube, translate=1)
    assert cube.volume == pytest.approx(7)


def test_a_failed_run_changes_nothing_and_keeps_handles(cube):
    face, before = cube.each_face()[0], cube.__getstate__()
    with pytest.raises(arris.Error, match=r"step 2 \(subdivide\)"):
        cube.run("catmull-clark", arris.Step("subdivide", max_edge=1e-9))
    assert cube.__getstate__() == before
    assert face in cube


def test_a_selection_holds_for_what_is_called_on_it(cube):
    cube.select(facing=(0, 1, 0)).select(facing=(0, -1, 0), mode="add").extrude(distance=1)
    assert cube.volume == pytest.approx(16)
    with pytest.warns(arris.ArrisWarning, match="do nothing alone"):
        cube.select(facing=(0, 1, 0))


def test_a_file_of_steps_finds_its_own_files(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/white.png").write_bytes(arris.Texture.from_pixels([[1.0]]).data)
    (tmp_path / "a/lift.steps").write_bytes(b"\xef\xbb\xbfDisplace:map=white.png:amount=2\r\n")
    plane = arris.shapes.plane()
    plane.run(*arris.read_steps("a/lift.steps"))
    assert_allclose(plane.points[:, 1], 2)


def test_warnings_are_pythons(cube):
    with pytest.warns(arris.ArrisWarning, match="^tangents: .*no UVs"):
        arris.Mesh(cube.points, cube.polygons).tangents()
    with pytest.warns(arris.ArrisWarning, match="STL"):
        cube.write("cube.stl")
    with pytest.warns(arris.ArrisWarning, match="run them on an Asset"):
        cube.bake(cube, size=8)


@pytest.mark.filterwarnings("ignore::arris.ArrisWarning")
@pytest.mark.parametrize("name", ["Mage.glb", "demosthenes-low-res.obj"])
def test_the_main_job_writes_the_programs_bytes(name, meshes, built):
    output = Path("out" + Path(name).suffix)
    subprocess.run([built / "bin/arris", "run", meshes / name, "-o", output, *MAIN_JOB], check=True)
    expected = output.read_bytes()
    asset = arris.read(meshes / name)
    asset.run(*MAIN_JOB)
    asset.write(output)
    assert output.read_bytes() == expected


def test_a_compiled_plugin_becomes_a_method(cube, built):
    arris.load_plugin(built / "lib/spike.so")
    cube.spike(height=0.75)
    assert cube.volume == pytest.approx(14)
    with pytest.raises(arris.Error, match="absent"):
        arris.load_plugin("absent.so")
