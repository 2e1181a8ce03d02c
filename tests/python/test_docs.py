import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import arris


@pytest.fixture
def blocks(root):
    pages = [root / "README.md", *sorted((root / "docs").glob("*.md"))]
    text = "".join(page.read_text("utf-8") for page in pages)
    return re.findall(r"^```python\n(.*?)^```$", text, re.M | re.S)


def test_the_examples_run_and_suit_the_stubs(blocks):
    own = [each for each in blocks if "bpy" not in each]
    assert len(own) >= 5
    Path("props").mkdir()
    arris.Asset(arris.shapes.torus()).write("props/ring.glb")
    Path("engine.steps").write_text("weld\nscene\nsimplify:ratio=0.5\n")
    Path("examples.py").write_text("".join(own))
    subprocess.run([sys.executable, "examples.py"], check=True)
    assert (
        len(arris.read("engine/ring.glb").meshes[0].triangles)
        == len(arris.shapes.torus().triangles) // 2
    )
    Path("typed.py").write_text("".join(each for each in own if "trimesh" not in each))
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "typed.py"], check=True)


def test_the_recipe_for_blender_runs_in_it(blocks, built):
    (recipe,) = (each for each in blocks if "bpy" in each)
    environment = {**os.environ, "PYTHONPATH": str(built / "plugins/python")}
    python = built / "tests/oracles/uv/venv/bin/python"
    subprocess.run([python, "-B", "-c", recipe], env=environment, check=True)
