#!/usr/bin/env bash
# Every header compiles alone, and all of them in two files of one program, built with different
# flags. JOBS limits how many cores it uses.
set -euo pipefail
shopt -s failglob
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
read -ra libraries <<<"$(printf -- '-isystem%s ' /usr/include/{eigen3,opencv4,pcl-*})"
flags=(-std=c++17 -I. -Iinclude "${libraries[@]}")

# alone [FLAG...] checks each header named on its input.
alone() {
  xargs -P "$jobs" -I{} clang++ "${flags[@]}" "$@" -fsyntax-only -include {} -x c++ /dev/null
}

echo '#include <Eigen/Core>' >"$work/eigen.hpp"
clang++ "${flags[@]}" -fpch-instantiate-templates -x c++-header "$work/eigen.hpp" -o "$work/eigen.pch"
find include/fastgmm/detail/{support,simd,kernel,imgproc} -name '*.hpp' | alone
find include -name '*.hpp' | alone -include-pch "$work/eigen.pch"

find include -name '*.hpp' -printf '#include "%P"\n' | sort >"$work/all.hpp"
tuned=(-O2 -DEIGEN_NO_DEBUG)
if grep -qw avx2 /proc/cpuinfo; then
  tuned+=(-mavx2)
fi
xargs -P "$jobs" -L 1 g++ "${flags[@]}" -c <<LIST
tests/linking/side.cpp -include "$work/all.hpp" -DSIDE=tuned ${tuned[*]} -o "$work/tuned.o"
tests/linking/side.cpp -include "$work/all.hpp" -DSIDE=plain -O0 -o "$work/plain.o"
tests/linking/main.cpp -o "$work/main.o"
LIST
# The linker keeps the first copy of each inline function, so try both orders.
for order in "plain.o tuned.o" "tuned.o plain.o"; do
  # shellcheck disable=SC2086
  (cd "$work" && g++ $order main.o -pthread -o program && ./program)
done
