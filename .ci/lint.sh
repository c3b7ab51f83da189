#!/usr/bin/env bash
# Runs the linters, which include Clang's warnings, on all the code. It also compiles the programs
# with g++, since no other check builds the benchmarks and the fuzzers.
# Most of the time goes into Eigen, OpenCV and the learner, so the files are joined into three units.
set -euo pipefail
shopt -s failglob
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$PWD/build/lint
mkdir -p "$work"

git ls-files -z '*.hpp' '*.cpp' '*.cu' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 100
git ls-files -z '*.py' |
  xargs -0 /usr/bin/python3 -m mypy --strict --follow-imports skip --ignore-missing-imports --cache-dir /dev/null
.ci/layering.sh
.ci/documentation.py

include() { printf '#include "%s"\n' "$@"; }

# The tests are split as in tests/CMakeLists.txt, so that their file-local names do not collide.
images='^tests/(detail/(imgproc|pixels|video|regions|objects|io)|vision|interop|limits|examples)/'
mapfile -t point_tests < <(git ls-files 'tests/*_test.cpp' | grep -vE "$images")
mapfile -t image_tests < <(git ls-files 'tests/*_test.cpp' | grep -E "$images")
include "${point_tests[@]}" tests/support/allocations.cpp >"$work/points.cpp"
include "${image_tests[@]}" >"$work/images.cpp"
programs=(examples/*.cpp examples/consumer/*.cpp bench/*.cpp tests/fuzz/*.cpp)
{
  include bench/support/*.cpp examples/common/*.cpp
  # Each program gets a namespace, so what they include must come first.
  grep -h '^#include' "${programs[@]}"
  for i in "${!programs[@]}"; do
    echo "#define LLVMFuzzerTestOneInput fuzz_$i"
    echo "namespace program_$i {" && include "${programs[i]}" && echo "}"
    echo "#undef LLVMFuzzerTestOneInput"
  done
} >"$work/programs.cpp"

flags=(-std=c++17 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I"$PWD" -I"$PWD/include"
  -DEIGEN_RUNTIME_NO_MALLOC -DFASTGMM_SCALAR_PATH -DFASTGMM_SOURCE_DIR="\"$PWD\"")
[[ ! -f /usr/include/catch2/catch.hpp ]] || flags+=(-DFASTGMM_CATCH2_V2)
flags+=(-idirafter "$work/fuzzer_headers")
mkdir -p "$work/fuzzer_headers" && cp -r "$(clang++ -print-resource-dir)/include/fuzzer" "$work/fuzzer_headers"
for folder in /usr/include/{eigen3,opencv4,pcl-*}; do flags+=(-isystem "$folder"); done

tidy() { clang-tidy --quiet --config-file=.clang-tidy "$work/$1.cpp" -- "${flags[@]}" "${@:2}"; }

# The tests instantiate the library, so the programs need not.
(tidy programs -DFASTGMM_COMPILED &&
  g++ "${flags[@]}" -DFASTGMM_COMPILED -c "$work/programs.cpp" -o "$work/programs.o") &
programs_job=$!
status=0
tidy points || status=1
tidy images || status=1
wait "$programs_job" || status=1
exit "$status"
