"""Measure the cost of decoding images, and count the trimmed, flagged and rejected files.

python benchmarks/images.py cost FILE...        CPU time and peak memory, one process per file
python benchmarks/images.py survey DIRECTORY    counts of trimmed, flagged and rejected files
"""

import argparse
import resource
import sys
import time
from collections import Counter
from multiprocessing import get_context
from pathlib import Path

from PIL import Image

from vasari.errors import ImageError
from vasari.ingest.images.decode import FULL_IMAGE_BOX, load_image


def measure_load_cost(path: Path) -> str:
    """Load the image at `path`, and format its size, the CPU time and the process's peak RSS."""
    start = time.process_time()
    image = load_image(path)
    seconds = time.process_time() - start
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
    megapixels = image.width * image.height / 1e6
    return f"{path.name}: {megapixels:.1f} megapixels, {seconds:.3f} s, {peak_bytes / 1e9:.2f} GB"


def survey_images(paths: list[Path]) -> None:
    """Print the outcomes of loading `paths`, and the CPU time relative to decoding with Pillow."""
    counts: Counter[str] = Counter()
    vasari_seconds = pillow_seconds = 0.0
    for path in paths:
        vasari_start = time.process_time()
        try:
            image = load_image(path)
        except ImageError:
            counts["rejected"] += 1
            continue
        pillow_start = time.process_time()
        with Image.open(path) as pillow_image:
            pillow_image.load()
        pillow_seconds += time.process_time() - pillow_start
        vasari_seconds += pillow_start - vasari_start
        left, top, right, bottom = image.box
        counts["trimmed"] += image.box != FULL_IMAGE_BOX
        counts["trimmed by over 5%"] += (right - left) * (bottom - top) < 0.95
        counts.update(image.flags)
    print(f"{len(paths)} files: {dict(counts)}")
    print(
        f"{1000 * vasari_seconds / len(paths):.1f} ms per file, "
        f"{vasari_seconds / pillow_seconds:.1f} times Pillow's decoding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=["cost", "survey"])
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    if args.benchmark == "survey":
        survey_images(sorted(path for directory in args.paths for path in directory.iterdir()))
        return
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        print(*pool.imap(measure_load_cost, args.paths), sep="\n")


if __name__ == "__main__":
    main()
