#!/usr/bin/env bash
# Remakes the files in this folder from the inputs below. Needs python3.
# Usage: make.sh ARRIS_0_1 [FOLDER]
set -euo pipefail

arris=$(realpath "$(command -v "${1:?usage: make.sh ARRIS_0_1 [FOLDER]}")")
out=$(realpath "${2:-$(dirname "$0")}")
if [[ ! $("$arris" --version) =~ (^|\ )0\.1(\.|$) ]]; then
  echo "$arris is not release 0.1" >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/made" "$out"
cd "$scratch"

# A house: a pentagon of area 5, drawn out from z = 0 to 3. A point's colour is (x / 2, y / 3, z / 3).
# Normals are the faces' own. UVs are (x, y) / 4 on the gables, and the unit square on each quad.
cat >house.obj <<'END'
mtllib house.mtl
v 0 0 0 0 0 0
v 2 0 0 1 0 0
v 2 2 0 1 0.6666667 0
v 1 3 0 0.5 1 0
v 0 2 0 0 0.6666667 0
v 0 0 3 0 0 1
v 2 0 3 1 0 1
v 2 2 3 1 0.6666667 1
v 1 3 3 0.5 1 1
v 0 2 3 0 0.6666667 1
vt 0 0
vt 0.5 0
vt 0.5 0.5
vt 0.25 0.75
vt 0 0.5
vt 1 0
vt 1 1
vt 0 1
vn 0 0 -1
vn 0 0 1
vn 0 -1 0
vn 1 0 0
vn -1 0 0
vn 0.70710678 0.70710678 0
vn -0.70710678 0.70710678 0
o house
g walls
usemtl brick
f 1/1/1 5/5/1 4/4/1 3/3/1 2/2/1
f 6/1/2 7/2/2 8/3/2 9/4/2 10/5/2
f 1/1/3 2/6/3 7/7/3 6/8/3
f 2/1/4 3/6/4 8/7/4 7/8/4
f 5/1/5 1/6/5 6/7/5 10/8/5
g roof
usemtl glass
f 3/1/6 4/6/6 9/7/6 8/8/6
f 4/1/7 5/6/7 10/7/7 9/8/7
END
cat >house.mtl <<'END'
newmtl brick
Kd 1 0.5 0.25
map_Kd brick.png
norm brick.png
newmtl glass
Kd 0 0.25 1
d 0.5
Ke 0.125 0 0
Pm 0.75
Pr 0.25
END

# A tile of two quads, with one normal, UV and colour a point, a colour a face, and a further number.
cat >tile.ply <<'END'
ply
format ascii 1.0
element vertex 6
property float x
property float y
property float z
property float nx
property float ny
property float nz
property float s
property float t
property uchar red
property uchar green
property uchar blue
property uchar alpha
property float quality
element face 2
property list uchar int vertex_indices
property uchar red
property uchar green
property uchar blue
end_header
0 0 0 0 0 1 0 0 0 0 51 255 0
1 0 0 0 0 1 0.5 0 102 0 51 204 1
2 0 0 0 0 1 1 0 204 0 51 153 2
0 1 0 0 0 1 0 1 0 255 51 255 10
1 1 0 0 0 1 0.5 1 102 255 51 204 11
2 1 0 0 0 1 1 1 204 255 51 153 12
4 0 1 4 3 255 0 51
4 1 2 5 4 0 1 0
END
# Its points alone.
sed -e '/^element face/,/^end_header/{/^end_header/!d;}' -e '/^4 /d' tile.ply >cloud.ply
# Two quads whose colours differ where they meet, so that PLY needs a colour for each corner.
cat >patches.obj <<'END'
v 0 0 0 1 0.2 0
v 1 0 0 1 0.2 0
v 1 1 0 1 0.2 0
v 0 1 0 1 0.2 0
v 1 0 0 0 0.4 1
v 2 0 0 0 0.4 1
v 2 1 0 0 0.4 1
v 1 1 0 0 0.4 1
o left
f 1 2 3 4
o right
f 5 6 7 8
END
# The same with alpha.
sed -e '1,4s/$/ 0.6/' -e '5,8s/$/ 0.8/' patches.obj >veils.obj

# The texture, a red pixel and a blue one, and a scene: a unit square that is skinned and morphed,
# and a triangle that stands twice.
python3 - <<'END'
import base64, json, struct, zlib

def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

png = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, 2, 0, 0, 0))
       + chunk(b"IDAT", zlib.compress(bytes([0, 255, 0, 0, 0, 0, 255]), 0)) + chunk(b"IEND", b""))
with open("brick.png", "wb") as file:
    file.write(png)

data, views, accessors = bytearray(), [], []

def add(rows, code="f"):
    packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed + bytes(-len(packed) % 4))
    accessors.append({
        "bufferView": len(views) - 1, "count": len(rows),
        "componentType": {"f": 5126, "H": 5123}[code],
        "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])],
        "min": [min(c) for c in zip(*rows)], "max": [max(c) for c in zip(*rows)]})
    return len(accessors) - 1

def down(by):
    return (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -by, 0, 1)

square = [(0, 0), (1, 0), (1, 1), (0, 1)]
flag = {
    "attributes": {
        "POSITION": add([(x, y, 0) for x, y in square]),
        "NORMAL": add([(0, 0, 1)] * 4),
        "TANGENT": add([(1, 0, 0, 1)] * 4),
        "TEXCOORD_0": add([(x, 1 - y) for x, y in square]),
        "COLOR_0": add([(x, y, 0.5, 1) for x, y in square]),
        "JOINTS_0": add([(y, 0, 0, 0) for x, y in square], "H"),
        "WEIGHTS_0": add([(1, 0, 0, 0)] * 4)},
    "targets": [{"POSITION": add([(0, 0, x) for x, y in square])}],
    "indices": add([(i,) for i in (0, 1, 2, 0, 2, 3)], "H"), "material": 0}
peg = {"attributes": {"POSITION": add([(0, 0, 0), (1, 0, 0), (0, 1, 0)])}, "material": 1}
times = add([(0,), (2,)])
scene = {
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1, 3, 4]}],
    "nodes": [
        {"name": "flag", "mesh": 0, "skin": 0},
        {"name": "root", "children": [2]},
        {"name": "tip", "translation": [0, 1, 0]},
        {"name": "near", "mesh": 1, "translation": [5, 0, 0]},
        {"name": "far", "mesh": 1, "translation": [0, 0, -5], "scale": [2, 2, 2]}],
    "meshes": [{"name": "flag", "primitives": [flag]}, {"name": "peg", "primitives": [peg]}],
    "skins": [{"joints": [1, 2], "inverseBindMatrices": add([down(0), down(1)])}],
    "animations": [{
        "name": "wave",
        "samplers": [{"input": times, "output": add([(0, 1, 0), (0, 3, 0)])},
                     {"input": times, "output": add([(0,), (1,)])}],
        "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}},
                     {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}],
    "materials": [
        {"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
        {"name": "wood", "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 1]}}],
    "textures": [{"source": 0}], "images": [{"uri": "brick.png"}],
    "accessors": accessors, "bufferViews": views,
    "buffers": [{"uri": "rig.bin", "byteLength": len(data)}]}
with open("rig.bin", "wb") as file:
    file.write(data)
with open("rig.gltf", "w") as file:
    json.dump(scene, file)
scene["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
scene["images"][0]["uri"] = "data:image/png;base64," + base64.b64encode(png).decode()
with open("rig_embedded.gltf", "w") as file:
    json.dump(scene, file)
END

convert() { "$arris" run "$1" -o "made/$2" --quiet "${@:3}"; }
for format in obj stl off gltf glb; do
  convert house.obj "house.$format"
done
convert house.obj house_text.stl --text
convert_to_ply() {
  convert "$1" "$2.ply" "${@:3}"
  convert "$1" "$2_text.ply" "${@:3}" --text
  convert "$1" "$2_big_endian.ply" "${@:3}" --big-endian
}
convert_to_ply house.obj house
convert_to_ply tile.ply tile
convert_to_ply patches.obj patches weld
convert_to_ply veils.obj veils weld
convert patches.obj patches_text.stl --text
convert tile.ply tile.off
convert cloud.ply cloud.ply
convert cloud.ply cloud.glb
convert rig.gltf rig.gltf
convert rig.gltf rig.glb
convert rig_embedded.gltf rig_embedded.gltf
cp made/* "$out"
