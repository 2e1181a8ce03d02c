#!/usr/bin/env bash
# Redraws the pictures in this folder. It needs optipng, and the build that `./dev test` leaves,
# which has the planet example.
set -euo pipefail

images=$(dirname "$(readlink -f "$0")")
build=$images/../../build/release
assets=$(dirname "$(sed -n 's/^ARRIS_MESHES_DIR:.*=//p' "$build/CMakeCache.txt")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

arris() { "$build/bin/arris" "$@" --quiet; }

draw() {
  local name=$1
  shift
  arris view -o "$name.png" "$@"
  optipng -quiet -clobber -out "$name.small.png" "$name.png"
  cp "$name.small.png" "$images/$name.png"
}

crystals=("displace:noise=fbm:amount=0.3:band=0.1,0.3:frequency=2:seed=7")

arris make cube -o block.obj mark-sharp normals subdivide:max-edge=0.05 \
  displace:noise=fbm:amount=0.26:bias=0.2:frequency=1:octaves=3 transform:scale=0.62:rotate=8,-4,0
arris make torus:thickness=0.42:segments=28:sides=14 -o ring.obj subdivide:max-edge=0.13 \
  displace:noise=fbm:amount=0.16:frequency=1.7:octaves=2 transform:scale=0.72:rotate=48,0,-25
arris make icosphere:level=3 -o geode.obj "${crystals[@]}" split-fans transform:scale=0.8
arris make planet:level=7:relief=0.2 -o planet.glb --plugin "$build/lib/planet.so"
draw hero block.obj ring.obj geode.obj planet.glb --size 420x450 \
  --title "UVs follow every edit" --panel-show checker \
  --title "subdivide, displace" --panel-show shaded,wire \
  --title "smooth by angle" --panel-show normals \
  --title "operators are plugins" --panel-show texture

# glTF repeats a point wherever its normals differ, so this cube is six loose squares.
arris make cube -o cube.glb
rough=(subdivide:max-edge=0.08 displace:noise=fbm:amount=0.1:bias=0.22:frequency=1.2:octaves=3)
arris run cube.glb -o torn.obj "${rough[@]}" 2>/dev/null
arris run cube.glb -o whole.obj weld mark-sharp normals "${rough[@]}"
draw weld torn.obj whole.obj --size 400 --show backfaces --title "without weld" --title "with weld"

for mode in interpolate edge; do
  arris run cube.glb -o "$mode.obj" weld mark-sharp normals \
    "subdivide:max-edge=0.4:normals=$mode" displace:amount=0.6 split-fans:angle=1
done
draw subdivide-normals interpolate.obj edge.obj --size 400 --show wire \
  --title normals=interpolate --title normals=edge

arris make icosphere:level=3 -o crystals.obj "${crystals[@]}"
draw crystals crystals.obj split-fans --size 400 --title "all smooth" --title "after split-fans"

# Gives each point one UV, as a naive spherical mapping does.
arris make icosphere:level=2 -o sphere.obj
awk '$1 == "vt" { $2 = ($3 == 0 || $3 == 1) ? 0.5 : $2 % 1 } 1' sphere.obj >zipper.obj
draw split-seams zipper.obj split-seams:wrap=u:poles=y --size 400 --show checker --camera 170,50 \
  --title "zipper and swirl" --title "after split-seams"

mappings=()
for mapping in gnomonic tangent tuned-tangent quadratic everitt nowell sigmoid fifth-order cobe qsc; do
  mappings+=("cube-sphere:resolution=8:mapping=$mapping" --title "$mapping")
done
draw cube-mappings "${mappings[@]}" split-fans:angle=0 --result-only --size 220x230 --columns 5 \
  --show wire --camera 20,15 --fov 0

arris make cube-sphere:resolution=3 -o ball.glb
draw modes ball.glb ball.glb ball.glb weld --result-only --size 420x400 --camera 50,28 \
  --title checker --title uv --title wire,arrows --panel-show checker --panel-show uv \
  --panel-show wire,arrows

arris make cube -o panels.obj inset:width=0.25:depth=-0.1:each=true
arris make cube -o tower.obj transform:scale=1,0.4,1 select:facing=0,1,0 inset:width=0.4 \
  select:box=-0.7,0,-0.7,0.7,1,0.7 extrude:distance=1.2
arris make cube -o soap.obj bevel:width=0.35:segments=5
arris make torus:thickness=0.45 -o bowl.obj slice:normal=0.15,1,0.1
draw modelling panels.obj tower.obj soap.obj bowl.obj --size 300 --show checker,wire \
  --title inset --title extrude --title bevel --title slice

arris make cube -o bitten.obj subtract:with=icosphere:scale=0.9:translate=0.7
arris make cube -o die.obj intersect:with=icosphere:scale=1.35 subtract:with=cylinder:scale=0.5,2,0.5
arris make cube -o joined.obj union:with=torus:scale=1.2:rotate=20,0,15
arris make torus:thickness=0.45 -o shell.obj hollow:thickness=0.08 slice:normal=0.15,1,0.1
draw solids bitten.obj die.obj joined.obj shell.obj --size 300 --panel-show checker \
  --panel-show checker --panel-show checker --panel-show shaded --title subtract --title intersect \
  --title union --title "hollow, sliced"

arris make icosphere:level=6 -o scan.obj displace:noise=fbm:amount=0.22:frequency=1.3:octaves=6
arris run scan.obj -o plain.glb simplify:faces=500 normals
arris run plain.glb -o baked.glb unwrap bake:from=scan.obj:maps=normal,occlusion:distance=4%
draw baking scan.obj plain.glb baked.glb baked.glb --size 300 --title source --title simplified \
  --title baked --title "its UVs" --panel-show shaded --panel-show shaded --panel-show shaded \
  --panel-show uv

# The recipes, on real assets. All are CC0 but the bust, whose credit stands under its picture.
cp "$assets/scenes/wall.glb" "$assets/scenes/floor_tile_large.glb" .
arris run wall.glb -o rough_wall.glb select:away-from=bounds:axes=xy:falloff=0.2 \
  roughen:amount=0.16:edge=0.1:frequency=1.2 simplify:error=0.005
arris run floor_tile_large.glb -o rough_floor_tile_large.glb \
  roughen:amount=0.16:edge=0.1:frequency=1:period=4,0,4:direction=0,1,0
for kind in "" rough_; do
  for x in 0 4; do
    arris run "${kind}wall.glb" -o "piece_wall$x.glb" scene "transform:translate=$x,0,-2"
    arris run "${kind}floor_tile_large.glb" -o "piece_floor$x.glb" scene "transform:translate=$x,0,0"
  done
  arris run piece_*.glb -o "${kind}room.glb"
done
draw recipe-kit room.glb rough_room.glb --size 450x320 --camera 25,18 --title "two walls, two floors" \
  --title roughened

arris run "$assets/meshes/Mage.glb" -o hero.glb weld lods
draw recipe-lods hero.glb --lod 0,1,2,3 --animation Running_A --show texture --camera 20,0 \
  --size 225x320 --title "5,683 triangles" --title 50% --title 25% --title 20%

packed=$assets/scenes/Avocado-draco/Avocado.gltf
arris run "$packed" -o small.glb weld scene simplify:ratio=0.5 --compress draco
draw recipe-draco "$packed" small.glb --show texture,wire --size 450x320 --title "682 triangles" \
  --title "341 triangles"

arris run "$assets/meshes/keg_decorated.obj" -o dirty.stl
arris run dirty.stl -o shell.stl repair hollow:thickness=2%
arris run shell.stl -o half.stl slice:normal=0,0,1 repair
draw recipe-print dirty.stl shell.stl half.stl --size 300x320 --camera 25,15 --title defects \
  --title "repaired, hollow" --title sliced --panel-show shaded,defects --panel-show shaded \
  --panel-show shaded

cp "$assets/meshes/demosthenes-low-res.obj" bust.obj
arris run bust.obj -o plain.glb weld simplify:faces=1500
arris run plain.glb -o game.glb unwrap:size=512 bake:from=bust.obj:maps=normal,occlusion:size=512
draw recipe-scan bust.obj plain.glb game.glb --size 300x320 --camera 30,5 --title "16,719 triangles" \
  --title 1,500 --title "1,500, baked"

mkdir props
cp "$assets/meshes/chest_gold.glb" "$assets/meshes/keg_decorated."* \
  "$assets/meshes/dungeon_texture.png" props
printf '%s\n' weld scene simplify:ratio=0.5 >engine.steps
arris run props/ -o engine/ --format glb --steps engine.steps --compress meshopt
draw recipe-batch props/chest_gold.glb engine/chest_gold.glb props/keg_decorated.obj \
  engine/keg_decorated.glb --show texture,wire --size 225x320 --title props/ --title engine/ \
  --title props/ --title engine/

du -cb "$images"/*.png
