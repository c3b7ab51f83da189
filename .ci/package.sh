#!/usr/bin/env bash
# Installs the library, moves it, and builds examples/consumer against it with Eigen alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake -S . -B "$work/library" >/dev/null
cmake --install "$work/library" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved here"
cmake -S examples/consumer -B "$work/consumer" -DCMAKE_PREFIX_PATH="$work/moved here" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror" >/dev/null
cmake --build "$work/consumer" >/dev/null
"$work/consumer/consumer"
