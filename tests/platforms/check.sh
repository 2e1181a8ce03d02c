#!/usr/bin/env bash
# check.sh PLATFORM: builds for another system or library, and tries what can be tried from Linux.
# `./dev check` installs what it needs. See docs/platforms.md.
set -euo pipefail

cd "$(dirname "$0")/../.."
root=$PWD platform=$1 jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
built=$root/build/$platform
export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

fail() {
  echo "FAILED on $platform: $*" >&2
  exit 1
}

build() {
  tests/platforms/sources.sh build/sources
  cmake --preset "$platform" --log-level=ERROR >/dev/null
  cmake --build "$built" --parallel "$jobs"
}

run_tests() {
  ctest --test-dir "$built" --parallel "$jobs" --output-on-failure --no-tests=error --timeout 3600 "$@"
}

# same_bytes PROGRAM...: it writes what the release build writes, from real assets where they are.
same_bytes() {
  local meshes=${ARRIS_MESHES_DIR:-$root/../shared/meshes} native=$root/build/release/bin/arris
  local folder=$built/bytes input job name steps differences=0
  rm -rf "$folder" && mkdir -p "$folder"/{in,native,other}
  cp tests/cases/displace_split_cube.obj "$folder/in"
  "$native" make icosphere -o "$folder/in/sphere.glb" --quiet
  for name in featuretype.STL chest_gold.glb Mage.glb; do
    [[ ! -f $meshes/$name ]] || cp "$meshes/$name" "$folder/in"
  done
  local -A all=(
    [main]='weld mark-sharp normals subdivide:max-edge=1% displace:noise=fbm:amount=1% split-fans split-seams tangents'
    [boolean]='weld subtract:with=icosphere:scale=0.7:translate=0.5,0.6,0.4'
    [unwrap]='weld unwrap')
  for input in "$folder"/in/*; do
    for job in "${!all[@]}"; do
      name=$job-${input##*/}
      read -ra steps <<<"${all[$job]}"
      env -C "$folder" "$native" run "in/${input##*/}" -o "native/$name" --quiet "${steps[@]}"
      env -C "$folder" "$@" run "in/${input##*/}" -o "other/$name" --quiet "${steps[@]}"
      cmp "$folder"/{native,other}/"$name" || differences=$((differences + 1))
    done
  done
  ((differences == 0)) || fail "$differences files differ from the release build's"
}

start_wine() {
  mkdir -p "$WINEPREFIX"
  # Otherwise every test would wait for Wine to start.
  wineserver --kill || true
  wineserver --persistent
  trap 'wineserver --kill' EXIT
  wineboot --init &>/dev/null
}

# Unpacks the zip as a user would, and builds and loads a new plugin with nothing else.
try_zip() {
  local home=$built/Zoë\'s\ tools
  rm -rf "$home" "$built/zip" && mkdir "$home"
  cpack --config "$built/CPackConfig.cmake" -B "$built/zip" >/dev/null
  cd "$home"
  cmake -E tar xf "$built"/zip/arris-*-windows.zip
  mv arris-*-windows arris
  arris=(wine "$home/arris/bin/arris.exe")
  "${arris[@]}" new-plugin spike | grep -F 'build/spike.dll'
  cmake -S spike -B spike/build -G Ninja --toolchain "$root/tests/platforms/windows.cmake" \
    -DCMAKE_PREFIX_PATH="$home/arris" --log-level=WARNING
  cmake --build spike/build --parallel "$jobs"
  ctest --test-dir spike/build --output-on-failure --no-tests=error
  "${arris[@]}" make cube -o spiked.obj --plugin 'spike\build\spike.dll' spike
  # Each of six squares becomes four triangles.
  (($(grep -c '^f ' spiked.obj) == 24)) || fail "spike raised no pyramids"
}

# What only a shell on Windows would give the program: other drives, shares, wildcards and Ctrl-C.
try_shell() {
  mkdir -p drive/模型 share/in "$WINEPREFIX/dosdevices/unc/localhost"
  ln -sfn "$PWD/drive" "$WINEPREFIX/dosdevices/t:"
  ln -sfn "$PWD/share" "$WINEPREFIX/dosdevices/unc/localhost/assets"
  cp "$root/tests/cases/faults/top_white.png" drive/模型/höhe.png
  cp drive/模型/höhe.png share/in/bark.png
  printf 'newmtl bark\nmap_Kd bark.png\n' >share/in/a.mtl
  printf 'mtllib a.mtl\nusemtl bark\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n' |
    tee share/in/a.obj >share/in/b.obj
  "${arris[@]}" run '\\localhost\assets\in\*.obj' -o 'T:\模型\out'\\ \
    'displace:map=T:\模型\höhe.png:amount=1' 2>complaints
  [[ ! -s complaints && -f drive/模型/out/a.obj && -f drive/模型/out/b.obj ]] || fail "$(cat complaints)"
  cmp share/in/bark.png drive/模型/out/bark-*.png || fail "the texture did not come from the share"

  mkdir stopped
  set -m # Or else a background job ignores the signal, which Wine turns into Ctrl-C.
  "${arris[@]}" make cube -o 'stopped\a.obj' --plugin "$built/lib/misbehaving.dll" linger >lingers 2>&1 &
  until [[ -s lingers ]]; do sleep 0.1; done
  kill -INT $!
  ! wait $! || fail "Ctrl-C did not stop it"
  grep -q cancelled lingers || fail "Ctrl-C did not let it clean up: $(cat lingers)"
  rmdir stopped
}

install_zig() {
  [[ -x build/zig/bin/pip ]] || /usr/bin/python3 -m venv build/zig
  build/zig/bin/pip install --quiet --only-binary :all: ziglang==0.14.1
  mkdir -p build/zig/tools
  local zig tool target
  zig=$(echo "$root"/build/zig/lib/python3*/site-packages/ziglang/zig)
  for tool in cc c++ ar ranlib; do
    [[ $tool == c* ]] && target=--target=aarch64-macos.13.3 || target=
    # Zig's linker makes no bundles, and macOS loads either kind.
    # shellcheck disable=SC2016 # The tool expands it.
    printf '#!/bin/bash\nexec %q %s %s "${@/#-bundle/-dynamiclib}"\n' "$zig" "$tool" "$target" \
      >"build/zig/tools/$tool"
    chmod +x "build/zig/tools/$tool"
  done
}

case $platform in
  windows)
    build
    start_wine
    run_tests
    same_bytes wine "$built/bin/arris.exe"
    try_zip
    try_shell
    ;;
  macos)
    install_zig
    build
    for file in bin/arris lib/libarris_kernel.dylib lib/spike.so; do
      file -L "$built/$file" | grep 'Mach-O 64-bit arm64' || fail "$file is not for macOS on ARM64"
    done
    ;;
  libcxx)
    build
    run_tests
    same_bytes "$built/bin/arris"
    ;;
  arm64)
    build
    # This one is a script, which starts the program with no emulator.
    run_tests --exclude-regex Compat.Commands
    # shellcheck disable=SC2016 # The wrapper expands it.
    printf '#!/bin/bash\nexec qemu-aarch64 %q "$@"\n' "$built/bin/arris" >"$built/arris"
    chmod +x "$built/arris"
    bash tests/compat/commands.sh "$built"/{arris,lib/compat_plugin.so} "$root/tests/compat/rough.steps"
    same_bytes "$built/arris"
    ;;
  *) fail "there is no such platform" ;;
esac
