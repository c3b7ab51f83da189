#!/usr/bin/env bash
# Cuts objects out as a user would. Usage: cut_out.sh SEGMENT_IMAGE TRACK_OBJECT
set -euo pipefail
image=$1 track=$2
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/examples/support.sh
source "$here/support.sh"
# shellcheck source=tests/examples/disks.sh
source "$here/disks.sh"

area_of() {
  "$image" "$@" | sed -nE 's/^160x120: an object of ([0-9]+) pixels in [0-9.]+ ms.*/\1/p'
}
# Prints a PNG's bits per value and its color type, which is 0 for gray and 6 for color with alpha.
png_type() { od -An -tu1 -j24 -N2 "$1" | xargs; }

scene 40 50 >"a disk.ppm"
box=15,25,50,50
area=$(area_of "a disk.ppm" --cut-out $box)
near "$area" 1257 40
marks "$track" "a disk_mask.png" 40 50 "$area"
marks "$track" "a disk_object.png" 40 50 "$area"
test "$(png_type "a disk_mask.png")" = "8 0"
test "$(png_type "a disk_object.png")" = "8 6"

disk 40 50 65535 "50000 9000 9000" "9000 30000 17000" 3000 >deep.ppm
near "$(area_of deep.ppm --cut-out $box --output deep.png --mask deep_mask.PNG)" 1257 40
test "$(png_type deep.png)" = "16 6"
test "$(png_type deep_mask.PNG)" = "8 0"

# A quarter of this disk is in the image, with 335 pixels.
scene 0 0 >corner.ppm
near "$(area_of corner.ppm --cut-out -24,-24,48,48)" 335 20
prints "no object in the box" "$image" corner.ppm --cut-out 90,60,40,40
refuses "marks no pixel" "$track" still --mask corner_mask.png --output still.avi
prints "no object in the box" "$image" corner.ppm --cut-out 500,500,40,40

# Only depth tells this disk from its ground.
disk 40 50 255 "90 90 90" "90 90 90" 12 >flat.ppm
disk 40 50 65535 800 1500 4 >depth.pgm
prints "no object in the box" "$image" flat.ppm --cut-out $box
near "$(area_of flat.ppm --cut-out $box --depth depth.pgm --intrinsics 200,200,80,60)" 1257 60

disk 40 50 255 255 0 >strokes.pgm
near "$(area_of flat.ppm --cut-out $box --object-strokes strokes.pgm)" 1257 300
prints "no object" "$image" "a disk.ppm" --cut-out $box --background-strokes strokes.pgm

echo "P2 2 1 255 0 255" >small.pgm
cut=("$image" "a disk.ppm" --cut-out "$box")
refuses "it is 2x1, but" "${cut[@]}" --object-strokes small.pgm
refuses "keeps transparency" "${cut[@]}" --output object.jpg
refuses "--mask needs a .png" "${cut[@]}" --mask mask.jpg
refuses "named twice" "${cut[@]}" --mask same.png --output same.png
refuses "it is an input" "${cut[@]}" --object-strokes "a disk_mask.png"
for option in --regions --borders --labels=l.png --max-classes=3 --save=m.json --threads=2; do
  refuses "excludes" "${cut[@]}" "$option"
done
refuses "must be positive" "$image" "a disk.ppm" --cut-out 15,25,0,50
refuses "--cut-out" "$image" "a disk.ppm" --cut-out 15,25,50
refuses "requires --cut-out" "$image" "a disk.ppm" --object-strokes strokes.pgm
refuses "requires --regions or --cut-out" "$image" flat.ppm --depth depth.pgm --intrinsics 1,1,0,0
