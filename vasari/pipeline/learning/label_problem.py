"""Building the task of predicting a label from the works that already have it."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.errors import NotFound, TooLittleData, VasariError
from vasari.graph.analysis_inputs import read_artists
from vasari.graph.study_inputs import read_work_property_names
from vasari.records.arrays import FloatArray
from vasari.session.analysis_state import has_precise_date
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import normalize_search_text

if TYPE_CHECKING:
    from vasari.analytics.learning.label_prediction import LabelPredictionTask

LABELS = ("style", "genre", "year")
MIN_LABELLED_WORKS = 30
MIN_ARTIST_GROUPS = 5
MAX_CLASSES = 200

# Normalized values that mean "no label".
_MISSING_VALUES = ("", "unknown", "unknown genre", "unknown style", "none", "n a", "na", "nan")
_MIN_ARTIST_AGE, _MAX_ARTIST_AGE = 10, 100


def build_label_problem(analysis: StoredAnalysis, label: str, seed: int) -> LabelPredictionTask:
    """Build the task of predicting `label`, one of `LABELS`, over the counted works.

    Raises
    ------
    NotFound
        If no work has a property for `label`.
    TooLittleData
        If the labelled works cannot support a test on held-out artists.
    VasariError
        If a categorical label has more than `MAX_CLASSES` values.
    """
    works = analysis.works[analysis.works["counted"]]
    values = _read_labels(analysis, label)[works.index]
    labelled_indices = np.flatnonzero(values.notna())
    if len(labelled_indices) < MIN_LABELLED_WORKS:
        raise TooLittleData(
            f"Learning needs {MIN_LABELLED_WORKS} works with a {label}, and there are "
            f"{len(labelled_indices)}."
        )
    if (class_count := values.nunique()) < 2:
        raise TooLittleData(
            f"Learning needs two values of {label}, and the only one is "
            f"{values.iloc[labelled_indices[0]]}."
        )
    is_year = label == "year"
    if class_count > MAX_CLASSES and not is_year:
        raise VasariError(
            f"There are {class_count:,} different values of {label}, and the maximum is "
            f"{MAX_CLASSES}. Merge the rare ones in the catalogue."
        )
    from vasari.analytics.learning.label_encoding import CategoryEncoder, YearEncoder
    from vasari.analytics.learning.label_prediction import LabelPredictionTask
    from vasari.analytics.learning.work_features import compute_visual_features, encode_dates
    from vasari.analytics.timeline import encode_artists

    birth_years, year_limits = _compute_year_limits(analysis, works)
    dates = birth_years if is_year else _convert_to_floats(works["year"])
    task = LabelPredictionTask(
        visual_features=np.hstack(compute_visual_features(analysis.multiplex)),
        date_features=encode_dates(dates),
        artist_indices=encode_artists(works["artists"].tolist()),
        year_limits=year_limits,
        labelled_indices=labelled_indices,
        labels=values.iloc[labelled_indices].to_numpy(int if is_year else object),
        encoder_class=YearEncoder if is_year else CategoryEncoder,
        seed=seed,
    )
    if (group_count := len(np.unique(task.groups[labelled_indices]))) < MIN_ARTIST_GROUPS:
        raise TooLittleData(
            f"A model is tested on held-out artists, so it needs works with a {label} by at least "
            f"{MIN_ARTIST_GROUPS} artists who did not collaborate. There are {group_count}."
        )
    return task


def _read_labels(analysis: StoredAnalysis, label: str) -> pd.Series:
    """Return each work's `label` in its most frequent spelling. An imprecise date is missing."""
    works = analysis.works
    if label == "year":
        return works["year"].where(has_precise_date(works))
    property_name = _find_label_property(analysis, label)
    texts = analysis.read_properties(property_name).iloc[:, 0].dropna().map(str)
    keys = texts.map({text: normalize_search_text(text) for text in texts.unique()})
    has_label = ~keys.isin(_MISSING_VALUES)
    spellings = texts[has_label].groupby(keys[has_label])
    return spellings.transform(lambda group: group.mode()[0]).reindex(works.index)


def _find_label_property(analysis: StoredAnalysis, label: str) -> str:
    """Return the property named `label`, or else one that differs in case or is its plural."""
    names = read_work_property_names(analysis.graph)
    for name in sorted(names, key=lambda name: name != label):
        if normalize_search_text(name) in (label, f"{label}s"):
            return name
    raise NotFound(f"No work has a {label}. Add a column of that name to the catalogue.")


def _compute_year_limits(
    analysis: StoredAnalysis, works: pd.DataFrame
) -> tuple[FloatArray, FloatArray]:
    """Return the birth year of each work's first artist, and the work's possible range of years.

    The ranges have the shape (works, 2), and are infinite where unknown. They come from the
    artist's life dates. An imprecise date narrows them, but a precise one does not, since it is
    the label.
    """
    first_artists = works["artists"].map(lambda artist_ids: artist_ids[0] if artist_ids else None)
    artists = read_artists(analysis.graph).set_index("id").reindex(first_artists)
    birth, death = _convert_to_floats(artists["birth"]), _convert_to_floats(artists["death"])
    active_from = np.fmax(birth + _MIN_ARTIST_AGE, death - _MAX_ARTIST_AGE)
    active_to = np.fmin(death, birth + _MAX_ARTIST_AGE)
    date_ranges = np.column_stack(
        [_convert_to_floats(works["year_from"]), _convert_to_floats(works["year_to"])]
    )
    date_ranges[has_precise_date(works).to_numpy()] = np.nan
    overlaps = np.column_stack(
        [np.fmax(active_from, date_ranges[:, 0]), np.fmin(active_to, date_ranges[:, 1])]
    )
    is_disjoint = overlaps[:, 0] > overlaps[:, 1]
    limits = np.where(is_disjoint[:, None], date_ranges, overlaps)
    return birth, np.where(np.isnan(limits), [-np.inf, np.inf], limits)


def _convert_to_floats(column: pd.Series) -> FloatArray:
    return column.astype("Float64").to_numpy(float, na_value=np.nan)
