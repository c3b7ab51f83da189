#!/usr/bin/env bash
# Every header compiles after the macros of Qt, Windows, X11 and termios. Their names are read from
# the real headers, and each is defined as a token that cannot compile.
set -euo pipefail
shopt -s failglob
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# macros "HEADER..." [FLAG...] prints the name of each macro, followed by "(" if it takes arguments.
macros() {
  local header
  for header in $1; do echo "#include <$header>"; done |
    clang++ -std=c++17 -w "${@:2}" -E -dM -x c++ - |
    sed -nE '/^#define (\w+) \1$/d; s/^#define ([A-Za-z]\w*\(?).*/\1/p' | sort -u
}

# added "HEADER..." [FLAG...] leaves out the macros that the C library defines there anyway.
added() {
  macros "$@" >"$work/with"
  macros "assert.h errno.h float.h limits.h math.h stdint.h stdio.h stdlib.h" "${@:2}" >"$work/without"
  comm -23 "$work/with" "$work/without"
}

qt=(/usr/include/*/qt5)
{
  added "QtCore/QObject" -fPIC -isystem "${qt[0]}"
  added "X11/Xlib.h X11/Xutil.h termios.h"
  added "windows.h" --target=x86_64-w64-mingw32 -isystem /usr/share/mingw-w64/include
  # Microsoft's headers define these in C++, and MinGW's do not.
  printf '%s\n' small hyper 'min(' 'max('
} | sort -u >"$work/names"
for name in slots foreach far interface None Success B0; do
  grep -qxF "$name" "$work/names" || { echo "The macro $name was not found" >&2 && exit 1; }
done

{
  # Other libraries answer for themselves, so they come before the macros.
  grep -rhE '^#include <' include | grep -vE '<(immintrin|arm_neon)[.]h>' | sort -u
  printf '#if defined(__x86_64__)\n#include <immintrin.h>\n#endif\n'
  sed -E 's/^(\w+)(\(?)$/#ifndef \1\n#define \1\2 @\n#endif/; s/\( @/(...) @/' "$work/names"
  # Only fastgmm.hpp sets min and max aside. The other headers need NOMINMAX.
  printf '#include "fastgmm/fastgmm.hpp"\n'
  printf '#if !defined(min) || !defined(max)\n#error "min and max were not restored"\n#endif\n'
  printf '#undef min\n#undef max\n'
  find include -name '*.hpp' -printf '#include "%P"\n' | sort
} >"$work/all.cpp"
read -ra libraries <<<"$(printf -- '-isystem%s ' /usr/include/{eigen3,opencv4,pcl-*})"
clang++ -std=c++17 -fsyntax-only -Iinclude "${libraries[@]}" "$work/all.cpp"
