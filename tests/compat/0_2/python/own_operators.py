"""A plugin in Python. Run as a script, it tries its own operators."""

import enum
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

import arris
import arris.testing


class Side(enum.Enum):
    LEFT = 0
    RIGHT = 1


@arris.operator(changes="positions", needs=(), examples="height=5%", manages_shading=False)
def compat_lift(mesh: arris.Mesh, context: arris.Context, height: arris.Length = 0.5) -> dict:
    """Move the mesh along y.

    Args:
        height: How far.
    """
    context.checkpoint(share=0)
    mesh.points = mesh.points + np.array([0, height, 0])
    return {"lifted": mesh.point_count}


@arris.operator(name="compat-probe")
def probe(
    asset: arris.Asset,
    flag: bool,
    times: Annotated[int, arris.Range(low=1, high=8)],
    share: float,
    label: str,
    notes: Path,
    way: Literal["up", "down"],
    side: Side,
    extras: list[float],
    lean: arris.Angle,
    offset: arris.Vector,
    mask: arris.Image,
    tool: arris.Mesh,
) -> arris.Report:
    """Look at a parameter of each type."""
    assert (flag, times, share, label, notes.name, way) == (True, 2, 0.5, "a", "b.txt", "down")
    assert (side, extras, round(lean), offset) == (Side.RIGHT, [1, 2], 30, (1, 2, 3))
    assert mask.shape[:2] == (1, 2) and tool.face_count == 6
    return arris.Report(counts={"meshes": len(asset.meshes)})


@arris.operator
def compat_shard(size: float = 1) -> arris.Mesh:
    """A triangle."""
    return arris.Mesh([[0, 0, 0], [size, 0, 0], [0, size, 0]], [[0, 1, 2]])


if __name__ == "__main__":
    shard = arris.shapes.compat_shard(size=2)
    assert shard.compat_lift(height=1).count("lifted") == 3 and shard.bounds[0, 1] == 1
    step = arris.Step(
        "compat-probe",
        flag=True,
        times=2,
        share=0.5,
        label="a",
        notes=Path("b.txt"),
        way="down",
        side=Side.RIGHT,
        extras=[1, 2],
        lean=30,
        offset=(1, 2, 3),
        mask=[[0.0, 1.0]],
        tool="cube",
    )
    assert arris.Asset(shard).run(step)[0].count("meshes") == 1
    assert arris.testing.conforms(
        compat_lift, meshes={"shard": shard}, skip=["closed"], level=2, failure_folder=None
    )
