#!/usr/bin/env bash
# Installs what is missing, builds segment_image, and runs it on IMAGE or on the bundled photo.
# Usage: examples/run.sh [IMAGE [OPTION...]]
set -euo pipefail
here=$(dirname "${BASH_SOURCE[0]}")

program=$("$here/build.sh" segment_image)
if (($# == 0)); then
  set -- "$here/data/coffee.png"
fi
exec "$program" "$@"
