#!/usr/bin/env bash
# Builds projects outside the checkout, which get the library by each ROUTE, and runs them. A route
# through CMake tries both fastgmm::fastgmm and fastgmm::compiled.
# Usage: .ci/package.sh [ROUTE...]      The first two by default.
#   installed     an installed tree that has been moved, also from ament packages
#   pkg-config    the headers in CPack's archive
#   colcon        a workspace that holds fastgmm and the same ament packages
#   archive       find_package, in CPack's archive
#   deb           find_package, in CPack's Debian package
#   git           FetchContent, of the last commit
#   multi-config  the Debug configuration of Ninja Multi-Config
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
require_packages "${library_packages[@]}" netpbm pkgconf git file ccache
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CMAKE_BUILD_TYPE CXXFLAGS
# Each package of a workspace builds the same sources of fastgmm::compiled.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$work/ccache
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
export MAKEFLAGS=-j$jobs
strict="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
note="fastgmm::fastgmm is not optimized in"

fail() {
  echo "$*" >&2
  exit 1
}

quietly() { "$@" >"$work/log" 2>&1 || fail "$(cat "$work/log")"; }

segments() {
  local output
  output=$(timeout 120 "$1" "$work/photo.ppm")
  [[ $output =~ ^([0-9]+)\ classes\ in\ 240000\ pixels$ && ${BASH_REMATCH[1]} -ge 3 ]] ||
    fail "$1 printed: $output"
}

# The linker would prefer an object's own unoptimized kernel to the one in fastgmm::compiled.
has_no_kernel() {
  nm --demangle --defined-only "$1" >"$work/symbols"
  ! grep -m 3 'fastgmm::detail::dispatch<' "$work/symbols" || fail "$1 compiled these kernels itself"
}

# is_optimized FOLDER checks the last -O of each command that compiles fastgmm::compiled.
is_optimized() {
  local levels
  levels=$(sed -n '/"command".*fastgmm_compiled[.]dir/{s/.* \(-O[^ ]*\) .*/\1/;p}' \
    "$1/compile_commands.json" | sort -u)
  [[ $levels == -O2 ]] || fail "fastgmm::compiled is built with: $levels"
}

# configure FOLDER NOTES [CMAKE OPTION...] expects that many notes about optimization.
configure() {
  local folder=$1 notes=$2
  shift 2
  quietly cmake -S consumer -B "$folder" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  [[ $(grep -c "$note consumer," log) == "$notes" ]] || fail "Expected $notes of '$note' with $*"
  is_optimized "$folder"
}

# consume_headers FOLDER [CMAKE OPTION...]
consume_headers() {
  configure "$1" 0 "${@:2}" -DFASTGMM_TARGET=fastgmm::fastgmm -DCMAKE_CXX_FLAGS=-O2
  configure "$1" 0 -DCMAKE_CXX_FLAGS= -DCMAKE_BUILD_TYPE=Release
  configure "$1" 1 -DCMAKE_CXX_FLAGS="$strict" -DCMAKE_BUILD_TYPE=
  quietly cmake --build "$1"
  segments "$1/consumer"
  [[ -z $(find "$1" -name '*.a') ]] || fail "fastgmm::compiled was built, though nothing links it"
}

# consume FOLDER [CMAKE OPTION...]
consume() {
  consume_headers "$@"
  configure "$1" 0 -DFASTGMM_TARGET=fastgmm::compiled -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_CXX_FLAGS_DEBUG=-O0
  quietly cmake --build "$1"
  segments "$1/consumer"
  has_no_kernel "$1/CMakeFiles/consumer.dir/main.cpp.o"
}

install_and_move() {
  [[ ! -d "moved here" ]] || return 0
  quietly cmake --install library --prefix first
  mv first "moved here"
}

unpack_archive() {
  quietly cpack --config library/CPackConfig.cmake
  tar -xf "fastgmm-$version.tar.gz"
}

# build_workspace FOLDER [CMAKE OPTION...] adds the ament packages, which use both targets.
build_workspace() (
  require_packages "${colcon_packages[@]}"
  mkdir -p "$1/src"
  cp -r "$root"/tests/linking/packages/* "$1/src"
  cd "$1"
  # Debian installs ament for its own Python, which may not be the first on the PATH.
  quietly colcon build --executor sequential --cmake-args -DPython3_EXECUTABLE=/usr/bin/python3 "${@:2}"
  grep -q "$note header_only," "$work/log" || fail "colcon did not show '$note header_only'"
  [[ $(grep -c "$note" "$work/log") == 1 ]] || fail "$(grep "$note" "$work/log")"
  has_no_kernel build/component/src/CMakeFiles/every_instance.dir/every_instance.cpp.o
  install/node/lib/node/header_only
  LD_LIBRARY_PATH=install/component/lib timeout 120 install/node/lib/node/node ||
    fail "The node's results are wrong"
)

cp -r "$root/examples/consumer" .
pngtopnm "$root/examples/data/coffee.png" >photo.ppm
quietly cmake -S "$root" -B library
version=$(sed -n 's/^Version: //p' library/fastgmm.pc)
grep -qF "<version>$version</version>" "$root/package.xml" || fail "package.xml is not at $version"

(($# > 0)) || set -- installed pkg-config
for route in "$@"; do
  case $route in
    installed)
      install_and_move
      consume_headers from-installed -DCMAKE_PREFIX_PATH="$work/moved here"
      build_workspace overlay -DCMAKE_PREFIX_PATH="$work/moved here"
      ;;
    pkg-config)
      unpack_archive
      flags=$(PKG_CONFIG_PATH="$work/fastgmm-$version/share/pkgconfig" \
        pkg-config --cflags --libs fastgmm)
      # shellcheck disable=SC2086
      "${CXX:-c++}" -std=c++17 consumer/main.cpp $flags -o from-pkg-config
      segments ./from-pkg-config
      ;;
    colcon)
      mkdir -p workspace/src
      ln -s "$root" workspace/src/fastgmm
      build_workspace workspace
      ;;
    archive)
      unpack_archive
      consume from-archive -DCMAKE_PREFIX_PATH="$work/fastgmm-$version"
      ;;
    deb)
      quietly cpack --config library/CPackConfig.cmake -G DEB
      dpkg-deb --extract "libfastgmm-dev_${version}_all.deb" unpacked
      consume from-deb -DCMAKE_PREFIX_PATH="$work/unpacked/usr"
      ;;
    git) consume from-git -DFASTGMM_URL="file://$root" ;;
    multi-config)
      require_packages ninja-build
      install_and_move
      configure multi 0 -G "Ninja Multi-Config" -DCMAKE_PREFIX_PATH="$work/moved here"
      quietly cmake --build multi --config Debug --parallel "$jobs"
      segments multi/Debug/consumer
      ;;
    *) fail "$(sed -n '4,11s/^# //p' "$root/.ci/package.sh")" ;;
  esac
  echo "Built and ran by this route: $route"
done
