"""Measure the CPU time, region counts and stability of segmentation on a directory of JPEG files.

python benchmarks/regions.py DIRECTORY --match "mark-rothko_*"
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np

from vasari.ingest.regions.describe import find_regions
from vasari.ingest.regions.segment import prepare_working_image, segment_image
from vasari.records.arrays import IntArray, PixelArray
from vasari.records.image_features import REGION_DTYPE

STABILITY_SAMPLE_SIZE = 100


def degrade_image(rgb: PixelArray) -> PixelArray:
    """Resize `rgb` to 75%, and re-encode it as a JPEG of quality 70."""
    bgr = cv2.resize(rgb[..., ::-1], None, fx=0.75, fy=0.75, interpolation=cv2.INTER_CUBIC)
    _, jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 70])
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)


def compute_covering(labels: IntArray, other_labels: IntArray) -> float:
    """Compute the symmetric segmentation covering of the images `labels` and `other_labels`.

    This is the area-weighted mean of each segment's best intersection over union in the other.
    """
    other_labels = cv2.resize(other_labels, labels.shape[::-1], interpolation=cv2.INTER_NEAREST)
    intersections = np.zeros((labels.max() + 1, other_labels.max() + 1))
    np.add.at(intersections, (labels, other_labels), 1)
    areas, other_areas = intersections.sum(axis=1), intersections.sum(axis=0)
    iou = intersections / (areas[:, None] + other_areas - intersections)
    return (iou.max(axis=1) @ areas + iou.max(axis=0) @ other_areas) / (2 * labels.size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--match", default="*.jpg", help="glob pattern of the file names")
    args = parser.parse_args()
    paths = sorted(args.directory.glob(args.match))
    cv2.setNumThreads(1)

    start = time.process_time()
    find_regions(cv2.imread(str(paths[0]), cv2.IMREAD_COLOR_RGB))
    print(f"first call, including any JIT compilation: {time.process_time() - start:.1f} s")

    decode_seconds, region_seconds, region_counts, coverings = [], [], [], []
    non_finite_count = 0
    for index, path in enumerate(paths):
        start = time.process_time()
        rgb = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
        decode_end = time.process_time()
        table = find_regions(rgb).table
        region_seconds.append(time.process_time() - decode_end)
        decode_seconds.append(decode_end - start)
        region_counts.append(len(table))
        non_finite_count += not all(np.isfinite(table[name]).all() for name in REGION_DTYPE.names)
        if index % max(len(paths) // STABILITY_SAMPLE_SIZE, 1) == 0:
            labels = segment_image(prepare_working_image(rgb))
            degraded_labels = segment_image(prepare_working_image(degrade_image(rgb)))
            coverings.append(compute_covering(labels, degraded_labels))

    histogram = np.bincount(region_counts, minlength=21)
    print(f"{len(paths)} images, {non_finite_count} with a non-finite value")
    print(
        f"CPU time per image: {1000 * np.mean(region_seconds):.0f} ms, "
        f"{sum(region_seconds) / sum(decode_seconds):.0f} times the decoding of its JPEG"
    )
    print(
        f"regions: median {np.median(region_counts):.0f}; {histogram[1]} images have 1, "
        f"{histogram[2:6].sum()} have 2 to 5, {histogram[20]} have 20"
    )
    print(f"covering with a degraded copy: mean {np.mean(coverings):.2f} of {len(coverings)}")


if __name__ == "__main__":
    main()
