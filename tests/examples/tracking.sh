#!/usr/bin/env bash
# Tracks an object as a user would. Usage: tracking.sh SEGMENT_IMAGE TRACK_OBJECT
set -euo pipefail
image=$1 track=$2
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/examples/support.sh
source "$here/support.sh"
# shellcheck source=tests/examples/disks.sh
source "$here/disks.sh"

# follows CSV FRAMES: each row has the disk's centroid and box, which move by (5, 2) a frame.
follows() {
  local frame lost confidence x y left top width height rows=0
  while IFS=, read -r frame lost confidence x y left top width height; do
    near "$frame" $((rows++)) 0
    near "$lost" 0 0
    near "$confidence" 1 0.5
    near "$x" $((40 + 5 * frame)) 1.5
    near "$y" $((50 + 2 * frame)) 1.5
    near "$left" $((20 + 5 * frame)) 3
    near "$top" $((30 + 2 * frame)) 3
    near "$width" 41 4
    near "$height" 41 4
  done < <(tail -n +2 "$1")
  near "$rows" "$2" 0
}

mkdir frames
for i in {0..11}; do scene $((40 + 5 * i)) $((50 + 2 * i)) >"frames/$i.ppm"; done
box=15,25,50,50
"$track" frames --box $box --output out.avi --csv box.csv --masks new/masks |
  grep -E '^12 frames: median [0-9.]+ ms, worst [0-9.]+ ms; lost in 0$'
test "$(head -n 1 box.csv)" = \
  frame,lost,confidence,centroid_x,centroid_y,box_x,box_y,box_width,box_height
follows box.csv 12
test "$(cd new/masks && echo *)" = "$(echo 000{00..11}.png)"
marks "$track" new/masks/00011.png 95 72 1257 100
# The overlay is a video of the same motion.
"$track" out.avi --mask new/masks/00000.png --output out.mp4 --csv video.csv --frames 8
follows video.csv 8

# A mask is read alike however it was saved. The palette's disk has two labels.
disk 40 50 255 255 0 >gray.pgm
disk 40 50 255 1 0 >ones.pgm
disk 40 50 65535 65535 0 >deep.pgm
disk 40 50 65535 1 0 >deep_ones.pgm
disk 40 50 255 "0 0 128" "0 0 0" >blue.ppm
"$image" gray.pgm --output lossy.jpg
for mask in gray.pgm ones.pgm deep.pgm deep_ones.pgm blue.ppm lossy.jpg "$here/disk_palette.png"; do
  marks "$track" "$mask" 40 50 1257
done

# The disk is out of view in frames 4 to 6, and comes back elsewhere.
mkdir hiding
cp frames/[0-3].ppm hiding
for i in 4 5 6; do scene $((500 + i)) 0 >"hiding/$i.ppm"; done
for i in {7..11}; do scene 120 $((70 + i)) >"hiding/$i.ppm"; done
report=$("$track" hiding --mask gray.pgm --output out.mp4 --csv hiding.csv)
test "${report##*lost in }" = "$(grep -cE '^[0-9]+,1,' hiding.csv)"
test "$(grep -cE '^[456],1,0.000,.*,0,0,0,0$' hiding.csv)" = 3
IFS=, read -r _ lost _ x y _ < <(tail -n 1 hiding.csv)
near "$lost" 0 0
near "$x" 120 1.5
near "$y" 81 1.5

# Ctrl-C leaves as many rows, masks and frames of video as the report states.
mkdir long
for i in {1..1000}; do echo "$i.ppm"; done | (cd long && xargs -n 1 ln ../frames/0.ppm)
"$track" long --box $box --output long.avi --csv long.csv --masks long_masks >report.txt &
while [[ ! -e long_masks/00003.png ]]; do kill -0 $! && sleep 0.01 || exit 1; done
kill -INT $!
wait $!
count=$(awk '/frames:/ { print $1 }' report.txt)
test "$count" -lt 1000
near "$(wc -l <long.csv)" $((count + 1)) 0
near "$(find long_masks -name '*.png' | wc -l)" "$count" 0
prints "$count frames:" "$track" long.avi --box $box --output out.mp4

run=("$track" frames --output out.mp4)
cp new/masks/00000.png first.png
mkdir linked && ln -s ../frames/3.ppm linked/00003.png
refuses "it is an input" "${run[@]}" --box $box --masks frames/
refuses "it is an input" "${run[@]}" --box $box --masks linked
refuses "it is an input" "${run[@]}" --mask new/masks/00000.png --masks new/masks
refuses "it is an input" "${run[@]}" --box $box --csv frames/3.ppm
refuses "it is an input" "${run[@]}" --mask first.png --csv first.png
refuses "it is an input" "$track" out.avi --box $box --output out.avi
cmp first.png new/masks/00000.png
# A mask under a name that no frame gets is safe beside the new ones.
prints "2 frames:" "${run[@]}" --mask first.png --masks . --frames 2

echo "P2 2 1 255 0 255" >small.pgm
refuses "it is 2x1, but the image that it marks is 160x120" "${run[@]}" --mask small.pgm
refuses "No such file" "${run[@]}" --mask missing.png
refuses "not a folder" "${run[@]}" --box $box --masks box.csv
refuses "folder does not exist" "${run[@]}" --box $box --csv nowhere/out.csv
refuses "excludes" "${run[@]}" --box $box --mask gray.pgm
refuses "no pixel of the frame" "${run[@]}" --box -50,-50,20,20 --csv box.csv
refuses "give --box or --mask" env DISPLAY= WAYLAND_DISPLAY= "${run[@]}"
refuses "write a video" env DISPLAY= WAYLAND_DISPLAY= "$track" frames --box $box --csv box.csv
# A refused run leaves the earlier results as they were.
follows box.csv 12
