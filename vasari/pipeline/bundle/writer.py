"""Writing of a bundle, a batch of works at a time."""

import json
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from vasari.errors import VasariError
from vasari.graph.batching import split_into_batches
from vasari.graph.bundle import iter_bundled_nodes, read_bundled_works
from vasari.graph.connection import Graph
from vasari.graph.custom_layers import read_custom_layers
from vasari.graph.exports.exclusions import read_all_ids
from vasari.output_records import hash_file
from vasari.pipeline.bundle import layout
from vasari.pipeline.decisions.rows import read_portable_rows
from vasari.progress import create_progress_bar
from vasari.provenance import get_provenance
from vasari.records.vision import VisionModel
from vasari.registry.scores import SCORE_VERSION, list_score_columns
from vasari.session.stored_analysis import StoredAnalysis
from vasari.table_output import format_csv, format_json

_CATALOGUE_COLUMNS = ["id", "file", "artist", "title", "year", "year_from", "year_to", "style"]


def write_bundle(
    analysis: StoredAnalysis, path: Path, *, model: VisionModel | None, methods_text: str
) -> Counter[str]:
    """Write the inputs and the scores of `analysis` to `path`, without the excluded works.

    Returns
    -------
    Counter
        The number of works and of decisions.

    Raises
    ------
    VasariError
        If a full analysis by this version would not give the stored scores.
    """
    graph, state, provenance = analysis.graph, analysis.state, get_provenance()
    if state.updated or state.score_version != SCORE_VERSION:
        origin = "an update" if state.updated else "an earlier version's rules"
        raise VasariError(
            f"The scores come from {origin}, so a bundle could not reproduce them. "
            "Run `analyze()` first."
        )
    is_included = ~analysis.works["exclude"]
    works = analysis.works[is_included]
    work_ids = works["id"].tolist()
    manifest = layout.Manifest(
        analysis_id=state.run_id or "",
        version=state.version or "",
        score_version=state.score_version,
        extractor=state.extractor or "",
        settings=state.settings,
        model=model,
        custom_layers=tuple(read_custom_layers(graph)),
        work_count=len(works),
        command=provenance.command if provenance else None,
    )
    with tempfile.TemporaryDirectory(dir=path.parent) as directory_name:
        directory = Path(directory_name)
        node_ids = _write_works(graph, work_ids, manifest, directory)
        with (directory / layout.NODES_NAME).open("w", encoding="utf-8", newline="") as file:
            _write_json_lines(file, iter_bundled_nodes(graph, sorted(node_ids)))
        decisions = read_portable_rows(graph, read_all_ids(graph) - node_ids - set(work_ids))
        scores = analysis.read_properties("id", *list_score_columns())[is_included]
        catalogue = works[_CATALOGUE_COLUMNS].assign(image_sha256=works["digest"])
        texts = {
            layout.MANIFEST_NAME: json.dumps(manifest.to_json(), ensure_ascii=False, indent=2),
            layout.METHODS_NAME: methods_text,
            layout.CATALOGUE_NAME: "\ufeff" + format_csv(catalogue),
            layout.SCORES_NAME: pd.DataFrame(scores).to_csv(index=False, lineterminator="\n"),
            layout.DECISIONS_NAME: format_json(decisions),
        }
        for name, text in texts.items():
            (directory / name).write_bytes(text.encode())
        _write_archive(directory, path)
    return Counter(works=len(works), decisions=len(decisions))


def _write_works(
    graph: Graph, work_ids: Sequence[str], manifest: layout.Manifest, directory: Path
) -> set[str]:
    """Write the works and their features, and return the ids of the nodes that they refer to."""
    node_ids: set[str] = set()
    with (
        (directory / layout.WORKS_NAME).open("w", encoding="utf-8", newline="") as file,
        pq.ParquetWriter(
            directory / layout.FEATURES_NAME, layout.FEATURE_SCHEMA, compression="zstd"
        ) as writer,
        create_progress_bar("Bundling", len(work_ids), "works") as progress,
    ):
        for batch in split_into_batches(work_ids, layout.WORK_BATCH_SIZE):
            works = read_bundled_works(graph, batch, manifest.custom_layers)
            node_ids.update(node_id for work in works for _, node_id, _ in work.edges)
            entries = (
                {"work": work.properties, "image": work.image, "edges": work.edges}
                for work in works
            )
            _write_json_lines(file, entries)
            rows = [
                {
                    "id": work.properties["id"],
                    "regions": work.regions,
                    "vectors": sorted(work.vectors.items()),
                    "estimated_layers": work.estimated_layers,
                    "vision": work.vision if manifest.model else None,
                }
                for work in works
            ]
            writer.write_batch(pa.RecordBatch.from_pylist(rows, layout.FEATURE_SCHEMA))
            progress.update(len(batch))
    return node_ids


def _write_json_lines(file: TextIO, values: Iterable[object]) -> None:
    file.writelines(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def _write_archive(directory: Path, path: Path) -> None:
    """Pack the members in `directory`, with their checksums in the format of `sha256sum`."""
    checksums = "".join(f"{hash_file(directory / name)}  {name}\n" for name in layout.MEMBER_NAMES)
    (directory / layout.CHECKSUMS_NAME).write_bytes(checksums.encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (layout.CHECKSUMS_NAME, *layout.MEMBER_NAMES):
            # Parquet is already compressed, and its reader must seek.
            compression = zipfile.ZIP_STORED if name == layout.FEATURES_NAME else None
            archive.write(directory / name, name, compression)
