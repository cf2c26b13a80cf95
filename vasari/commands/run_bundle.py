"""`run` on a bundle: store its content, analyse it, and compare the scores with the bundle's."""

import logging
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.commands.analyze import analyze_collection
from vasari.commands.decisions import apply_decision_rows
from vasari.errors import VasariError
from vasari.graph.analysis_inputs import read_work_properties, read_works
from vasari.graph.bundle import (
    read_bundle_digest,
    write_bundle_digest,
    write_bundled_nodes,
    write_bundled_works,
)
from vasari.graph.custom_layers import CustomLayer, update_layer_definition
from vasari.graph.ingest_options import write_ingest_options
from vasari.ingest.extraction import parse_ensemble_name
from vasari.output_records import hash_file
from vasari.pipeline.bundle.reader import Bundle
from vasari.pipeline.vision import store_model
from vasari.progress import create_progress_bar
from vasari.records.works import IngestOptions
from vasari.session.session import Session
from vasari.text import format_count

_SCORE_TOLERANCE = 0.001  # Scores are shown with two decimals.
_ABSENT_IMAGE_DIRECTORY = "images-not-in-bundle"

logger = logging.getLogger(__name__)


def run_bundle(session: Session, path: Path) -> pd.DataFrame:
    """Repeat the analysis of the bundle at `path`, and return rows like those of `ingest`.

    The bundle is verified before anything is written. After an interruption, a rerun continues.

    Raises
    ------
    VasariError
        If the bundle is invalid, the workspace has other works, or the scores differ.
    """
    bundle = Bundle(path)
    manifest = bundle.manifest
    logger.info("%s matches its checksums. Its SHA-256 is %s.", path.name, hash_file(path))
    with session.lock_for_writing(create=True) as graph:
        stored_digest, has_works = read_bundle_digest(graph)
        if has_works and stored_digest != bundle.digest:
            raise VasariError(
                "This workspace has other works, which would change the bundle's scores. Name a "
                "new one, as in `workspace='review'`."
            )
        stored_ids = set(read_works(graph)["id"])
        write_bundle_digest(graph, bundle.digest)
        if not stored_ids.issuperset(bundle.scores.index):
            _store_content(session, bundle, stored_ids)
        # The museum records are not in a bundle. Their facts are properties of its artists.
        if len(decisions := bundle.decisions[bundle.decisions["kind"] != "record"]):
            apply_decision_rows(session, decisions, origin=str(path))
        analyze_collection(session, reset=True, **asdict(manifest.settings))
        work_ids = bundle.scores.index.tolist()
        works = read_works(graph).set_index("id").loc[work_ids].reset_index()
        scores = read_work_properties(graph, work_ids, list(bundle.scores.columns))
    differences = compute_score_differences(bundle.scores, scores)
    if differing_count := int((differences > _SCORE_TOLERANCE).sum()):
        raise VasariError(
            f"The scores of {format_count(differing_count, 'work')} differ from those of analysis "
            f"{manifest.analysis_id} in {path}, most for {works['file'][differences.argmax()]}. "
            f"Either the bundle or this workspace was changed, or Vasari {manifest.version} "
            "computed them differently where the bundle was made. The workspace has the new scores."
        )
    logger.info(
        "Reproduced the scores of analysis %s for %s. The largest difference is %.2g.",
        manifest.analysis_id,
        format_count(len(works), "work"),
        differences.max(),
    )
    outcomes = np.where(works["id"].isin(stored_ids), "unchanged", "added")
    return works[["id", "file", "artist", "title", "year"]].assign(outcome=outcomes, problem=None)


def compute_score_differences(expected: pd.DataFrame, actual: pd.DataFrame) -> np.ndarray:
    """Compute each row's largest absolute difference. A score on one side only differs by inf."""
    first, second = (table.astype(float).to_numpy() for table in (expected, actual))
    differences = np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf)
    return np.where(np.isnan(first) & np.isnan(second), 0, differences).max(axis=1)


def _store_content(session: Session, bundle: Bundle, stored_ids: set[str]) -> None:
    """Store the model's identity, the layers, the nodes, and the works not in `stored_ids`."""
    graph, manifest = session.graph, bundle.manifest
    store_model(graph, manifest.model)
    write_ingest_options(graph, IngestOptions(ensemble=parse_ensemble_name(manifest.extractor)))
    for name in manifest.custom_layers:
        update_layer_definition(graph, CustomLayer(name, "vectors", None))
    write_bundled_nodes(graph, bundle.nodes)
    image_directory = session.directory / _ABSENT_IMAGE_DIRECTORY
    with create_progress_bar("Storing", manifest.work_count, "works") as progress:
        for batch in bundle.iter_batches():
            if works := [work for work in batch if work.properties["id"] not in stored_ids]:
                write_bundled_works(graph, works, manifest.model, image_directory)
            progress.update(len(batch))
