#!/usr/bin/env bash
# Segments a photo with a copy of examples/consumer, which gets the library by each ROUTE.
# Usage: .ci/package.sh [installed|archive|deb|git|colcon]...      The first two by default.
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"
require_packages "${library_packages[@]}" netpbm pkgconf git file
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset CMAKE_BUILD_TYPE CXXFLAGS
strict="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
note="fastgmm: this build is not optimized"

fail() {
  echo "$*" >&2
  exit 1
}

segments() {
  local output
  output=$("$1" "$work/photo.ppm")
  [[ $output =~ ^([0-9]+)\ classes\ in\ 240000\ pixels$ && ${BASH_REMATCH[1]} -ge 3 ]] ||
    fail "$1 printed: $output"
}

# configure FOLDER NOTES [CMAKE OPTION...] expects that many notes about optimization.
configure() {
  local folder=$1 notes=$2
  shift 2
  cmake -S consumer -B "$folder" "$@" >log 2>&1 || fail "$(cat log)"
  [[ $(grep -c "$note" log) == "$notes" ]] || fail "Expected $notes of '$note' with $*"
}

# consume FOLDER [CMAKE OPTION...]
consume() {
  configure "$1" 0 "${@:2}" -DCMAKE_CXX_FLAGS=-O2
  configure "$1" 0 -DCMAKE_CXX_FLAGS= -DCMAKE_BUILD_TYPE=Release
  configure "$1" 1 -DCMAKE_CXX_FLAGS="$strict" -DCMAKE_BUILD_TYPE=
  cmake --build "$1" >/dev/null
  segments "$1/consumer"
}

cp -r "$root/examples/consumer" .
pngtopnm "$root/examples/data/coffee.png" >photo.ppm
cmake -S "$root" -B library >/dev/null
version=$(sed -n 's/^Version: //p' library/fastgmm.pc)
grep -qF "<version>$version</version>" "$root/package.xml" || fail "package.xml is not at $version"

(($# > 0)) || set -- installed archive
for route in "$@"; do
  case $route in
    installed)
      cmake --install library --prefix first >/dev/null
      mv first "moved here"
      consume from-installed -DCMAKE_PREFIX_PATH="$work/moved here"
      ;;
    archive)
      cpack --config library/CPackConfig.cmake >/dev/null
      tar -xf "fastgmm-$version.tar.gz"
      flags=$(PKG_CONFIG_PATH="$work/fastgmm-$version/share/pkgconfig" \
        pkg-config --cflags --libs fastgmm)
      # shellcheck disable=SC2086
      "${CXX:-c++}" -std=c++17 consumer/main.cpp $flags -o from-archive
      segments ./from-archive
      ;;
    deb)
      cpack --config library/CPackConfig.cmake -G DEB >/dev/null
      dpkg-deb --extract "libfastgmm-dev_${version}_all.deb" unpacked
      consume from-deb -DCMAKE_PREFIX_PATH="$work/unpacked/usr"
      ;;
    git) consume from-git -DFASTGMM_URL="file://$root" ;;
    colcon)
      require_packages colcon python3-colcon-{cmake,ros,recursive-crawl}
      mkdir -p workspace/src
      git clone --quiet "$root" workspace/src/fastgmm
      cp -r consumer workspace/src
      (cd workspace && colcon build) >log 2>&1 || fail "$(cat log)"
      grep -q "$note" log || fail "colcon did not show '$note'"
      segments workspace/install/consumer/bin/consumer
      ;;
    *) fail "Usage: $0 [installed|archive|deb|git|colcon]..." ;;
  esac
  echo "Segmented a photo by this route: $route"
done
