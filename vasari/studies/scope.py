"""The works that a study's filters select, and the lookups on them that studies share."""

import difflib
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.analytics.timeline import Timeline
from vasari.errors import NotAnalysed, NotFound, TooLittleData
from vasari.graph.analysis_inputs import read_artists, read_compositions
from vasari.graph.study_inputs import read_classified_compositions, read_work_property_names
from vasari.records.arrays import BoolArray, IntArray
from vasari.records.works import WORK_COLUMNS
from vasari.registry.layers import COMPRESSION_LAYER, get_layer_label
from vasari.session.analysis_state import require_current_state
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import format_count, normalize_search_text

if TYPE_CHECKING:
    from vasari.analytics.ghsom.slots import SlotEncoder

# Columns that are derived from the year, unless the catalogue has them.
_YEARS_PER_PERIOD = {"decade": 10, "century": 100}


class StudyScope:
    """The stored analysis and the resolved filters of one study.

    A work is identified by its row number in `works`, and every table of works is indexed by it.

    Parameters
    ----------
    session
        The open workspace.
    filters
        The filters to resolve. By default every work is selected.
    require_scores
        Whether the analysis must have time-based scores.
    """

    def __init__(
        self, session: Session, filters: FilterOptions = NO_FILTERS, *, require_scores: bool = True
    ) -> None:
        self.session = session
        self.analysis = StoredAnalysis(session, require_scores=require_scores)
        self.work_filter = resolve_filter(session.graph, filters)
        self.works = self.analysis.works
        self._filter_mask = self.work_filter.compute_mask(session.graph, self.works)

    @property
    def is_filtered(self) -> bool:
        """Whether any filter is set."""
        return not self.work_filter.is_empty

    @cached_property
    def artist_names(self) -> pd.Series:
        """The artists' names, indexed by id. A name that several artists share gains the id."""
        names = read_artists(self.session.graph).set_index("id")["name"]
        qualified_names = [f"{name} ({artist_id})" for artist_id, name in names.items()]
        return names.mask(names.duplicated(keep=False), qualified_names)

    def include_artist(self, artist_id: str) -> None:
        """Add `artist_id` to the artist filter, if there is one."""
        if artist_ids := self.work_filter.artist_ids:
            self.work_filter = replace(self.work_filter, artist_ids=[*artist_ids, artist_id])
            self._filter_mask = self.work_filter.compute_mask(self.session.graph, self.works)

    def select_counted_rows(self, min_count: int = 1) -> IntArray:
        """Return the selected rows, without excluded works and duplicate reproductions.

        Raises `TooLittleData` if there are fewer than `min_count`.
        """
        return self._select_rows(self.works["counted"].to_numpy(), min_count, "work")

    def select_dated_rows(self, min_count: int = 1) -> IntArray:
        """Return those of `select_counted_rows` whose dates allow a score, oldest first."""
        return self._select_rows(self.works["scored"].to_numpy(), min_count, "dated work")

    def get_timeline(self, rows: IntArray) -> Timeline:
        """Return the timeline of only the dated works at `rows`."""
        return self.analysis.timeline.take(rows)

    def get_work_table(self, rows: IntArray) -> pd.DataFrame:
        """Return the works at `rows`, with the columns that begin every table of works."""
        return self.works.loc[rows, [*WORK_COLUMNS, "style"]]

    def add_thumbnails(self, works: pd.DataFrame) -> pd.DataFrame:
        """Return a copy of `works` with a `thumbnail` column of paths, for a figure."""
        paths = [self.session.get_thumbnail_path(work_id) for work_id in works["id"]]
        return works.assign(thumbnail=paths)

    def format_title(self, subject: str) -> str:
        """Return a figure's title: `subject`, then any filters in parentheses."""
        description = self.work_filter.describe(self.session.graph)
        return f"{subject} ({description})" if description else subject

    def read_column(self, name: str) -> pd.Series:
        """Return a property of all works, or their `decade` or `century`, by approximate `name`.

        `artist` is a work's sole creator, and is missing for joint and workshop pieces.
        """
        name = self._resolve_column_name(name)
        if name == "artist":
            sole_artists = self.works["artists"].map(lambda ids: ids[0] if len(ids) == 1 else None)
            return sole_artists.map(self.artist_names).rename(name)
        values = self.analysis.read_properties(name)[name]
        if name in _YEARS_PER_PERIOD and values.isna().all():
            length = _YEARS_PER_PERIOD[name]
            first_years = self.works["year"].where(self.works["scored"]) // length * length
            return first_years.astype("string").add("s").rename(name)
        if values.dtype == object and pd.api.types.infer_dtype(values) != "boolean":
            return values.map(_format_value, na_action="ignore")
        return values

    def read_labels(self, column: str | None = None) -> pd.Series:
        """Return `column`, or by default the first of style, artist and collection that varies."""
        if column:
            return self.read_column(column)
        rows = self.select_counted_rows()
        candidates = ("style", "artist", "collection")
        column = next(
            (name for name in candidates if self.works[name][rows].nunique() > 1), "style"
        )
        return self.read_column(column) if column == "artist" else self.works[column]

    def list_features(self, layer: str) -> pd.DataFrame:
        """Return one row per dimension of `layer`, with its `feature` name and its base `layer`.

        `label` describes the feature in plain words.
        """
        from vasari.ingest.compression.definitions import ENSEMBLES, get_ensemble_features
        from vasari.ingest.compression.labels import format_feature_label

        fitted_layer = self.analysis.layers[layer]
        if fitted_layer.scaler is None:  # an aggregate
            return pd.concat(map(self.list_features, fitted_layer.members), ignore_index=True)
        dimension_count = len(fitted_layer.scaler.mean)
        numbers = range(1, dimension_count + 1)
        names = [f"{layer} {number}" for number in numbers]
        labels = [f"{self.get_layer_label(layer)}, measure {number}" for number in numbers]
        if layer == COMPRESSION_LAYER:
            ensembles = {
                len(features): features for features in map(get_ensemble_features, ENSEMBLES)
            }
            names = [feature.name for feature in ensembles[dimension_count]]
            labels = list(map(format_feature_label, ensembles[dimension_count]))
        return pd.DataFrame({"feature": names, "layer": layer, "label": labels})

    def get_layer_label(self, layer: str) -> str:
        """Return the plain meaning of `layer`, for a figure."""
        return get_layer_label(layer, self.analysis.layers[layer].kind)

    def create_slot_encoder(self, rows: IntArray) -> SlotEncoder:
        """Read the regions of the works at `rows`, and return their encoder for the GHSOM."""
        from vasari.analytics.ghsom.slots import SlotEncoder

        graph, works, analysis = self.session.graph, self.works.loc[rows], self.analysis
        classified = read_classified_compositions(graph, works)
        compositions, classes = classified or (read_compositions(graph, works), None)
        return SlotEncoder(analysis.multiplex, rows, compositions, analysis.vocabulary, classes)

    def check_analysis_unchanged(self) -> None:
        """Raise `NotAnalysed` if the analysis became stale or was replaced while the study ran."""
        state = require_current_state(self.session.graph, require_scores=False)
        if state.run_id != self.analysis.state.run_id:
            raise NotAnalysed("The collection was analysed again meanwhile. Repeat the study.")

    def _resolve_column_name(self, name: str) -> str:
        """Return the column spelled `name`, or else the first that has its normalized spelling."""
        columns = sorted(read_work_property_names(self.session.graph))
        columns += [period for period in _YEARS_PER_PERIOD if period not in columns]
        if name in columns:
            return name
        for column in columns:
            if normalize_search_text(column) == normalize_search_text(name):
                return column
        suggestions = difflib.get_close_matches(name.lower(), columns, 3)
        hint = f" Did you mean {' or '.join(suggestions)}?" if suggestions else ""
        raise NotFound(f"No work has a column {name!r}.{hint}")

    def _select_rows(self, is_eligible: BoolArray, min_count: int, noun: str) -> IntArray:
        rows = np.flatnonzero(is_eligible & self._filter_mask)
        if len(rows) < min_count:
            cause = "the filters leave" if self.is_filtered else "the collection has"
            raise TooLittleData(
                f"This study needs at least {format_count(min_count, noun)}, and {cause} "
                f"{len(rows) or 'none'}."
            )
        return rows


def _format_value(value: object) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list) else str(value)
