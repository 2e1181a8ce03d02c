import os
import sys
from pathlib import Path

import pytest

import arris
import arris.testing

ROOT = Path(__file__).parents[2]


def present(path):
    """As in the C++ tests, an absent input is a failure only in CI."""
    if not path.exists():
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"this machine lacks {path}")
    return path


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def meshes():
    return present(Path(os.environ.get("ARRIS_MESHES_DIR", ROOT.parent / "shared/meshes")))


@pytest.fixture
def built():
    """The C++ build, with its program and its example plugins."""
    return present(ROOT / "build/release/lib/spike.so").parents[1]


@pytest.fixture
def command():
    return [sys.executable, "-m", "arris"]


@pytest.fixture
def cube():
    """Six quads from -1 to 1, with normals, UVs and a material on each side."""
    return arris.testing.fixtures()["seamed_cube"]


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    """Each test has a folder of its own, and leaves no operator behind."""
    monkeypatch.chdir(tmp_path)
    before = arris._catalogue.current
    yield
    if arris._catalogue.current is not before:
        arris._plugins.adopt(before)
