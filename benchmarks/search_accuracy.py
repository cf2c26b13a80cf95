"""Accuracy of `search`, on a workspace of real paintings.

    python benchmarks/search_accuracy.py WORKSPACE --half odd --count 30

Words: mean average precision of the names of the catalogue's genres. Details: random parts of
stored works, of any shape, as a poor photograph would show them. Works are split by artist, so that
settings can be chosen on one half and reported on the other.
"""

import argparse
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from artist_split import is_held_out

import vasari

GENRES = ("landscape", "portrait", "still life", "cityscape", "religious painting", "nude painting")


def photograph_detail(image, area, rng):
    """Return a tilted, blurred, unevenly lit part of `image`, and its box as fractions."""
    size = np.array(image.shape[1::-1])
    extent = np.sqrt(area) * np.exp(rng.uniform(-0.3, 0.3) * np.array([1, -1]))
    corner = rng.random(2) * (1 - extent)
    unit_square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    quadrilateral = (corner + extent * (unit_square + rng.normal(0, 0.02, (4, 2)))) * size
    output_size = np.rint(1.3 * extent * size).astype(int)
    transform = cv2.getPerspectiveTransform(
        np.float32(quadrilateral), np.float32(unit_square * output_size)
    )
    detail = cv2.warpPerspective(image, transform, output_size, borderMode=cv2.BORDER_REPLICATE)
    lighting = np.linspace(*rng.uniform(0.8, 1.1, 2), output_size[0])[:, None]
    colours = (cv2.GaussianBlur(detail, (0, 0), 1.2) / 255) ** rng.uniform(0.7, 1.4)
    detail = 255 * colours * lighting * rng.uniform(0.88, 1.08, 3) + rng.normal(0, 3, detail.shape)
    return detail.clip(0, 255).astype(np.uint8), np.concatenate([corner, extent])


def measure_words(workspace, works):
    genres = works.set_index("id")["genre"].dropna()
    precisions = []
    for genre in set(GENRES) & set(genres):
        hits = workspace.search(genre, top=0)["id"].map(genres).dropna().to_numpy() == genre
        precisions.append((hits.cumsum() / np.arange(1, len(hits) + 1))[hits].mean())
    return np.mean(precisions)


def measure_details(workspace, works, area, rng):
    """Yield the outcome of one search for each of `works`."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "detail.jpg")
        for work_id in works["id"]:
            image = cv2.imread(str(workspace._session.get_thumbnail_path(work_id)))
            detail, box = photograph_detail(image, area, rng)
            cv2.imwrite(str(path), detail, [cv2.IMWRITE_JPEG_QUALITY, 70])
            rows = workspace.search(image=path, top=10)
            repetitions = rows[rows["match"] == "repetition"]
            is_source = repetitions["id"] == work_id
            errors = repetitions.loc[is_source, ["x", "y", "width", "height"]].to_numpy() - box
            yield {
                "in the top ten": work_id in set(rows["id"]),
                "marked as a repetition": is_source.any(),
                "box error": np.abs(errors).max() if len(errors) else np.nan,
                "other repetitions": (~is_source).sum(),
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--half", choices=("even", "odd"), default="odd")
    parser.add_argument("--count", type=int, default=30, help="details of each size")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    with vasari.open(arguments.workspace) as workspace:
        works = workspace.query(
            "MATCH (w:Artwork) RETURN w.id AS id, w.artist AS artist, w.genre AS genre ORDER BY id"
        )
        parities = works["artist"].map(str).map(is_held_out)
        works = works[parities == (arguments.half == "odd")]
        print(f"words, mean average precision: {measure_words(workspace, works):.2f}")
        for name, area in (("quarter", 1 / 4), ("ninth", 1 / 9)):
            sample = works.sample(arguments.count, random_state=rng)
            means = pd.DataFrame(measure_details(workspace, sample, area, rng)).mean()
            print(name, "; ".join(f"{key} {value:.3f}" for key, value in means.items()), flush=True)


if __name__ == "__main__":
    main()
