#!/usr/bin/env bash
# Installs what is missing, then builds and runs the tests. Arguments go to CMake.
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

require_packages "${library_packages[@]}" "${test_packages[@]}"
build tests all -DFASTGMM_BUILD_TESTS=ON "$@"
run_tests "$root/build/tests"
