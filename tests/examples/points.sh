#!/usr/bin/env bash
# Runs fit_points and fit_cloud as a user would. Usage: points.sh FIT_POINTS FIT_CLOUD
set -euo pipefail
fit_points=$1 fit_cloud=$2
# shellcheck source=tests/examples/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/support.sh"

prints "2-D: 3 components" "$fit_points" --generate 3 --save three.json
prints "$("$fit_points" --generate 3 | grep BIC)" "$fit_points" --generate 3 --load three.json
refuses "it is an input" "$fit_points" --load three.json --save three.json

# Two balls of points, 0.1 m apart at map coordinates that a float rounds to 0.5 m.
awk 'function noise() { return (rand() + rand() + rand() + rand() - 2) / 50 }
  BEGIN { for (i = 0; i < 600; ++i) printf "%.5f %.5f %.5f\n",
    5400000.1 + i % 2 * 0.1 + noise(), noise(), noise() }' >points.txt
{
  printf '%s\n' ply 'format ascii 1.0' 'element vertex 600' 'property double '{x,y,z} end_header
  cat points.txt
} >map.ply
tr ' ' ';' <points.txt >map.csv
prints "3-D: 2 components" "$fit_points" map.csv
refuses "has 2 axes, but the points have 3" "$fit_points" map.csv --load three.json
prints "600 points and 0 missing: 2 components" "$fit_cloud" map.ply --cloud map.pcd
score=$("$fit_cloud" map.ply | grep nats)
prints "$score" "$fit_cloud" map.pcd --load map_model.json
prints "$score" "$fit_cloud" map_colored.ply --load map_model.json
refuses "it is an input" "$fit_cloud" map.ply --cloud map.ply
head -c 60 map.ply >cut.ply
refuses "damaged" "$fit_cloud" cut.ply
echo "no header" >other.pcd
refuses "damaged" "$fit_cloud" other.pcd
refuses "needs --intrinsics" "$fit_cloud" map_fit.png
refuses "4 required" "$fit_cloud" map_fit.png --intrinsics 1,2,3
refuses "image's extension" "$fit_cloud" map.ply --output map.txt
prints "3-D: 2 components" "$fit_points" <(cat map.csv)

text_pcd() {
  printf '%s\r\n' 'FIELDS x y z' 'SIZE 4 4 4' 'TYPE F F F' 'COUNT 1 1 1' 'WIDTH 3' 'HEIGHT 1' \
    'POINTS 3' 'DATA ascii' '0 -1.5 2e0' "$1" '4 5 6' '' >text.pcd
}
text_pcd "nan nan nan "
prints "2 points and 1 missing" "$fit_cloud" text.pcd
for row in "1,5 2,5 3,5" "1 2" "1 2 3 4" "1 two 3"; do
  text_pcd "$row"
  refuses "point 2 is '$row" "$fit_cloud" text.pcd
done
text_pcd $'1 2 3\n1 2 3'
refuses "it has 4 points, but states 3" "$fit_cloud" text.pcd
