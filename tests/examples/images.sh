#!/usr/bin/env bash
# Runs the two segmenters as a user would. Usage: images.sh SEGMENT_IMAGE SEGMENT_VIDEO PHOTO
set -euo pipefail
image=$1 video=$2 photo=$3
# shellcheck source=tests/examples/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/support.sh"

cp "$photo" "a photo.png"
"$image" "a photo.png" --labels first.png --save model.json | grep -E '^600x400: [0-9]+ classes'
test -s "a photo_segmented.png"
"$image" "a photo.png" --labels second.png --load model.json
cmp first.png second.png

"$image" "a photo.png" --regions --labels regions.png | grep -E '^600x400: [0-9]+ regions'
"$image" "a photo.png" --regions --borders --output borders.png
if cmp -s borders.png "a photo_segmented.png"; then exit 1; fi
# Any 16-bit image of the photo's size serves as depth.
"$image" "a photo.png" --regions --fineness 2 --depth regions.png --intrinsics 500,500,300,200
refuses "requires --intrinsics" "$image" "a photo.png" --regions --depth regions.png
refuses "depth's type" "$image" "a photo.png" --regions --depth "$photo" --intrinsics 1,1,0,0
refuses "threads is 0" "$image" "a photo.png" --threads 0
refuses "threads is 0" "$image" "a photo.png" --regions --threads 0
refuses "fineness is 0" "$image" "a photo.png" --regions --fineness 0
refuses "excludes" "$image" "a photo.png" --regions --load model.json

ln -s "a photo.png" link.png
head -c 2000 "$photo" >cut.png
refuses "it is an input" "$image" "a photo.png" --output link.png
refuses "it is an input" "$image" "a photo.png" --load model.json --output model.json
refuses "No such file" "$image" missing.png
refuses "damaged" "$image" cut.png
refuses "folder does not exist" "$image" "a photo.png" --output nowhere/out.png
refuses "image's extension" "$image" "a photo.png" --output out.unknown
refuses "it is a folder" "$image" .
refuses "it is a folder" "$image" "a photo.png" --save .
refuses "excludes" "$image" "a photo.png" --load model.json --max-classes 3
refuses "needs a .png" "$image" "a photo.png" --labels labels.jpg
refuses "max_components is 0" "$image" "a photo.png" --max-classes 0
cmp "$photo" "a photo.png"

mkdir frames
touch frames/notes.txt
for i in 8 9 10; do cp "$photo" "frames/$i.png"; done
"$video" frames --output out.avi --teach 260,130,60,30 --save taught.json | grep '^3 frames: median'
"$video" out.avi --output out.mp4 --load taught.json --frames 2 | grep '^2 frames: median'
"$video" frames --output out.mp4 --regions --borders | grep 'regions at the end$'
refuses "it is an input" "$video" out.avi --output out.avi
refuses "not a video" "$video" taught.json --output again.avi
refuses "inside the frame" "$video" frames --output again.avi --teach 590,0,20,20
refuses "no display" env DISPLAY= WAYLAND_DISPLAY= "$video" frames
refuses "camera 99: it is not connected" "$video" --camera 99 --output again.avi
head -c $(($(wc -c <out.avi) / 2)) out.avi >cut.avi
prints "states 3 frames, but ends after" "$video" cut.avi --output AGAIN.AVI
