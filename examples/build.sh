#!/usr/bin/env bash
# Installs what one example needs, builds it, and prints the program's path.
# Usage: examples/build.sh segment_image|segment_video|track_object|fit_points|fit_cloud
set -euo pipefail
# shellcheck source=cmake/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

packages=("${library_packages[@]}" "${example_packages[@]}")
settings=(-DFASTGMM_BUILD_EXAMPLES=ON)
case ${1:-} in
  segment_image | fit_points) ;;
  segment_video | track_object)
    packages+=("${video_packages[@]}") settings+=(-DFASTGMM_WITH_VIDEO=ON)
    ;;
  fit_cloud) packages+=("${robot_packages[@]}") settings+=(-DFASTGMM_WITH_PCL_AND_ROS=ON) ;;
  *) echo "Usage: $0 segment_image|segment_video|track_object|fit_points|fit_cloud" >&2 && exit 2 ;;
esac
require_packages "${packages[@]}"
build examples "$1" "${settings[@]}"
echo "$root/build/examples/examples/$1"
