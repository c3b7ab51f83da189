# Draws disks for the tests of objects, as plain Netpbm files, so that no image tool is needed.
# shellcheck shell=bash

# disk X Y WHITE INSIDE OUTSIDE [NOISE] prints a 160x120 image with a disk of radius 20, which has
# 1257 pixels. A color is "R G B", or one gray value.
disk() {
  awk -v cx="$1" -v cy="$2" -v white="$3" -v inside="$4" -v outside="$5" -v noise="${6:-0}" 'BEGIN {
    channels = split(inside, on); split(outside, off); state = cx + 1000
    print (channels == 3 ? "P3" : "P2"), 160, 120, white
    for (y = 0; y < 120; y++) for (x = 0; x < 160; x++) for (c = 1; c <= channels; c++) {
      state = state * 16807 % 2147483647
      print ((x - cx) ^ 2 + (y - cy) ^ 2 <= 400 ? on[c] : off[c]) + state % (noise + 1)
    }
  }'
}

# scene X Y prints a red disk on a green ground, with noise.
scene() { disk "$1" "$2" 255 "200 40 40" "40 130 70" 12; }

# near VALUE EXPECTED TOLERANCE
near() {
  awk -v a="$1" -v b="$2" -v most="$3" 'BEGIN { exit !(a != "" && (a - b) ^ 2 <= most ^ 2) }' &&
    return
  echo "Expected $2 within $3, but got '$1' in line ${BASH_LINENO[*]}" >&2
  exit 1
}

# marks TRACK_OBJECT MASK X Y AREA [TOLERANCE]: the mask has that centroid within a pixel, and that
# area. The tracker reports both for the mask that it starts from.
marks() {
  local area x y
  mkdir -p still && scene 40 50 >still/0.ppm
  area=$("$1" still --mask "$2" --csv still.csv --output still.avi | awk '/started/ { print $4 }')
  IFS=, read -r _ _ _ x y _ < <(tail -n 1 still.csv)
  near "$x" "$3" 1
  near "$y" "$4" 1
  near "$area" "$5" "${6:-0}"
}
