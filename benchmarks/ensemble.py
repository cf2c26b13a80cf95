"""Compare the CPU time and values of the compression ensemble with an ImageMagick implementation.

    python benchmarks/ensemble.py DIRECTORY --paintings 48

Requires ImageMagick 6 (`convert` on PATH, or named in CONVERT), which takes about 8 s per painting.
"""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from ensemble_magick import compute_magick_features
from PIL import Image

from vasari.ingest.compression.definitions import get_feature_names
from vasari.ingest.compression.features import compute_compression_features
from vasari.records.arrays import FloatArray


def get_cpu_seconds() -> float:
    """Return the CPU time of this process and its terminated children."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def time_call[Result](function: Callable[..., Result], *args: object) -> tuple[Result, float]:
    """Return the result of ``function(*args)`` and its CPU time in seconds."""
    start = get_cpu_seconds()
    return function(*args), get_cpu_seconds() - start


def time_magick_features(path: Path) -> tuple[list[float], float]:
    """Return ImageMagick's features of the image at `path` and their CPU time, for caching."""
    return time_call(compute_magick_features, path)


def compute_vasari_features(path: Path, ensemble: str) -> FloatArray:
    """Decode the image at `path`, and compute the features of `ensemble`."""
    with Image.open(path) as image:
        return compute_compression_features(np.asarray(image.convert("RGB")), ensemble=ensemble)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="directory of JPEG files")
    parser.add_argument("--paintings", type=int, default=48)
    parser.add_argument("--cache", help="directory that caches ImageMagick's results between runs")
    args = parser.parse_args()
    paths = sorted(args.directory.glob("*.jpg"))
    sample_indices = np.random.default_rng(0).permutation(len(paths))[: args.paintings]
    paths = [paths[index] for index in sample_indices]

    _, warmup_seconds = time_call(compute_vasari_features, paths[0], "full")
    print(f"First call, including JIT compilation or cache loading: {warmup_seconds:.1f} s")

    time_magick_cached = joblib.Memory(args.cache, verbose=0).cache(time_magick_features)
    runs = {
        "ImageMagick": [time_magick_cached(path) for path in paths],
        "full": [time_call(compute_vasari_features, path, "full") for path in paths],
        "quick": [time_call(compute_vasari_features, path, "quick") for path in paths],
    }
    mean_seconds = {name: np.mean([seconds for _, seconds in run]) for name, run in runs.items()}
    for name, seconds in mean_seconds.items():
        speedup = mean_seconds["ImageMagick"] / seconds
        print(
            f"{name}: {1000 * seconds:.0f} CPU ms per painting, "
            f"{speedup:.0f} times ImageMagick's speed"
        )

    expected, actual = (
        pd.DataFrame([values for values, _ in runs[name]], columns=get_feature_names())
        for name in ("ImageMagick", "full")
    )
    correlations = actual.corrwith(expected, method="spearman")
    table = pd.DataFrame(
        {"spearman": correlations, "Vasari / ImageMagick": (actual / expected).median()}
    )
    print(table.sort_values("spearman").round(3).to_string())
    print(
        f"{len(paths)} paintings: median correlation {correlations.median():.3f}; "
        f"{(correlations >= 0.95).sum()} features reach 0.95"
    )


if __name__ == "__main__":
    main()
