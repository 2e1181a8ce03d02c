#!/usr/bin/env bash
# precompiled.sh CLANG ARGUMENT...: a compiler launcher that reads the heaviest outside headers
# precompiled. A file gets only those that it includes anyway, so a missing #include still fails.
set -euo pipefail

command=("$@") search=() folders=() flags=()
while (($#)); do
  case $1 in
    -o | -MT | -MF) shift ;;
    -MD) ;;
    -c) search+=("$2") && shift ;;
    -isystem) folders+=("$1" "$2") && shift ;;
    -DNDEBUG | -D_GLIBCXX* | -DGTEST*) flags+=("$1") ;; # The macros that those headers read.
    -I*) folders+=("$1") ;;
    -D*) search+=("$1") ;;
    *) flags+=("$1") ;;
  esac
  shift
done

heavy=$("${flags[@]}" "${search[@]}" "${folders[@]}" -M 2>/dev/null |
  grep -oE '/[^ ]*/(absl/status/statusor|gtest/gtest|gmock/gmock)\.h' | sort -u) ||
  exec "${command[@]}"

mkdir -p precompiled
header=$PWD/precompiled/$({ echo "${flags[*]}" && xargs stat -c '%n %Y' <<<"$heavy"; } | md5sum | cut -c-32).h
(
  flock 9
  if [[ ! -f $header.pch ]]; then
    xargs printf '#include <%s>\n' < <(grep -oE '(absl/status|gtest|gmock)/[a-z]+\.h$' <<<"$heavy") >"$header"
    "${flags[@]}" "${folders[@]}" -fpch-instantiate-templates -x c++-header "$header" -o "$header.pch"
  fi
) 9>"$header.lock"
exec "${command[@]}" -include-pch "$header.pch"
