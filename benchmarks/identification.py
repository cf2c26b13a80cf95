"""Measure the accuracy and the calibration of `identify` on held-out works and artists.

    python benchmarks/identification.py WORKSPACE [--works 75000]

Each of five rounds removes a tenth of the works and all works of a twentieth of the artists, fits
the estimator to the rest, and estimates what was removed. The figures are for the artists whose
name has a SHA-256 that begins with an odd byte, since the constants were chosen on the others.
`--works` instead times the estimator on noisy copies of the workspace's vectors.
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

import artist_split
import numpy as np
import pandas as pd

from vasari.analytics.identification.estimator import References, estimate_pictures, fit_calibration
from vasari.analytics.identification.whitening import PrincipalBasis
from vasari.analytics.timeline import encode_artists
from vasari.graph.vision import read_model, read_vision_vectors
from vasari.records.arrays import FloatArray
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

ROUND_COUNT = 5


def build_references(works: pd.DataFrame, coordinates: FloatArray) -> References:
    """Describe `works`, which have these `coordinates`, to the estimator."""
    artists, styles = encode_artists(works["artists"].tolist()), pd.factorize(works["style"])[0]
    return References(coordinates, artists, works["year"].to_numpy(float), styles)


def run_round(works: pd.DataFrame, vectors: FloatArray, round_index: int) -> pd.DataFrame:
    """Hold out works and artists, and return one row for each held-out work."""
    rng = np.random.default_rng(0)
    labels = encode_artists(works["artists"].tolist())[:, 0]
    is_held_out = rng.permutation(len(works)) % 10 == round_index
    is_held_out |= rng.permutation(labels.max() + 1)[labels] % 20 == round_index
    basis = PrincipalBasis.fit(vectors[~is_held_out])
    everything = build_references(works, basis.reduce_vectors(vectors))
    references = References(*(array[~is_held_out] for array in vars(everything).values()))
    indices, rows = np.flatnonzero(is_held_out), []
    queries = everything.coordinates[indices], np.full(len(indices), -1)
    for row, estimate in estimate_pictures(references, fit_calibration(references), *queries):
        index = indices[row]
        median, first, last = estimate.years or (np.nan,) * 3
        year, style = everything.years[index], everything.style_indices[index]
        rows.append(
            {
                "is_reported": artist_split.is_held_out(works["artist"].iloc[index]),
                "artist is stored": labels[index] in labels[~is_held_out],
                "artist first": estimate.artist_indices[0] == labels[index],
                "probability": estimate.artist_probabilities[0],
                "80% or more": estimate.artist_probabilities[0] >= 0.8,
                "none": estimate.none_probability,
                "within 10 years": abs(median - year) <= 10,
                "in interval": first <= year <= last,
                "interval width": last - first,
                "style": estimate.style_index == style if style >= 0 else np.nan,
            }
        )
    return pd.DataFrame(rows).astype({"style": float})


def print_calibration(works: pd.DataFrame, vectors: FloatArray) -> None:
    """Print the means for stored and absent artists, and the reliability of the probabilities."""
    rows = pd.concat(run_round(works, vectors, index) for index in range(ROUND_COUNT))
    rows = rows[rows.pop("is_reported") == 1]
    groups = rows.groupby("artist is stored")
    summary = groups.mean().assign(works=groups.size())
    summary["interval width"] = groups["interval width"].median()
    print(summary.T.round(2).to_string())
    bins = rows.groupby(pd.cut(rows["probability"], [0, 0.2, 0.4, 0.6, 0.8, 0.95, 1]))
    reliability = bins[["probability", "artist first"]].mean().assign(works=bins.size())
    print(reliability.round(2).to_string())
    print(f"In the interval, of all works: {rows['in interval'].mean():.2f}")


def print_timings(works: pd.DataFrame, vectors: FloatArray, work_count: int) -> None:
    """Print the CPU time and peak memory for `work_count` works, ten for each artist."""
    rng = np.random.default_rng(0)
    rows = np.arange(work_count) // 10 % len(works)
    coordinates = PrincipalBasis.fit(vectors).reduce_vectors(vectors)[rows]
    coordinates += 0.05 * rng.standard_normal(coordinates.shape, np.float32)
    references = replace(
        build_references(works.iloc[rows], coordinates),
        artist_indices=np.arange(work_count)[:, None] // 10,
    )
    start = time.process_time()
    calibration = fit_calibration(references)
    fitted = time.process_time()
    list(estimate_pictures(references, calibration, coordinates[:1], np.array([-1])))
    print(f"Calibration {fitted - start:.1f} s, one estimate {time.process_time() - fitted:.1f} s")
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--works", type=int, default=0)
    args = parser.parse_args()
    with Session(args.workspace) as session:
        works = StoredAnalysis(session).works
        works = works[works["scored"] & works["artists"].map(bool)]
        if (model := read_model(session.graph)) is None:
            parser.error("the workspace has no model")
        vectors = read_vision_vectors(session.graph, model, works["id"].tolist())
    if args.works:
        print_timings(works, vectors, args.works)
    else:
        print_calibration(works, vectors)


if __name__ == "__main__":
    main()
