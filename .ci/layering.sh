#!/usr/bin/env bash
# Fails if an include goes against the library's layers, or a header or a test has no place in them.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../include/fastgmm"

# One layer a line. A header includes only from its own line and those above it. A file that is
# named here belongs to that line, and not to its folder's.
layers=(
  "detail/support/"
  "detail/simd/"
  "detail/kernel/"
  "detail/imgproc/"
  "model/ detail/model/"
  "learn/options.hpp learn/report.hpp detail/search/tuning.hpp"
  "detail/sampling/"
  "detail/em/"
  "detail/paper/split.hpp" # The papers' split formulas, which Options::split offers to either search.
  "detail/paper/"
  "detail/moves/"
  "detail/clusters/"
  "detail/search/"
  "detail/search/learner.hpp"
  "learn/"
  "baselines/ detail/baselines/"
  "vision/ detail/pixels/ detail/regions/ detail/objects/ detail/video/"
  "interop/ detail/io/"
  "detail/compiled.hpp"
  "fastgmm.hpp"
)

# What the order allows, but these entries must not include: "FROM... : TO...".
vision="vision/ detail/pixels/ detail/regions/ detail/objects/ detail/video/"
forbidden=(
  "detail/moves/ detail/clusters/ detail/search/ : detail/paper/"
  "$vision : detail/sampling/ detail/em/ detail/paper/ detail/paper/split.hpp detail/moves/"
  "$vision : detail/clusters/ detail/search/ detail/search/tuning.hpp detail/baselines/"
  "detail/pixels/ detail/regions/ : detail/objects/ detail/video/"
  "detail/objects/ : detail/video/"
  "detail/pixels/ detail/video/ : detail/regions/"
)

# The folders of tests/ that mirror no folder of headers.
other_tests=" examples fuzz limits linking manual support interop/robot interop/saved "

status=0
fault() {
  echo "$*" >&2
  status=1
}

declare -A rank
for i in "${!layers[@]}"; do
  for entry in ${layers[i]}; do
    rank[$entry]=$i
    [[ -e $entry ]] || fault "The layers list $entry, which does not exist"
  done
done

declare -A entry_of
for header in $(find . -type f -printf '%P\n' | sort); do
  if [[ -v rank[$header] ]]; then
    entry_of[$header]=$header
  elif [[ -v rank[${header%/*}/] ]]; then
    entry_of[$header]=${header%/*}/
  else
    fault "$header is in no layer"
  fi
done

# allows FROM TO, for two entries.
allows() {
  local rule
  for rule in "${forbidden[@]}"; do
    [[ " ${rule%:*}" != *" $1 "* || "${rule#*:} " != *" $2 "* ]] || return 1
  done
  ((${rank[$2]} <= ${rank[$1]}))
}

for header in "${!entry_of[@]}"; do
  from=${entry_of[$header]}
  while read -r included; do
    case $included in
      \"fastgmm/*\")
        to=${entry_of[${included:9:-1}]:-}
        [[ -n $to ]] && allows "$from" "$to"
        ;;
      \<Eigen/*) ((${rank[$from]} >= ${rank[model/]})) ;;
      \<opencv2/* | \<pcl/* | \<nlohmann/*) ((${rank[$from]} == ${rank[interop/]})) ;;
      \"* | \<fastgmm/*) false ;;
    esac || fault "$header must not include $included"
  done < <(sed -nE 's/^\s*#\s*include\s*([<"][^>"]*[>"]).*/\1/p' "$header")
  if [[ $header == *_impl.hpp ]] && ! grep -qrF "\"fastgmm/$header\"" ../../cmake/compiled; then
    fault "No source in cmake/compiled includes $header"
  fi
done

while read -r folder; do
  [[ -d $folder || $other_tests == *" $folder "* || $other_tests == *" ${folder%%/*} "* ]] ||
    fault "tests/$folder mirrors no folder of include/fastgmm"
done < <(find ../../tests -mindepth 2 -type f -printf '%h\n' | sed 's|^../../tests/||' | sort -u)
exit "$status"
