#!/usr/bin/env bash
# commands.sh COMPRESSIONS [EMULATOR...] PROGRAM
# COMPRESSIONS has the ways that this build can write, between commas, or is "none".
set -eEuo pipefail
IFS=, read -ra compressions <<<"${1#none}"
program=("${@:2}")
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "broken promise: $BASH_COMMAND, from lines $LINENO ${BASH_LINENO[*]}" >&2' ERR
cd "$scratch"
cp "$here/slide.gltf" .
unset ARRIS_PLUGIN_PATH

# exits STATUS WORD...: runs arris, and leaves what it printed in ./printed.
exits() {
  local status=0
  "${program[@]}" "${@:2}" >printed 2>errors || status=$?
  ((status == $1)) || { cat errors >&2 && false; }
}
arris() { exits 0 "$@"; }

# has FILE PAIR...: the JSON has each key, or key:value.
has() {
  local json pair
  json=$(tr -d ' \n' <"$1")
  for pair in "${@:2}"; do
    [[ $json == *"\"${pair%%:*}\":"* &&
      ($pair != *:* || $json == *"\"${pair%%:*}\":${pair#*:}"[],\}]*) ]] ||
      { echo "$1 lacks $pair" >&2 && false; }
  done
}

arris make cube -o cube.obj
arris make plane:resolution=2 -o sheet.obj
printf 'P5 1 1 255 \377' >white.pgm

# Parts and modelling
arris run cube.obj -o parts.obj --steps "$here/parts.steps" --report -
has printed faces_lifted faces_added faces_removed edges_bevelled
arris check parts.obj --closed
arris run sheet.obj -o chosen.obj 'select:material=a*:group=b:object=c:mesh=d:optional=true' \
  select:attribute=uv.x:range=0,0.5 select:map=white.pgm select:away-from={borders,sharp}:falloff=5% \
  select:away-from=bounds:axes=xz:falloff=0.5 fair:order=1
arris run cube.obj -o sliced.obj slice:normal=1,0,0:offset=0.5:keep=below:cap=true \
  slice:offset=0:keep=both:gap=0.1 slice:normal=0,0,1:keep=above:cap=false --report -
has printed edges_split:4 caps:1
arris run sheet.obj -o wrapped.ply \
  shrinkwrap:onto=cube.obj:scale=2:rotate=0,90,0:translate=0,-1,0:by={nearest,normal}:offset=0.5 \
  curvature geodesic:from=0,0,0 \
  transfer:from=cube:scale=1:rotate=0:translate=0:attributes=uv,normal --report -
has printed points_moved:9 attributes:2
arris info wrapped.ply --json
has printed name:\"{mean_curvature,gaussian_curvature,geodesic}\"

# Solids
operand=scale=1:rotate=0,90,0:translate=1:snap=0.001%:clean=false:max-faces=9999
arris run cube.obj -o solid.obj "union:with=cube:$operand:inside="{positive,nonzero} \
  "intersect:with=cube.obj:$operand:inside="{positive,nonzero} \
  "subtract:with=cube:${operand/translate=1/translate=2}:inside="{positive,nonzero} union --report -
has printed crossings
arris check solid.obj --solid
arris run cube.obj -o hollow.obj repair hollow:thickness=0.7:max-faces=99999 orient:keep-cavities=true
arris make cube -o crossed.obj --flatten transform:translate=1 cube flip
arris check crossed.obj --closed
exits 1 check crossed.obj --solid --uv --json
has printed ok:false crossing_faces inside_out_parts flipped_uvs overlapping_uvs

# Refinement
arris run sheet.obj -o rough.obj \
  roughen:amount=1%:edge=1:curve=1:bias=0:noise=fbm:frequency=1:octaves=2:lacunarity=2:gain=0.5:seed=7:band=0,0.5:period=4,0,4:direction=0,1,0:max-faces=9999 \
  roughen:edge=1:noise=none:map=white.pgm:projection=uv:edges={auto,repeat,clamp} \
  roughen:edge=1:map=white.pgm:projection=triplanar \
  displace:amount=0.1:map=white.pgm:edges={auto,repeat,clamp}:normals=tilt \
  displace:amount=0.1:noise=fbm:period=4:direction=0,1,0 \
  subdivide:max-edge=1:curve=1:exact-normals=true remesh:error=5%:iterations=1 \
  simplify:faces=8:lock-borders=true:prune=1%
arris make plane -o smooth.obj catmull-clark:uv={linear,smooth} loop:uv={linear,smooth}

# UVs, baking and levels of detail
arris run cube.obj -o mapped.glb \
  unwrap:size=32:padding=1:set=0:blocks=false:stretch=1.1:seams={auto,existing,sharp,materials} \
  pack-uv:size=64:padding=1:set=1:blocks=true \
  bake:from=cube:scale=1.01:rotate=0:translate=0:maps=normal,color,occlusion,height:size=16:distance=5%:set=0:samples=1:rays=2:reach=1 \
  --report -
has printed charts atlases:1 texels
arris check mapped.glb --uv
arris check mapped.glb --uv-set 1
arris info mapped.glb --json
has printed uv_sets set:1 charts stretch coverage seam_length levels:0
arris make icosphere:level=1 -o levels.glb \
  lods:ratios=0.5,0.25:as=extension:keep-seams=false:seam-slack=5%:lock-borders=false:prune=0
arris info levels.glb --json
has printed levels:2
arris make icosphere:level=1 -o nodes.gltf --replace-companions lods:ratios=0.5:as=nodes
grep -q _LOD1 nodes.gltf

# Reading and writing
reading=(--keep-colors --hidden-nodes --bind-pose)
arris info slide.gltf --json
has printed instances:1 animations 'name:"slide"' seconds
arris info slide.gltf --json "${reading[@]}"
has printed instances:2
arris run slide.gltf -o slide.obj --replace-companions "${reading[@]}"
for way in ${compressions[@]+"${compressions[@]}"}; do
  arris make cube -o "$way.glb" --compress "$way" --position-bits 12 --uv-bits 10
  arris run "$way.glb" -o again.glb --compress "$way" --position-bits 12 --uv-bits 10 --report -
  has printed faces:12
done

# Pictures, checks and differences
arris view slide.gltf -o posed.png --size 16 --animation slide --time 0.25,75% "${reading[@]}"
arris view slide.gltf -o posed.png --size 16 --animation 0
arris view levels.glb -o levels.png --size 16 --lod 0,2
arris view cube.obj -o top.png --size 16 --show selection select:facing=0,1,0
mkdir folder
cp cube.obj sheet.obj folder
arris check folder "${reading[@]}"
exits 1 check folder --solid
arris diff cube.obj cube.obj --verbose
arris diff sheet.obj cube.obj --json -o apart.png --allow-outside-files --threads 1 -q "${reading[@]}"
has printed 'a:"sheet.obj"' 'b:"cube.obj"' a_to_b b_to_a max rms mean max_at diagonal
[[ -s apart.png ]]

# Descriptions and plugins
arris ops --json
has printed family hides_builtin:false in_scene_space:{true,false} 'type:"mesh"'
arris new-plugin my-op --python
compgen -G 'my-op/*.py' >/dev/null

# Failures
exits 2 diff cube.obj
exits 1 diff cube.obj missing.obj
exits 2 run cube.obj -o never.glb --position-bits 12
exits 2 run cube.obj -o never.glb bevel
exits 1 run cube.obj -o never.glb subtract:with=missing.obj
exits 1 run cube.obj -o never.glb select:material=missing delete
[[ ! -e never.glb ]]
