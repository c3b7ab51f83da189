#!/usr/bin/env bash
# Runs fit_points and fit_cloud as a user would. Usage: points.sh FIT_POINTS FIT_CLOUD
set -euo pipefail
fit_points=$1 fit_cloud=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS TEXT COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  echo "Expected status $1 and '$2' from ${*:3}, but got $status and: $output" >&2
  exit 1
}

expect 0 "2-D: 3 components" "$fit_points" --generate 3 --save three.json
expect 0 "$("$fit_points" --generate 3 | grep BIC)" "$fit_points" --generate 3 --load three.json
expect 1 "it is an input" "$fit_points" --load three.json --save three.json

# Two balls of points, 0.1 m apart at map coordinates that a float rounds to 0.5 m.
awk 'function noise() { return (rand() + rand() + rand() + rand() - 2) / 50 }
  BEGIN { for (i = 0; i < 600; ++i) printf "%.5f %.5f %.5f\n",
    5400000.1 + i % 2 * 0.1 + noise(), noise(), noise() }' >points.txt
{
  printf '%s\n' ply 'format ascii 1.0' 'element vertex 600' 'property double '{x,y,z} end_header
  cat points.txt
} >map.ply
tr ' ' ';' <points.txt >map.csv
expect 0 "3-D: 2 components" "$fit_points" map.csv
expect 1 "has 2 axes, but the points have 3" "$fit_points" map.csv --load three.json
expect 0 "600 points and 0 missing: 2 components" "$fit_cloud" map.ply --cloud map.pcd
score=$("$fit_cloud" map.ply | grep nats)
expect 0 "$score" "$fit_cloud" map.pcd --load map_model.json
expect 0 "$score" "$fit_cloud" map_colored.ply --load map_model.json
expect 1 "it is an input" "$fit_cloud" map.ply --cloud map.ply
head -c 60 map.ply >cut.ply
expect 1 "damaged" "$fit_cloud" cut.ply
echo "no header" >other.pcd
expect 1 "damaged" "$fit_cloud" other.pcd
expect 1 "needs --intrinsics" "$fit_cloud" map_fit.png
