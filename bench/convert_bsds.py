#!/usr/bin/python3
"""Copies one split of BSDS500 into a folder that `bench/run.sh regions FOLDER` scores.

Needs Debian's python3-scipy and python3-pil.
"""

import argparse
import shutil
from pathlib import Path

from PIL import Image
from scipy.io import loadmat

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds images/ and groundTruth/")
parser.add_argument("split", choices=["train", "val", "test"])
parser.add_argument("output", type=Path, help="a new folder")
arguments = parser.parse_args()

photos = sorted((arguments.data / "images" / arguments.split).glob("*.jpg"))
if not photos:
    parser.error(f"there is no .jpg in {arguments.data / 'images' / arguments.split}")
if arguments.output.exists():
    parser.error(f"{arguments.output} exists")
arguments.output.mkdir(parents=True)
for photo in photos:
    shutil.copy(photo, arguments.output)
    people = loadmat(arguments.data / "groundTruth" / arguments.split / f"{photo.stem}.mat")
    for number, person in enumerate(people["groundTruth"][0]):
        labels = person["Segmentation"][0, 0].astype("int32")
        target = arguments.output / f"{photo.stem}_gt{number}.png"
        Image.fromarray(labels).convert("I;16").save(target)
