import enum
import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest
from numpy.testing import assert_allclose

import arris
import arris.testing

SWELL = '''import arris

@arris.operator(changes="positions")
def swell(mesh: arris.Mesh, factor: float = 2) -> None:
    """Scale about the origin."""
    mesh.points = mesh.points * factor
'''


@pytest.fixture
def script():
    Path("my plugin.py").write_text(SWELL)
    return "my plugin.py"


def described(name):
    return next(each for each in arris.descriptors() if each["name"] == name)


def test_it_is_a_method_and_a_step_and_conforms(script, cube):
    arris.load_plugin(script)
    cube.swell()
    cube.run("swell:factor=0.25", "triangulate")
    assert cube.volume == pytest.approx(1)
    assert arris.testing.conforms("swell", level=2)


def test_it_keeps_to_a_selection(script):
    arris.load_plugin(script)
    plane = arris.shapes.plane(resolution=4)
    before = plane.points
    plane.select(box=[[0.25, -1, -1], [1, 1, 1]]).swell()
    assert_allclose(plane.points, np.where(before[:, :1] > 0, 2 * before, before))


def test_shading_follows_it(cube):
    @arris.operator(changes="positions")
    def turn(mesh):
        mesh.points = mesh.points[:, [1, 2, 0]]

    cube.turn()
    expected = np.repeat(cube.vector_areas() / 4, 4, axis=0)
    assert_allclose(cube.corner_attributes["normal"], expected, atol=1e-6)


class Grain(enum.Enum):
    FINE = 1
    VERY_COARSE = 2


def test_parameters_and_help_come_from_the_signature_and_docstring(cube):
    seen = {}

    @arris.operator(changes=())
    def every_kind(
        mesh: arris.Mesh,
        count: Annotated[int, arris.Range(1, 8)],
        height: arris.Length = arris.percent(50),
        tilt: arris.Angle = 30,
        way: arris.Vector = (0, 1, 0),
        mode: Literal["add", "max"] = "max",
        grain: Grain = Grain.FINE,
        weights: list[float] | None = None,
        mask: arris.Image | None = None,
        from_: arris.Mesh | None = None,
        log: Path | None = None,
        label="",
        *,
        dry_run=False,
    ):
        """Try them all.

        It changes
        nothing.

        Args:
            count: How many
                there are.
            height (float): How high.
        """
        seen.update(locals())
        return arris.Report({"things": count}, ["careful"])

    descriptor = described("every-kind")
    assert (descriptor["summary"], descriptor["details"]) == ("Try them all", "It changes nothing.")
    assert [(p["type"], p.get("default")) for p in descriptor["parameters"]] == [
        *[("integer", None), ("length", "50%"), ("angle", "30"), ("vector", "0,1,0")],
        *[("choice", "max"), ("choice", "fine"), ("list", None), ("image", None), ("mesh", None)],
        *[("path", None), ("text", None), ("flag", "false")],
    ]
    assert [p["help"] for p in descriptor["parameters"][:3]] == [
        "How many there are",
        "How high",
        "",
    ]
    given = {"way": (1, 2, 3), "grain": Grain.VERY_COARSE, "weights": [0.5], "log": Path("a")}
    given |= {"label": 'a:"b"', "dry_run": True, "tilt": 45, "mode": "add"}
    with pytest.warns(arris.ArrisWarning, match=r"every-kind: .*careful"):
        assert cube.every_kind(3, mask=[[1.0]], from_="torus", **given).counts == {"things": 3}
    assert {name: seen[name] for name in given} == given
    assert seen["height"] == pytest.approx(np.sqrt(3))
    assert (seen["mask"].tolist(), seen["from_"].face_count) == ([[[1]]], 512)
    with pytest.raises(arris.BadValue, match="from 1 to 8"):
        cube.every_kind(9)


@pytest.mark.parametrize(
    "section",
    [
        "Args: \n    by: How far.",
        ":param by: How far.",
        "Parameters\n---\nby : float\n    How far.",
    ],
)
def test_help_is_read_in_each_style_of_docstring(section):
    def nudge(mesh, by=1.0): ...

    nudge.__doc__ = "Move it. \n \n" + section
    arris.operator(nudge)
    found = described("nudge")
    assert (found["summary"], found["details"]) == ("Move it", "")
    assert found["parameters"][0]["help"] == "How far"


def test_one_that_raises_is_rolled_back_and_keeps_its_exception(cube):
    @arris.operator
    def fail(mesh: arris.Mesh) -> None:
        mesh.triangulate()
        raise ZeroDivisionError("out of cheese")

    face = cube.each_face()[0]
    with pytest.raises(ZeroDivisionError, match=r"out of cheese\n.*step 2 \(fail\)"):
        cube.run("triangulate", "fail")
    assert cube.degree(face) == 4
    with pytest.raises(
        AssertionError, match=r"\[runs\].*out of cheese \(.*test_operators.py, line"
    ):
        arris.testing.conforms(fail, failure_folder=None)


def test_the_kit_finds_what_is_not_declared():
    @arris.operator(changes="topology")
    def puncture(mesh: arris.Mesh) -> None:
        for face in mesh.each_face()[:1]:
            mesh.remove_face(face)

    with pytest.raises(AssertionError, match=r"\[closed\]"):
        arris.testing.conforms(puncture)
    assert Path("arris-failures/puncture-closed.png").exists()
    assert arris.testing.conforms(puncture, skip=["closed", "declared", "selection"])


def test_what_it_keeps_goes_stale(cube):
    kept = []

    @arris.operator
    def keep(mesh: arris.Mesh, context: arris.Context) -> None:
        kept.extend([mesh, context])

    cube.keep()
    with pytest.raises(arris.StaleHandle, match="lent to an operator"):
        kept[0].weld()
    with pytest.raises(arris.StaleHandle, match="has returned"):
        kept[1].checkpoint(0)


def test_shapes_and_asset_operators(cube):
    @arris.operator
    def sail(size: float = 1) -> arris.Mesh:
        return arris.Mesh([[0, 0, 0], [size, 0, 0], [0, size, 0]], [[0, 1, 2]])

    @arris.operator
    def rig(asset: arris.Asset) -> None:
        asset.add_mesh(arris.shapes.sail(size=4), "sail")

    asset = arris.Asset(cube)
    asset.rig()
    assert [mesh.area for mesh in asset.meshes] == [24, 8]


def test_a_wrong_declaration_is_refused_at_once(script):
    def weld(mesh): ...
    def odd(mesh, what: dict): ...
    def half(mesh, count: int = 0.5): ...
    def swell(mesh): ...

    arris.load_plugin(script)
    for function, cause in [
        (weld, "already an operator called 'weld'"),
        (swell, "already an operator called 'swell'"),
        (odd, "what must be a bool"),
        (half, "count cannot have the default 0.5"),
    ]:
        with pytest.raises(arris.Error, match=cause):
            arris.operator(function)
    with pytest.raises(arris.BadValue, match=r"changes takes positions.* not 'points'"):
        arris.operator(name="other", changes="points")(swell)
    with pytest.warns(arris.ArrisWarning, match=r"use run\('area'\)"):
        arris.operator(name="area")(swell)


def test_loading_a_file_again_replaces_its_operators_or_else_changes_nothing(script, cube):
    arris.load_plugin(script)
    Path(script).write_text(SWELL.replace("= 2", "= 3"))
    arris.load_plugin(script)
    Path(script).write_text(SWELL + "1 / 0")
    with pytest.raises(ZeroDivisionError):
        arris.load_plugin(script)
    cube.swell()
    assert cube.volume == pytest.approx(6**3)


def run(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, **options)


def test_the_command_loads_it_for_a_batch(script, command, cube):
    Path("in").mkdir()
    for name in "abcd":
        arris.Mesh(cube.points, cube.polygons).write(f"in/{name}.ply")
    assert run(*command, "run", "in", "-o", "out/", "--plugin", script, "swell").returncode == 0
    assert [arris.read_mesh(each).volume for each in Path("out").iterdir()] == [64] * 4
    listed = json.loads(run(*command, "ops", "swell", "--json", "--plugin", script).stdout)
    assert listed["parameters"][0]["default"] == "2"


def test_the_command_says_where_a_script_fails(script, command, built):
    make = ["make", "cube", "-o", "a.glb", "--plugin", script, "swell"]
    assert "pip installs" in run(built / "bin/arris", *make).stderr
    Path(script).write_text(SWELL + "    1 / 0\n")
    failed = run(*command, *make)
    assert failed.returncode == 1
    assert "step 2 (swell): ZeroDivisionError" in failed.stderr
    assert "my plugin.py, line 7" in failed.stderr
    Path(script).write_text("def (")
    assert "SyntaxError" in run(*command, *make).stderr
    assert not Path("a.glb").exists()


def test_a_new_plugin_passes_its_own_tests_and_a_type_checker(command):
    assert run(*command, "new-plugin", "my-op", "--python").returncode == 0
    for tool in ["pytest"], ["ruff", "check", "--line-length=100"], ["mypy", "--strict", "."]:
        done = run(sys.executable, "-m", *tool, cwd="my-op")
        assert done.returncode == 0, done.stdout
    made = run(
        *command, "make", "cube", "-o", "a.glb", "--plugin", "my-op/my_op_plugin.py", "my-op"
    )
    assert made.returncode == 0
    assert arris.read_mesh("a.glb").face_count == 24
