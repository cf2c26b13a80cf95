"""Detection of different reproductions of the same painting."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vasari.analytics.duplicates.alignment import MIN_MATCH_SCORE, compute_match_score
from vasari.analytics.duplicates.candidates import MIN_SIMILARITY, find_candidates
from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray, SketchArray
from vasari.records.fingerprints import FINGERPRINT_DTYPE

_MAX_UNSCREENED_PAIRS = 2000
_PAIR_BATCH_SIZE = 256


def find_duplicates(
    fingerprints: Sequence[bytes],
    *,
    query_indices: IntArray | None = None,
    sketches_out: SketchArray | None = None,
) -> pd.DataFrame:
    """Find the pairs of fingerprints that show the same painting.

    The reproductions may differ in colour cast, size, crop and frame, and one may be rotated or
    mirrored. One design in other hues is another painting. If a painting has many different
    reproductions, each is paired with its closest few.

    Parameters
    ----------
    fingerprints : sequence of bytes
        Serialized `FINGERPRINT_DTYPE` records.
    query_indices : ndarray of int, optional
        Find only the pairs that include one of these indices into `fingerprints`.
    sketches_out : ndarray of shape (fingerprints, views, 2), optional
        Receives the sketch of every view of each fingerprint, which the search computes anyway.

    Returns
    -------
    DataFrame
        One row per pair, sorted by the indices `a` < `b`. `score` is the agreement of their fine
        detail, from `MIN_MATCH_SCORE` to 1. Identical fingerprints score 1.

    Raises
    ------
    ValueError
        If a fingerprint has the wrong length.
    """
    for index, fingerprint in enumerate(fingerprints):
        if len(fingerprint) != FINGERPRINT_DTYPE.itemsize:
            raise ValueError(
                f"fingerprints[{index}] must be {FINGERPRINT_DTYPE.itemsize} bytes long, "
                f"got {len(fingerprint)}."
            )
    # Sort by content, so that the result does not depend on the order of the input.
    unique = sorted(set(fingerprints))
    index_by_content = {fingerprint: index for index, fingerprint in enumerate(unique)}
    inverse = np.array([index_by_content[fingerprint] for fingerprint in fingerprints], np.int64)
    rows = np.arange(len(inverse)) if query_indices is None else np.asarray(query_indices, np.int64)

    records = np.frombuffer(b"".join(unique), FINGERPRINT_DTYPE)
    sketches = None if sketches_out is None else np.zeros_like(sketches_out[: len(records)])
    pairs = _expand_matches(_match_records(records, np.unique(inverse[rows]), sketches), inverse)
    if sketches_out is not None and sketches is not None:
        sketches_out[:] = sketches[inverse]
    pairs = pairs[pairs.a.isin(rows) | pairs.b.isin(rows)]
    return pairs.sort_values(["a", "b"], ignore_index=True)


def has_similar_composition(first: bytes, second: bytes) -> bool:
    """Return whether two fingerprints are similar enough to be candidates for a duplicate."""
    records = np.frombuffer(first + second, FINGERPRINT_DTYPE)
    return bool(_compare_views(records).max() >= MIN_SIMILARITY)


def compute_pair_score(first: bytes, second: bytes) -> float:
    """Compute the `score` that `find_duplicates` gives two fingerprints, or 0 if they differ."""
    if first == second:
        return 1.0
    records = np.frombuffer(first + second, FINGERPRINT_DTYPE)
    similarities = _compare_views(records)
    if similarities.max() < MIN_SIMILARITY:
        return 0.0
    side, view = divmod(int(similarities.argmax()), len(VIEWS))
    return compute_match_score(records[side], records[1 - side], VIEWS[view])


def _compare_views(records: NDArray[np.void]) -> FloatArray:
    """Compare each view of either of two `records` with the other's whole image: (2, views)."""
    first_views, second_views = compute_descriptors(records["grey"], VIEWS)
    return np.array([first_views @ second_views[0], second_views @ first_views[0]])


def _match_records(
    records: NDArray[np.void], query_indices: IntArray, sketches_out: SketchArray | None
) -> pd.DataFrame:
    """Find the matching pairs of unique `records` that include one of `query_indices`.

    The columns are `record_a`, `record_b` and `score`. Each query also matches itself.
    """
    all_indices = np.arange(len(records))
    scores = {(index, index): 1.0 for index in query_indices}
    # Only the query is cropped, and either image may show more of the painting: search both ways.
    searches = (
        (query_indices, all_indices),
        (np.setdiff1d(all_indices, query_indices), query_indices),
    )
    tables = [
        find_candidates(records["grey"], queries, candidates, sketches_out)
        for queries, candidates in searches
        if len(queries) and (len(candidates) or sketches_out is not None)
    ]
    if tables:
        ranked = pd.concat(tables).sort_values(["similarity", "query_index"], ascending=False)
        pairs = np.sort(ranked[["query_index", "match_index"]].to_numpy(np.int64))
        pairs, first_rows = np.unique(pairs, axis=0, return_index=True)
        pair_scores = _score_candidates(records, ranked.iloc[first_rows])
        scores.update(zip(map(tuple, pairs.tolist()), pair_scores, strict=True))
    matches = pd.DataFrame(
        np.array(list(scores), np.int64).reshape(-1, 2), columns=["record_a", "record_b"]
    )
    matches["score"] = np.fromiter(scores.values(), float)
    return matches[matches.score >= MIN_MATCH_SCORE]


def _score_candidates(records: NDArray[np.void], candidates: pd.DataFrame) -> list[float]:
    """Score each row of `candidates`, which has the columns of `find_candidates`."""
    batches = [
        candidates.iloc[start : start + _PAIR_BATCH_SIZE]
        for start in range(0, len(candidates), _PAIR_BATCH_SIZE)
    ]
    score_batch = partial(_score_batch, records, screen=len(candidates) > _MAX_UNSCREENED_PAIRS)
    scores: list[float] = []
    with (
        create_progress_bar("Comparing look-alikes", len(candidates), "pairs") as progress_bar,
        ThreadPoolExecutor(os.process_cpu_count()) as executor,
    ):
        for batch_scores in executor.map(score_batch, batches):
            scores += batch_scores
            progress_bar.update(len(batch_scores))
    return scores


def _score_batch(
    records: NDArray[np.void], candidates: pd.DataFrame, *, screen: bool
) -> list[float]:
    """Score `candidates`. With `screen`, a pair that `screen_pairs` rejects scores 0."""
    queries, matches = candidates.query_index.to_numpy(), candidates.match_index.to_numpy()
    views, is_plausible = VIEWS[candidates.view_index], np.ones(len(candidates), bool)
    if screen:
        from vasari.analytics.duplicates.screening import screen_pairs  # Imports numba.

        grey, similarities = records["grey"], candidates.similarity.to_numpy()
        is_plausible = screen_pairs(grey[queries], grey[matches], views, similarities)
    return [
        compute_match_score(records[query], records[match], view) if is_scored else 0.0
        for query, match, view, is_scored in zip(queries, matches, views, is_plausible, strict=True)
    ]


def _expand_matches(matches: pd.DataFrame, inverse: IntArray) -> pd.DataFrame:
    """Convert `matches` of unique records to pairs of input rows. Row i has record `inverse[i]`."""
    rows = pd.Series(np.arange(len(inverse)), index=inverse)
    joined = matches.join(rows.rename("a"), on="record_a").join(rows.rename("b"), on="record_b")
    indices = np.sort(joined[["a", "b"]].to_numpy(np.int64), axis=1)
    pairs = pd.DataFrame({"a": indices[:, 0], "b": indices[:, 1], "score": joined.score.to_numpy()})
    return pairs[pairs.a < pairs.b].drop_duplicates(["a", "b"])
