#!/usr/bin/env bash
# Installs what is missing, builds segment_image, and runs it on IMAGE or on the bundled photo.
# Usage: examples/run.sh [IMAGE] [OPTION...]
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

require_packages "${library_packages[@]}" "${example_packages[@]}"
build examples segment_image -DFASTGMM_BUILD_EXAMPLES=ON
if (($# == 0)); then
  set -- "$root/examples/data/coffee.png"
fi
exec "$root/build/examples/examples/segment_image" "$@"
