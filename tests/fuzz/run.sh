#!/usr/bin/env bash
# Installs what is missing, builds one fuzzer, and runs it. Findings land in build/fuzz.
# Usage: tests/fuzz/run.sh PROGRAM [SECONDS], where PROGRAM names a file tests/fuzz/PROGRAM.cpp.
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/setup.sh"

program=${1:-} seconds=${2:-120}
if [[ ! -f $root/tests/fuzz/$program.cpp || ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 PROGRAM [SECONDS]. The programs are:" >&2
  basename -s .cpp "$root"/tests/fuzz/*.cpp >&2
  exit 2
fi
require_packages "${library_packages[@]}" "${test_packages[@]}" clang libclang-rt-dev
CXX=clang++ build fuzz "fuzz_$program" -DFASTGMM_BUILD_TESTS=ON -DFASTGMM_BUILD_FUZZERS=ON \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1
cd "$root/build/fuzz"
mkdir -p "corpus/$program"
seeds=()
if [[ $program == saved_model ]]; then
  seeds=("$root/tests/interop/saved" "-dict=$root/tests/fuzz/saved_model.dict")
fi
exec "tests/fuzz/fuzz_$program" "corpus/$program" "${seeds[@]}" -max_total_time="$seconds" \
  -timeout=5 -len_control=0 -max_len=4096
