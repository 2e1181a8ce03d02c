"""Small stand-ins for the assets that docs/recipes.md names."""

import base64
import json
import struct
import subprocess
from pathlib import Path


def add_animation(file: Path) -> None:
    """Makes the first node rise for a second."""
    document = json.loads(file.read_text(encoding="utf-8"))
    data = struct.pack("<8f", 0, 1, 0, 0, 0, 0, 1, 0)
    view, times = len(document["bufferViews"]), len(document["accessors"])
    document["bufferViews"].append({"buffer": len(document["buffers"]), "byteLength": len(data)})
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document["buffers"].append({"byteLength": len(data), "uri": uri})
    floats = {"bufferView": view, "componentType": 5126, "count": 2}
    document["accessors"] += [{**floats, "type": "SCALAR", "min": [0], "max": [1]},
                              {**floats, "type": "VEC3", "byteOffset": 8}]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    document["animations"] = [
        {"channels": [channel], "samplers": [{"input": times, "output": times + 1}]}]
    file.write_text(json.dumps(document), encoding="utf-8")


def make_inputs(program: Path, folder: Path) -> None:
    def arris(words: str) -> None:
        subprocess.run([program, *words.split(), "--quiet"], cwd=folder, check=True)

    arris("make cube:radius=2 -o wall.obj")
    lines = (folder / "wall.obj").read_text(encoding="utf-8").splitlines()
    (folder / "wall.obj").write_text("\n".join([*lines[:-1], "usemtl trim", lines[-1], ""]))
    arris("run wall.obj -o wall.glb")
    arris("make plane:radius=2 -o floor.glb")
    arris("view icosphere -o heights.png --size 64 --no-captions")
    arris("make icosphere -o hero.gltf")
    add_animation(folder / "hero.gltf")
    arris("run hero.gltf -o hero.glb")
    arris("make icosphere -o packed.glb --compress draco")
    arris("make cylinder:caps=false -o dirty.stl")
    arris("make icosphere:level=4 -o scan.obj displace:noise=fbm:amount=0.2")
    (folder / "props").mkdir()
    arris("make torus -o props/ring.obj")
    (folder / "engine.steps").write_text("weld\nscene\nsimplify:ratio=0.5\n")
