"""Measure how often a score prefers a work of a new movement to a contemporary of an old one.

python benchmarks/pioneers.py WORKSPACE styles.csv movements.csv

styles.csv has the columns `file` and `style`, and movements.csv has `style` and `began`. Every pair
of artists counts once, however many works they have. The baseline prefers the earlier work.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from artist_split import is_held_out

import vasari

SCORE_NAMES = ["creativity", "precocity"]
NEW_MOVEMENT_AGES = (-3, 10)  # years since the movement began
MIN_OLD_MOVEMENT_AGE = 20
MAX_YEAR_DIFFERENCE = 5


def compute_win_rates(works: pd.DataFrame) -> pd.DataFrame:
    """Return, for each pair of artists, the share of their pairs of works that each score orders.

    `works` has the columns `artist`, `year`, `movement_age` and `SCORE_NAMES`. A tie or a missing
    score counts as half a win.
    """
    works = works.assign(baseline=-works["year"])
    pairs = works[works["movement_age"].between(*NEW_MOVEMENT_AGES)].merge(
        works[works["movement_age"] >= MIN_OLD_MOVEMENT_AGE], how="cross", suffixes=("", "_old")
    )
    pairs = pairs[
        ((pairs["year"] - pairs["year_old"]).abs() <= MAX_YEAR_DIFFERENCE)
        & (pairs["artist"] != pairs["artist_old"])
    ]
    wins = pd.DataFrame(
        {
            name: np.heaviside((pairs[name] - pairs[f"{name}_old"]).astype(float).fillna(0), 0.5)
            for name in ["baseline", *SCORE_NAMES]
        }
    )
    return wins.groupby([pairs["artist"], pairs["artist_old"]]).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("styles", type=Path)
    parser.add_argument("movements", type=Path)
    args = parser.parse_args()
    with vasari.open(args.workspace) as workspace:
        works = workspace.query(
            "MATCH (w:Vasari:Artwork) WHERE w.year IS NOT NULL AND w.artist IS NOT NULL "
            "RETURN w.file AS file, w.artist AS artist, w.year AS year, "
            + ", ".join(f"w.{name} AS {name}" for name in SCORE_NAMES)
        )
    styles = pd.read_csv(args.styles, usecols=["file", "style"])
    works = works.merge(styles.merge(pd.read_csv(args.movements)), on="file")
    rates = compute_win_rates(works.assign(movement_age=works["year"] - works["began"]))
    held_out_rates = rates[rates.index.get_level_values("artist").map(is_held_out)]
    for label, table in (("all artists", rates), ("held-out half", held_out_rates)):
        means = ", ".join(f"{name} {rate:.3f}" for name, rate in table.mean().items())
        print(f"{label}, {len(table):,} pairs of artists: {means}")


if __name__ == "__main__":
    main()
