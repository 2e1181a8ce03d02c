#!/usr/bin/env bash
# sources.sh FOLDER NAME...: lays out Debian's sources of arris's dependencies, each under the name
# that FetchContent knows it by. It changes nothing in the machine's own apt.
set -euo pipefail

declare -A packages=([ABSL]=abseil [GTEST]=googletest [HWY]=highway [TBB]=onetbb [DRACO]=draco
  [MESHOPTIMIZER]=meshoptimizer [WEBP]=libwebp)
# Of a library that is only headers, the installed ones are its sources. This is where upstream has them.
declare -A headers=([BOOST]=boost:boost [EIGEN3]=eigen3/Eigen:Eigen [GLM]=glm:glm [STB]=stb:
  [FASTFLOAT]=fast_float:include/fast_float [NANOFLANN]=nanoflann.hpp:include/nanoflann.hpp
  [NLOHMANN_JSON]=nlohmann:include/nlohmann [CLI11]=CLI:include/CLI [SPDLOG]=spdlog:include/spdlog
  [FMT]=fmt:include/fmt)

mkdir -p "$1"
cd "$1"
shift
(($#)) || set -- "${!packages[@]}"

for name in "${!headers[@]}"; do
  link=$name/${headers[$name]#*:}
  mkdir -p "$(dirname "${link%/}")"
  ln -sfn "/usr/include/${headers[$name]%:*}" "${link%/}"
done

apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" -o APT::Sandbox::User="$(id -un)")
for name in "$@"; do
  [[ ! -d $name ]] || continue
  if [[ ! -f apt/updated ]]; then
    mkdir -p apt/lists/partial
    # shellcheck disable=SC2016 # These are apt's own fields.
    apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
      'Origin: Debian' 'Codename: bookworm' | sort -u >apt/sources.list
    "${apt[@]}" update
    touch apt/updated
  fi
  mkdir -p archives
  (cd archives && "${apt[@]}" source --download-only "${packages[$name]}" >/dev/null)
  dpkg-source -q --no-check --no-copy --extract archives/"${packages[$name]}"_*.dsc "$name" >/dev/null
  # This change of Debian's names a library that only Linux has.
  [[ $name != ABSL ]] || patch -sRp1 -d ABSL <ABSL/debian/patches/latomic.diff
done
