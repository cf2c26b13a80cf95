"""The works that contain a detail: candidates from the token index, verified on the thumbnails."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from vasari.analytics.sampling import select_evenly_spaced
from vasari.analytics.search.candidates import find_best_boxes
from vasari.analytics.search.token_index import TokenSpace, fit_token_space
from vasari.analytics.search.verification import MIN_AGREEMENT, DetailAligner
from vasari.errors import ImageError, NotFound, VasariError
from vasari.graph.batching import split_into_batches
from vasari.graph.search import read_picture_windows
from vasari.graph.vision import read_patch_tokens
from vasari.ingest.images.decode import FULL_IMAGE_BOX
from vasari.ingest.images.raster import read_pixels, to_pixel_window
from vasari.ingest.vision.detail_encoder import DetailEncoder
from vasari.pipeline.search.boxes import BOX_COLUMNS, parse_box
from vasari.pipeline.search.pooled import score_against_pooled
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.patch_tokens import deserialize_tokens
from vasari.records.vision import VisionModel
from vasari.session.cache import NamedArrays
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import format_count

REPETITION, RESEMBLANCE = "repetition", "resemblance"

_MIN_DETAIL_SIDE = 16  # in pixels of a thumbnail
_SAMPLE_SIZE = 400
_READ_BATCH_SIZE = 100
_EXHAUSTIVE_COUNT = 6  # of each ranking; they are searched at every scale, and by keypoints
_MAX_CONSECUTIVE_FAILURES = 80

logger = logging.getLogger(__name__)


def read_detail_file(path: Path, box: str | Sequence[float] | None) -> Image.Image:
    """Read the part `box` of the image file at `path`, which may be too small to ingest."""
    if not path.is_file():
        raise NotFound(f"There is no file {path}.")
    try:
        rgb, size = read_pixels(path, FULL_IMAGE_BOX, min_area=1)
        if box is not None:
            rgb, _ = read_pixels(path, parse_box(box, np.array([0, 0, *size])), min_area=1)
    except ImageError as error:
        raise VasariError(f"{path}: {error}") from error
    return Image.fromarray(rgb)


def read_stored_detail(
    session: Session, work_id: str, box: str | Sequence[float] | None
) -> Image.Image:
    """Read the part `box` of the thumbnail of the work `work_id`."""
    corners = parse_box(box, read_picture_windows(session.graph, [work_id])[0])
    path = session.get_thumbnail_path(work_id)
    try:
        with Image.open(path) as thumbnail:
            detail = thumbnail.convert("RGB").crop(to_pixel_window(corners, thumbnail.size))
    except OSError as error:
        raise VasariError(
            f"Cannot read the thumbnail {path}. Run `ingest(FOLDER)` to make it again."
        ) from error
    if min(detail.size) < _MIN_DETAIL_SIDE:
        raise VasariError(
            f"`box` covers only {detail.width} × {detail.height} pixels of the stored thumbnail, "
            f"and the minimum is {_MIN_DETAIL_SIDE} on each side."
        )
    return detail


def match_detail(
    session: Session,
    analysis: StoredAnalysis,
    model: VisionModel,
    detail: Image.Image,
    work_indices: IntArray,
) -> pd.DataFrame:
    """Find the best position of `detail` in each of the works `work_indices` of `analysis`.

    Returns
    -------
    DataFrame
        One row per work, with `id`, `match`, `score`, `agreement` and `BOX_COLUMNS`. Repetitions
        come first, by `agreement`, and resemblances follow by `score`.
    """
    codes, space = load_token_index(session, analysis, model)
    sizes = analysis.cache.get_or_compute(
        "picture-sizes", lambda: {"sizes": read_picture_windows(session.graph, analysis.ids)[:, 2:]}
    )["sizes"]
    aspect_ratios = detail.width / detail.height * sizes[:, 1] / sizes[:, 0]
    encoder = DetailEncoder(detail, model)
    token_scores, boxes = find_best_boxes(
        codes, space, aspect_ratios, encoder.compute_tokens, work_indices
    )
    # The tokens find the same forms, and the pooled vector finds the same subject.
    pooled_scores = score_against_pooled(analysis, model, encoder.compute_pooled())[work_indices]
    scores = (token_scores + pooled_scores) / math.sqrt(2)
    ids = [analysis.ids[index] for index in work_indices.tolist()]
    agreements, boxes = _verify_candidates(session, detail, ids, boxes, token_scores, scores)
    is_repetition = agreements >= MIN_AGREEMENT
    rows = pd.DataFrame(
        {
            "id": ids,
            "match": np.where(is_repetition, REPETITION, RESEMBLANCE),
            "score": scores,
            "agreement": agreements,
        }
    )
    rows[BOX_COLUMNS] = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    return rows.iloc[np.lexsort((-scores, np.where(is_repetition, -agreements, 0)))]


def _verify_candidates(
    session: Session, detail: Image.Image, ids: list[str], boxes: FloatArray, *scores: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Align `detail` with the works in the order of their best rank by any of `scores`.

    This continues for as long as repetitions occur, however many there are.

    Returns
    -------
    agreements : ndarray of shape (len(ids),)
        NaN for a work that was not tried, and 0 if no alignment converged.
    boxes : ndarray of shape (len(ids), 4)
        A copy of `boxes`, with the exact box of each repetition.
    """
    ranks = np.min([(-values).argsort(kind="stable").argsort() for values in scores], axis=0)
    aligner = DetailAligner(np.asarray(detail.convert("L")))
    agreements, boxes = np.full(len(ids), np.nan), boxes.copy()
    failure_count = unreadable_count = 0
    for index in ranks.argsort(kind="stable").tolist():
        if failure_count == _MAX_CONSECUTIVE_FAILURES:
            break
        failure_count += 1
        try:
            with Image.open(session.get_thumbnail_path(ids[index])) as thumbnail:
                grey = np.asarray(thumbnail.convert("L"))
        except OSError:
            unreadable_count += 1
            continue
        estimated_box = None if ranks[index] < _EXHAUSTIVE_COUNT else boxes[index]
        alignment = aligner.align_detail(grey, estimated_box)
        agreements[index] = alignment.agreement if alignment else 0
        if alignment and alignment.agreement >= MIN_AGREEMENT:
            boxes[index], failure_count = alignment.box, 0
    if unreadable_count:
        logger.warning(
            "Could not verify %s, for lack of a readable thumbnail. Run `ingest(FOLDER)` again.",
            format_count(unreadable_count, "candidate"),
        )
    return agreements, boxes


def load_token_index(
    session: Session, analysis: StoredAnalysis, model: VisionModel
) -> tuple[IntArray, TokenSpace]:
    """Map the token index of `analysis`, building it from the stored tokens on first use."""
    graph, ids = analysis.graph, analysis.ids

    def fit_space() -> NamedArrays:
        from vasari.pipeline.vision import fill_patch_tokens

        fill_patch_tokens(session, model)
        sample_ids = [ids[index] for index in select_evenly_spaced(len(ids), _SAMPLE_SIZE)]
        tokens = deserialize_tokens(read_patch_tokens(graph, model, sample_ids))
        return asdict(fit_token_space(tokens))

    def compute_codes() -> Iterator[IntArray]:
        with create_progress_bar("Indexing details", len(ids), "works") as progress:
            for batch in split_into_batches(ids, _READ_BATCH_SIZE):
                tokens = deserialize_tokens(read_patch_tokens(graph, model, batch))
                yield space.compute_codes(tokens)
                progress.update(len(batch))

    space = TokenSpace(**analysis.cache.get_or_compute("token-space", fit_space))
    return analysis.cache.map_or_compute("tokens", len(ids), compute_codes), space
