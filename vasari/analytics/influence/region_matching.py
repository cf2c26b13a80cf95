"""One-to-one matching of the regions of two works, as evidence for a link between them."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from vasari.records.arrays import FloatArray

MAX_MATCHES = 6
MIN_REGION_AREA = 0.01

# The keys appear in the `alike_in` column of the result.
_TOLERANCES = {
    "colour": 20.0,  # CIELAB units
    "place": 0.25,  # fraction of the image's sides
    "size": np.log(2),
    "shape": 0.3,
}
_MAX_ALIKE_DISTANCE = 0.6  # as a fraction of the tolerance


def match_regions(source: pd.DataFrame, target: pd.DataFrame) -> pd.DataFrame:
    """Match the regions of two works one to one, by colour, position, size and shape.

    A pair is kept if the root mean square of its four distances, each divided by its tolerance, is
    below 1. Two dissimilar works therefore have no matches.

    Parameters
    ----------
    source, target : DataFrame
        One row per region, with the stored properties `rank`, `area`, `lab`, `centre_x`,
        `centre_y`, `major_axis`, `minor_axis` and `solidity`. Regions smaller than
        `MIN_REGION_AREA` are ignored.

    Returns
    -------
    DataFrame
        Up to `MAX_MATCHES` rows, sorted by descending area-weighted similarity. The columns are
        `source_region` and `target_region` (ranks), `likeness` (0 to 1), `alike_in` (the names of
        the features that are close) and `area` (of the target region).
    """
    source, target = (table[table["area"] >= MIN_REGION_AREA] for table in (source, target))
    source_features, target_features = _extract_features(source), _extract_features(target)
    distances = np.array(
        [
            np.linalg.norm(source_features[name][:, None] - target_features[name], axis=2)
            / tolerance
            for name, tolerance in _TOLERANCES.items()
        ]
    )
    similarity = np.maximum(1 - np.sqrt(np.mean(distances**2, axis=0)), 0)
    min_areas = np.minimum.outer(source["area"].to_numpy(), target["area"].to_numpy())
    weights = similarity * np.sqrt(min_areas)
    rows, cols = linear_sum_assignment(weights, maximize=True)
    order = np.argsort(-weights[rows, cols], kind="stable")[:MAX_MATCHES]
    order = order[weights[rows[order], cols[order]] > 0]
    rows, cols = rows[order], cols[order]
    return pd.DataFrame(
        {
            "source_region": source["rank"].to_numpy()[rows],
            "target_region": target["rank"].to_numpy()[cols],
            "likeness": similarity[rows, cols],
            "alike_in": [
                [
                    name
                    for name, distance in zip(_TOLERANCES, pair_distances, strict=True)
                    if distance <= _MAX_ALIKE_DISTANCE
                ]
                for pair_distances in distances[:, rows, cols].T
            ],
            "area": target["area"].to_numpy()[cols],
        }
    )


def _extract_features(regions: pd.DataFrame) -> dict[str, FloatArray]:
    """Return a matrix with one row per row of `regions` for each key of `_TOLERANCES`."""
    axis_ratio = regions["minor_axis"] / np.maximum(regions["major_axis"], 1e-9)
    return {
        "colour": np.reshape(regions["lab"].tolist(), (-1, 3)),
        "place": regions[["centre_x", "centre_y"]].to_numpy(float),
        "size": np.log(regions[["area"]].to_numpy(float)),
        "shape": np.column_stack([axis_ratio, regions["solidity"]]),
    }
