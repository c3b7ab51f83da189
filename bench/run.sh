#!/usr/bin/env bash
# Installs what is missing, builds one benchmark program, and runs it.
# Usage: bench/run.sh PROGRAM [ARGUMENT...], where PROGRAM names a file bench/PROGRAM.cpp.
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

program=${1:-}
if [[ ! -f $root/bench/$program.cpp ]]; then
  echo "Usage: $0 PROGRAM [ARGUMENT...]. The programs are:" >&2
  basename -s .cpp "$root"/bench/*.cpp >&2
  exit 2
fi
shift
[[ $program != regions && $program != objects ]] || bench_packages+=(libopencv-contrib-dev)
require_packages "${library_packages[@]}" "${example_packages[@]}" "${bench_packages[@]}"
build bench "bench_$program" -DFASTGMM_BUILD_BENCH=ON
# Every library gets one core.
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 exec "$root/build/bench/bench/bench_$program" "$@"
