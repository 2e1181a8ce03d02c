#!/usr/bin/env bash
# commands.sh PROGRAM PLUGIN STEPS
set -eEuo pipefail
program=$1 plugin=$2 steps=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "broken promise: $BASH_COMMAND, from line ${BASH_LINENO[0]:-$LINENO}" >&2' ERR
cd "$scratch"
unset ARRIS_PLUGIN_PATH

# exits STATUS WORD...: runs arris, and leaves what it printed in ./printed.
exits() {
  local status=0
  "$program" "${@:2}" >printed 2>errors || status=$?
  ((status == $1)) || { cat errors >&2 && false; }
}
arris() { exits 0 "$@"; }

# has FILE PAIR...: the JSON has each key, or key:value.
has() {
  local json pair
  json=$(tr -d ' \n' <"$1")
  for pair in "${@:2}"; do
    [[ $json == *"\"${pair%%:*}\":"* ]]
    [[ $pair != *:* || $json == *"\"${pair%%:*}\":${pair#*:}"[],\}]* ]]
  done
}

arris --version
arris --help

# Shapes
arris make cube:resolution=1:radius=1 -o cube.obj
arris make icosphere:level=1:radius=1 -o shapes.glb --flatten \
  uv-sphere:segments=4:rings=2:radius=1 plane:resolution=2:radius=1 \
  cylinder:segments=4:height=2:caps=false:radius=1:rings=1 \
  torus:segments=4:sides=3:thickness=0.25:radius=1
arris info shapes.glb --json
has printed triangles:128
spheres=()
for mapping in nowell gnomonic tangent tuned-tangent quadratic everitt sigmoid fifth-order cobe qsc; do
  spheres+=("cube-sphere:resolution=2:mapping=$mapping")
done
arris make "${spheres[@]}" cube-sphere:layout={atlas,polar} \
  cube-sphere:layout=cells:smooth-cells=true:roundness=0.5:radius=2 -o spheres.ply

# Formats, and what info says
for format in stl ply off gltf glb; do
  arris run cube.obj --output "cube.$format" weld
done
arris run cube.obj -o text.stl --text --allow-outside-files --keep-normals --quiet
[[ $(head -c 5 text.stl) == solid ]]
arris run cube.obj -o big.ply --big-endian --verbose
arris info cube.obj
arris info cube.obj --json --threads 1 --allow-outside-files
has printed 'file:"cube.obj"' points:8 vertices:8 edges:12 faces:6 triangles:12 open_edges:0 \
  non_manifold_edges:0 closed:true bounds min max area volume instances:0 meshes name attributes \
  'on:"corner"' 'type:"vec2f"' materials textures groups objects

# Pictures and checks
arris view cube.obj -o map.png --size 32 --no-captions
arris view cube.obj cube -o all.png --size 48x32 --columns 4 --title one --camera 30,20 --fov 0 \
  --zoom 1 --target 0,0,0 --up z --background 000000 --texture map.png --result-only triangulate \
  --show shaded,texture,triplanar,checker,normals,abs-normals,lights,lights6,uv,attribute=uv.x \
  --show wire,arrows,edges,backfaces,points,bounds,defects
arris view cube.glb -o overlay.glb --mesh 0 --camera front --each-step weld flip
arris view cube -o corner.dot --around point:0 --rings 1
arris check cube.obj --closed
arris make plane -o sheet.obj
arris check sheet.obj
exits 1 check sheet.obj --closed --json --locations 1
has printed 'file:"sheet.obj"' ok:false defects open_edges:4 findings

printf 'newmtl paint\nmap_Kd map.png\n' >paint.mtl
printf 'mtllib paint.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >painted.obj
arris info painted.obj --json
has printed base_color base_color_texture:0 normal_texture:null emissive_texture:null mime_type

# Every operator, with every parameter and choice
arris run cube.obj -o rough.glb --steps "$steps" --threads 1 --report report.json
has report.json inputs 'output:"rough.glb"' ok:true read steps write 'name:"weld"' \
  'step:"tangents"' seconds points faces counts warnings points_merged
arris run cube.obj -o again.glb --steps "$steps" --threads 8 -q
cmp rough.glb again.glb
cp map.png 'a:b.png'
arris run cube.obj -o all.obj triangulate mark-sharp:from=normals normals:weight=area:for=shading \
  normals:weight=uniform:for=displacement subdivide:max-area=1:normals=edge \
  'displace:amount=0.1:map="a:b.png":projection=uv:noise=none' \
  displace:amount=1%:map=map.png:projection=triplanar:normals=keep \
  transform:scale=2:rotate=0,90,0:translate=1,2,3 flip orient split-fans:cut=true double-side
arris make icosphere:level=1 -o uv.obj split-seams:wrap={u,v,uv} split-seams:wrap=u:poles={x,y,z} \
  project-uv:kind={sphere,cylinder,box,plane} project-uv:axis={x,y,z}
arris make cylinder:segments=6:caps=false -o remodelled.obj fill-holes:max-edges=6 \
  catmull-clark:levels=1:max-faces=999 loop:levels=1:max-faces=999 smooth:iterations=1 \
  remesh:edge=20%:iterations=1:angle=60:keep-seams=true:max-faces=9999 \
  simplify:ratio=0.9:faces=10:error=1%:keep-seams=false:seam-slack=5%
arris check remodelled.obj --closed

# Several inputs, folders and batches
arris run cube.obj cube.off -o both.obj --flatten weld --report -
has printed points_merged:8
exits 1 run cube.obj missing.obj -o batch/ --format ply --report report.json
has report.json files ok:true ok:false error
arris run batch -o second/ -v flip
[[ -s second/cube.ply ]]

# Plugins
arris run cube.obj -o lifted.obj --plugin "$plugin" compat-paint --report - \
  compat-lift:height=1:way=down:twice=true:times=2:limit=1:lean=5:offset=1,0,0:extras=1,2,3:ends=0,2:label=moved:mask=map.png
has printed moved:8
mkdir plugins
cp "$plugin" plugins/
ARRIS_PLUGIN_PATH=$PWD/none:$PWD/plugins arris make compat-shard:size=2 -o shard.obj
arris ops
arris ops --markdown
arris ops weld
arris ops compat-lift --json --plugin "$plugin"
has printed 'kind:"mesh"' summary details examples origin needs 'changes:["positions"]' any_of \
  parameters help required:false 'default:"10%"' minimum:1 maximum:9 above size:2 \
  'choices:["up","down"]' type:\"{flag,integer,number,length,angle,choice,vector,list,text,image}\"
arris ops --json
has printed 'origin:"built-in"' 'kind:"shape"'
arris new-plugin my-op
[[ -s my-op/CMakeLists.txt ]]

# Failures
exits 2
exits 2 run cube.obj -o never.obj no-such-step
exits 2 run cube.obj -o never.obj weld:distance=far
exits 1 run missing.obj -o never.obj
exits 1 run cube.obj -o never.obj subdivide:max-edge=1%:max-faces=10
[[ ! -e never.obj ]]
