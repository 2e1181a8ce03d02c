#!/usr/bin/env bash
# packaging_test.sh CASE SOURCE_DIR BINARY_DIR VERSION: uses arris as a stranger would, in an empty
# folder outside the checkout.
set -euo pipefail

case=$1 source=$2 binary=$3 version=$4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset ARRIS_PLUGIN_PATH LD_LIBRARY_PATH
cube=$source/tests/cases/displace_split_cube.obj

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect PATTERN COMMAND...: the command succeeds and prints a match.
expect() {
  local output
  output=$("${@:2}") || fail "${*:2}: $output"
  grep -qE -- "$1" <<<"$output" || fail "no '$1' from ${*:2}: $output"
}

# refused PATTERN COMMAND...: the command fails and prints a match.
refused() {
  local output
  ! output=$("${@:2}" 2>&1) || fail "${*:2} succeeded"
  grep -qE -- "$1" <<<"$output" || fail "no '$1' from ${*:2}: $output"
}

faces_in() { grep -c '^f ' "$1"; }

# The package names in a field such as Depends, one a line.
names_in() { tr , '\n' <<<"$1" | awk 'NF { print $1 }'; }

use_prefix() { export CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH} PATH=$1/bin:$PATH; }

# The package is moved after it is installed, to a path with a space.
install_and_move() {
  cmake --install "$binary" --prefix "$scratch/first" >/dev/null
  prefix="$scratch/moved here"
  mv first "$prefix"
  use_prefix "$prefix"
}

configure_consumer() {
  rm -rf consumer
  cp -r "$source/tests/oracles/packaging/consumer" "$source/plugins/examples/spike/spike.cpp" .
  cmake -S consumer -B consumer/build -DSPIKE_SOURCE="$scratch/spike.cpp" "$@"
}

run_consumer() {
  cmake --build consumer/build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
  expect '^closed$' consumer/build/main_job "$cube" spiked.obj consumer/build/spike.so
  # A cube's 12 triangles are halved 8 times to get under 5% of its diagonal, or more; then spiked.
  (($(faces_in spiked.obj) >= 12 * 256 * 3)) || fail "too few faces in spiked.obj"
}

installed_plugin() {
  install_and_move
  arris new-plugin spike
  cmake -S spike -B spike/build
  cmake --build spike/build --parallel 2
  ctest --test-dir spike/build --output-on-failure --no-tests=error
  arris run "$cube" -o spiked.obj --plugin spike/build/spike.so spike
  arris run "$cube" -o plain.obj triangulate
  # Each of six squares becomes four triangles, where triangulation makes two.
  (($(faces_in spiked.obj) >= 2 * $(faces_in plain.obj))) || fail "spike raised no pyramids"
}

installed_library() {
  install_and_move
  local kernel
  kernel=$(find "$prefix" -name 'libarris_kernel.so')
  if [[ $kernel ]]; then
    expect "SONAME +libarris_kernel\.so\.${version%.*}$" objdump -p "$kernel"
    expect "libarris_kernel.* => $prefix/" ldd "$prefix/bin/arris"
  fi
  ! grep -rlF -e "$source/" -e "$binary/" -e "$scratch/first" --include='*.cmake' --include='*.h' \
    "$prefix" || fail "those files name a folder of the build"

  refused 'compatible' configure_consumer -DWANTED_VERSION=99
  refused "no component called 'teapot'" configure_consumer -DWANTED_COMPONENTS=teapot
  refused 'needs GoogleTest' configure_consumer -DWANTED_COMPONENTS=testing \
    -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
  configure_consumer -DWANTED_VERSION="${version%.*}"
  configure_consumer -DWANTED_VERSION=0.1 --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,Boost,nanoflann,nlohmann_json,CLI11}=ON
  run_consumer
}

installed_headers() {
  install_and_move
  local abseil header
  read -ra abseil <<<"$(pkg-config --cflags-only-I absl_status)"
  (cd "$prefix/include" && find arris -name '*.h' ! -path '*/detail/*') >headers
  grep -qx arris/mesh.h headers || fail "arris/mesh.h is not installed"
  while read -r header; do
    echo "#include <$header>" >"${header//\//-}.cpp"
  done <headers
  printf '%s\n' arris-*.cpp | xargs -P 2 -I '{}' "$source/tests/support/precompiled.sh" clang++-19 \
    -std=c++20 -Wall -Wextra -Werror "-I$prefix/include" "${abseil[@]}" -c '{}' -o '{}.o'
  "$CXX" -std=c++20 -M -I "$prefix/include" -include arris/cgal_editor.h -x c++ /dev/null >included
  ! grep CGAL/ included || fail "arris/cgal_editor.h includes CGAL"
}

debian_package() {
  cpack --config "$binary/CPackConfig.cmake" -B made >/dev/null
  local package=(made/arris_"$version"_*.deb) depends library owner
  dpkg-deb --extract "${package[0]}" root
  use_prefix "$scratch/root/usr"

  # Every outside library that a binary names is in a package that this one depends on.
  depends=$(dpkg-deb --field "${package[0]}" Depends)
  echo "Depends: $depends"
  for library in $(find root/usr -type f \( -name 'libarris*.so*' -o -path '*/bin/*' \) \
    -exec objdump -p '{}' + | awk '$1 == "NEEDED" && $2 !~ /^libarris/ { print $2 }' | sort -u); do
    owner=$(dpkg-query --search "*-linux-gnu/$library" | cut -d: -f1 | head -1)
    grep -qxFf <(names_in "$depends") <(names_in "$owner,$(dpkg-query -Wf '${Provides}' "$owner")") ||
      fail "$library is in $owner, on which the package does not depend"
  done
  [[ $depends == *libabsl-dev* && $depends == *libgmock-dev* ]] || fail "no headers are needed"
  [[ ${depends,,} != *cgal* ]] || fail "CGAL is needed"
  # This fails unless each dependency is a real package, installed in a version that will do.
  printf 'Source: arris\n\nPackage: arris\nArchitecture: any\n' >control
  dpkg-checkbuilddeps -I -d "$depends" control

  arris run "$cube" -o rough.obj weld mark-sharp normals subdivide:max-edge=1% \
    displace:noise=fbm:amount=1% split-fans split-seams tangents
  (($(faces_in rough.obj) > 50000)) || fail "too few faces in rough.obj"
  arris check rough.obj --closed
  configure_consumer
  run_consumer
}

# A host that links only the kernel builds only that, as one unit.
fetch_kernel() {
  configure_consumer -DARRIS_URL="file://$scratch/upstream" -DONLY_KERNEL=ON --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{GTest,rapidcheck,benchmark,CGAL,CLI11}=ON
  cmake --build consumer/build --parallel 2
  [[ $(find consumer/build -name '*.o' | wc -l) == 1 ]] || fail "more than the kernel was built"
}

# It also keeps Windows and ARRIS_FETCH_DEPENDENCIES building, and is the one build that compiles
# each file alone, which clang does in half the time.
fetch_for_windows() {
  "$source/tests/platforms/sources.sh" "$source/build/sources" ABSL GTEST HWY
  configure_consumer -DARRIS_URL=unused -DFETCHCONTENT_SOURCE_DIR_ARRIS="$scratch/upstream" \
    -DARRIS_FETCH_DEPENDENCIES=ON \
    --toolchain "$source/tests/platforms/windows_clang.cmake" --no-warn-unused-cli \
    -DARRIS_WITH_{DRACO,MESHOPTIMIZER,TBB,WEBP}=OFF -DARRIS_BUILD_{KIT,PROGRAM}=ON \
    -DCMAKE_UNITY_BUILD=OFF -DARRIS_WARNINGS_AS_ERRORS=ON \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$source/tests/support/precompiled.sh"
  cmake --build consumer/build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" --target all arris_testing
  expect 'Total Tests: 0' ctest --test-dir consumer/build --show-only
  expect 'DLL Name: libarris_plugins.dll' x86_64-w64-mingw32-objdump -p consumer/build/main_job.exe
  expect '\] arris_plugin_handshake$' x86_64-w64-mingw32-objdump -p consumer/build/spike.dll
}

fetch_content() {
  mkdir upstream
  cp -r "$source"/{CMakeLists.txt,LICENSE,kernel,operators,plugins,tests} upstream
  git -C upstream init --quiet --initial-branch=main
  git -C upstream add .
  git -C upstream -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
    commit --quiet --message='Take a copy'
  fetch_kernel
  fetch_for_windows
}

# Links the build's own objects anew, and so must not run beside other tests.
static_libraries() {
  relink() {
    cmake "$binary" -DARRIS_BUILD_{TESTS,ORACLES,BENCH,KIT,PYTHON}=OFF -DARRIS_SHARED=OFF "$@" >/dev/null
    cmake --build "$binary" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-2}"
    rm -rf static && cmake --install "$binary" --prefix "$scratch/static" >/dev/null
  }
  trap 'cmake "$binary" -DARRIS_{SHARED,BUILD_KIT,WITH_LOADER}=ON >/dev/null; rm -rf "$scratch"' EXIT
  use_prefix "$scratch/static"
  relink
  refused 'without its test kit' configure_consumer -DWANTED_COMPONENTS=testing
  configure_consumer
  run_consumer
  ! ldd consumer/build/main_job | grep libarris || fail "the static build loads a shared arris"

  relink -DARRIS_WITH_LOADER=OFF
  arris run "$cube" -o plain.obj triangulate
  refused 'ARRIS_WITH_LOADER=OFF' arris ops --plugin consumer/build/spike.so
  ! nm -Du static/bin/arris | grep dlopen || fail "the loader is still there"
}

case $case in
  installed_plugin) installed_plugin ;;
  installed_library) installed_library ;;
  installed_headers) installed_headers ;;
  debian_package) debian_package ;;
  fetch_content) fetch_content ;;
  static_libraries) static_libraries ;;
  *) fail "no case is called '$case'" ;;
esac
