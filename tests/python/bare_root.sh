#!/usr/bin/env bash
# bare_root.sh TOOLS: installs the checkout, and its last commit by URL, mends a wheel, and runs
# the main job from that in a root that has only Python and NumPy. TOOLS holds auditwheel.
set -euo pipefail

tools=$1
checkout=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cat >job.py <<'JOB'
import arris.testing

arris.Asset(arris.shapes.cube()).write("crate.glb")
asset = arris.read("crate.glb")
asset.run("weld", "subdivide:max-edge=2%", "displace:noise=fbm:amount=1%", "split-fans")
asset.write("rough.glb", compress="draco")
assert asset.meshes[0].is_closed and len(asset.meshes[0].triangles) > 10_000
assert arris.testing.conforms("flip")
JOB

/usr/bin/python3 -m venv venv
venv/bin/pip wheel --quiet --no-deps --wheel-dir built "git+file://$checkout"
for source in "$checkout" built/*.whl; do
  /usr/bin/python3 -m venv --clear venv
  venv/bin/pip install --quiet "$source"
  venv/bin/python job.py
  venv/bin/arris info rough.glb >/dev/null
  echo "pip installs $source"
done

PATH=$tools:$PATH auditwheel repair --wheel-dir mended built/*.whl
mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Codename: bookworm' | sed -n 1p)
debootstrap --variant=minbase --include=python3,python3-numpy bookworm root "$mirror" >/dev/null
mkdir root/job
/usr/bin/python3 -m zipfile --extract mended/*.whl root/job
cp job.py root/job
chroot root sh -c 'cd /job && python3 job.py && python3 -m arris check rough.glb'
cmp rough.glb root/job/rough.glb
echo "a bare root runs $(basename mended/*.whl), of $(du -h mended/*.whl | cut -f1)"
