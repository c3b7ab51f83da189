#!/usr/bin/env bash
# Builds and runs the tests in other configurations, with warnings as errors. .ci/run has the first.
# Usage: .ci/matrix.sh CONFIG...      JOBS limits how many cores it uses.
#   asan          Clang, C++20, AddressSanitizer and UndefinedBehaviorSanitizer
#   tsan          Clang, ThreadSanitizer
#   fast-math     GCC, -ffast-math
#   aarch64       cross-compiled and emulated, without the tests that need OpenCV
#   armhf         the same, for 32-bit ARM
#   no-avx        the ordinary x86 build, on an emulated processor without AVX
#   avx2          the same, on one with AVX2 but no AVX-512
#   nvcc          a .cu file whose host code calls the library, with the nvcc on the PATH
# These take packages from conda-forge with micromamba, among them Eigen 5 and Catch2 3:
#   gcc11         Debian's GCC 11
#   newest-gcc    -O2 and -O3, without the tests that need OpenCV
#   newest-clang  the same
#   opencv5       GCC and OpenCV 5, with the examples that need no PCL
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
matrix=$root/build/matrix

# check FOLDER COMPILER FLAGS [CMAKE OPTION...] builds under build/matrix/FOLDER, and runs the tests.
check() {
  local folder=$matrix/$1 compiler=$2 flags=$3
  shift 3
  cmake -S "$root" -B "$folder" --log-level=WARNING -DFASTGMM_BUILD_TESTS=ON \
    -DCMAKE_BUILD_TYPE=None -DFASTGMM_WARNINGS_AS_ERRORS=ON \
    -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_CXX_FLAGS="$flags" "$@" >/dev/null
  cmake --build "$folder" --parallel "$jobs" -- -s
  run_tests "$folder" "$jobs"
}

# build_compiled FOLDER builds fastgmm::compiled, which the tests do not link.
build_compiled() { cmake --build "$matrix/$1" --target fastgmm_compiled --parallel "$jobs" -- -s; }

# from_conda_forge NAME [PACKAGE...] sets `prefix` to an environment that also has the libraries.
from_conda_forge() {
  prefix=$matrix/conda/$1
  [[ -d $prefix/conda-meta ]] || micromamba create --yes --quiet --prefix "$prefix" \
    --channel conda-forge 'eigen=5' 'catch2=3' nlohmann_json "${@:2}"
}

# check_in_prefix takes the arguments of `check`.
check_in_prefix() {
  # conda-forge's libraries need the newer libstdc++ that lies beside them.
  check "$@" -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_EXE_LINKER_FLAGS="-L\"$prefix/lib\" -Wl,-rpath,\"$prefix/lib\""
  came_from_prefix "$1" Eigen3_DIR Catch2_DIR
}

# came_from_prefix FOLDER VARIABLE... is needed as CMake falls back to the system without a word.
came_from_prefix() {
  local variable
  for variable in "${@:2}"; do
    grep -qF "$variable:PATH=$prefix" "$matrix/$1/CMakeCache.txt" ||
      { echo "$variable is not in $prefix" >&2 && return 1; }
  done
}

# with_newest FOLDER PACKAGE COMPILER
with_newest() {
  from_conda_forge "$1" "$2"
  "$prefix/bin/$3" --version | sed -n 1p
  local level
  for level in -O2 -O3; do
    check_in_prefix "$1$level" "$prefix/bin/$3" "$level" -DFASTGMM_TEST_WITH_OPENCV=OFF
  done
  build_compiled "$1-O2"
}

# emulated FOLDER COMPILER FLAGS PROCESSOR EMULATOR
emulated() {
  require_packages qemu-user
  check "$1" "$2" "$3" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$4" \
    -DCMAKE_CROSSCOMPILING_EMULATOR="$5" -DFASTGMM_TEST_TIMEOUT=1800 "${@:6}"
}

# on_arm FOLDER TRIPLET PROCESSOR [FLAG...]
on_arm() {
  require_packages "g++-$2"
  emulated "$1" "$2-g++" "-O2 ${*:4}" "$3" "qemu-$3;-L;/usr/$2" -DFASTGMM_TEST_WITH_OPENCV=OFF
  build_compiled "$1"
}

on_x86_processor() { QEMU_CPU=$1 emulated x86 g++ -O2 x86_64 qemu-x86_64; }

with_nvcc() {
  mkdir -p "$matrix"
  # Without the last two options, Eigen 3.4.0 warns by itself.
  nvcc -std=c++17 -O2 --Werror all-warnings --expt-relaxed-constexpr --diag-suppress 20012 \
    -Xcompiler -Wall,-Wextra,-Wconversion,-Wshadow,-Werror \
    -I"$root/include" -isystem /usr/include/eigen3 "$root/tests/linking/host.cu" -o "$matrix/nvcc"
  timeout 120 "$matrix/nvcc"
}

usage() {
  sed -n '3,16s/^# //p' "${BASH_SOURCE[0]}" >&2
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
      check tsan clang++ "-O1 -fsanitize=thread" -DFASTGMM_TEST_TIMEOUT=600 \
        -DCMAKE_EXE_LINKER_FLAGS="--driver-mode=gcc -lstdc++ -lm"
      ;;
    fast-math) check fast-math g++ "-O2 -ffast-math" ;;
    aarch64) on_arm aarch64 aarch64-linux-gnu aarch64 ;;
    # On armhf, even a std::vector<double> draws a note about a change of ABI in GCC 7.1.
    armhf) on_arm armhf arm-linux-gnueabihf arm -Wno-psabi ;;
    no-avx) on_x86_processor Nehalem ;;
    avx2) on_x86_processor Nehalem,+xsave,+avx,+avx2,+fma ;;
    nvcc) with_nvcc ;;
    gcc11)
      require_packages g++-11
      from_conda_forge libraries
      check_in_prefix gcc11 g++-11 -O2
      ;;
    newest-gcc) with_newest newest-gcc gxx g++ ;;
    newest-clang) with_newest newest-clang clangxx clang++ ;;
    opencv5)
      require_packages "${example_packages[@]}"
      from_conda_forge opencv5 'libopencv=5' cli11
      check_in_prefix opencv5 g++ -O2 -DFASTGMM_BUILD_EXAMPLES=ON -DFASTGMM_WITH_VIDEO=ON
      came_from_prefix opencv5 OPENCV_INCLUDE_DIR
      ;;
    *) usage ;;
  esac
done
echo "Passed: $*"
