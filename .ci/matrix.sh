#!/usr/bin/env bash
# Builds and runs the tests in configurations that are too slow for every commit.
# Usage: .ci/matrix.sh CONFIG...      JOBS limits how many cores it uses.
#   asan       Clang, C++20, AddressSanitizer and UndefinedBehaviorSanitizer
#   tsan       Clang, ThreadSanitizer
#   fast-math  GCC, -ffast-math
#   gcc11      GCC 11 with Eigen 5 and Catch2 3, from CMAKE_PREFIX_PATH or else from micromamba
#   aarch64    cross-compiled and emulated, without the tests that need OpenCV
#   no-avx     the ordinary x86 build, on an emulated processor without AVX
#   avx2       the same, on one with AVX2 but no AVX-512
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

# check FOLDER COMPILER FLAGS [CMAKE OPTION...] builds under build/matrix/FOLDER, and runs the tests.
check() {
  local folder="$root/build/matrix/$1" compiler=$2 flags=$3
  shift 3
  cmake -S "$root" -B "$folder" --log-level=WARNING -DFASTGMM_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="$flags" "$@" >/dev/null
  cmake --build "$folder" --parallel "$jobs" -- -s
  (cd "$folder" && ctest --output-on-failure --no-tests=error --parallel "$jobs")
}

with_new_libraries() {
  local prefix=${CMAKE_PREFIX_PATH:-$root/build/matrix/libraries}
  if [[ -z ${CMAKE_PREFIX_PATH:-} && ! -d $prefix ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'eigen=5' 'catch2=3'
  fi
  # conda-forge's Catch2 needs the newer libstdc++ that lies beside it.
  CMAKE_PREFIX_PATH=$prefix check "$@" -DCMAKE_EXE_LINKER_FLAGS="-L\"$prefix/lib\" -Wl,-rpath,\"$prefix/lib\""
  # CMake falls back to the system's versions without a word.
  local package
  for package in Eigen3 Catch2; do
    grep -qF "${package}_DIR:PATH=$prefix" "$root/build/matrix/$1/CMakeCache.txt" ||
      { echo "$package did not come from $prefix" >&2 && return 1; }
  done
}

on_x86_processor() {
  require_packages qemu-user
  build tests all -DFASTGMM_BUILD_TESTS=ON
  local program
  for program in point_tests image_tests; do
    qemu-x86_64 -cpu "$1" "$root/build/tests/tests/$program"
  done
}

usage() {
  sed -n '3,10s/^# //p' "${BASH_SOURCE[0]}" >&2
  exit 2
}

(($# > 0)) || usage
require_packages "${library_packages[@]}" "${test_packages[@]}"
for config in "$@"; do
  echo "== $config"
  case $config in
    asan)
      require_packages clang libclang-rt-dev
      check asan clang++ "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all" \
        -DCMAKE_CXX_STANDARD=20
      ;;
    tsan)
      require_packages clang libclang-rt-dev
      # Linking as C leaves out the runtime's operator new: the tests have their own, to count.
      check tsan clang++ "-O1 -fsanitize=thread" \
        -DCMAKE_EXE_LINKER_FLAGS="--driver-mode=gcc -lstdc++ -lm"
      ;;
    fast-math) check fast-math g++ "-O2 -ffast-math" ;;
    gcc11)
      require_packages g++-11
      with_new_libraries gcc11 g++-11 -O2
      ;;
    aarch64)
      require_packages g++-aarch64-linux-gnu qemu-user
      check aarch64 aarch64-linux-gnu-g++ -O2 -DFASTGMM_TEST_WITH_OPENCV=OFF \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu"
      ;;
    no-avx) on_x86_processor Nehalem ;;
    avx2) on_x86_processor Nehalem,+xsave,+avx,+avx2,+fma ;;
    *) usage ;;
  esac
done
echo "Passed: $*"
