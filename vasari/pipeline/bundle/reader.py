"""Reading and verification of a bundle, a batch of works at a time. Nothing is unpacked."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from vasari.errors import VasariError
from vasari.graph.bundle import (
    EDGE_TYPES,
    IMAGE_KEYS,
    NODE_LABELS,
    BundledWork,
    decode_properties,
)
from vasari.graph.connection import Row
from vasari.graph.region_serialization import deserialize_regions
from vasari.pipeline.bundle import layout
from vasari.records.decision_rows import DECISION_COLUMNS
from vasari.records.vision import VECTOR_PART_COUNT
from vasari.registry.layers import COMPRESSION_LAYER
from vasari.registry.scores import SCORE_VERSION, list_score_columns

_WORK_ID_PATTERN = re.compile(r"[\w-]{3,64}", re.ASCII)  # An id is part of a thumbnail's path.
_RESERVED_ID_PREFIXES = ("vasari:", "layer:")
_CONTENT_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(pa.ArrowException, ValueError, LookupError, TypeError, AttributeError, VasariError),
)


class Bundle:
    """A bundle whose checksums and content have been verified.

    Attributes
    ----------
    manifest
        The analysis that it repeats.
    digest
        The SHA-256 of its list of checksums, which identifies its content.
    nodes
        The label and the properties of each artist, style, collection and selection.
    scores
        The scores to reproduce, indexed by work id.
    decisions
        The rows of the active decisions.

    Raises
    ------
    VasariError
        If the file is no bundle, is damaged or changed, or needs another version of Vasari.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        path.open("rb").close()  # A missing or unreadable file is not a damaged one.
        with self._open_archive() as archive:
            names = set(archive.namelist())
        if names.isdisjoint((layout.CHECKSUMS_NAME, layout.WORKS_NAME)):
            raise VasariError(
                f"{path} is a ZIP file, but not a bundle from `export(FILE, format='bundle')`. "
                "If it holds images, unpack it and name the directory."
            )
        with self._open_archive() as archive:
            self.digest = _verify_checksums(archive)
            content = json.loads(archive.read(layout.MANIFEST_NAME))
            versions = content["bundle_format"], content["score_version"]
            writer_version = content["version"]
        if versions != (layout.BUNDLE_FORMAT, SCORE_VERSION):
            raise VasariError(
                f"{path} comes from Vasari {writer_version}, whose bundle format or scoring rules "
                "differ from this version's. Install that version to reproduce its scores."
            )
        with self._open_archive() as archive:
            self.manifest = layout.Manifest.from_json(content)
            with archive.open(layout.NODES_NAME) as file:
                self.nodes = [_parse_node(line) for line in file]
            with archive.open(layout.SCORES_NAME) as file:
                scores = pd.read_csv(file, dtype={"id": str})
            self.scores = scores.set_index("id")[list_score_columns()].astype(float)
            rows = json.loads(archive.read(layout.DECISIONS_NAME))
            self.decisions = pd.DataFrame(rows, columns=list(DECISION_COLUMNS), dtype="str")
        work_ids = [work.properties["id"] for batch in self.iter_batches() for work in batch]
        is_unique = len(set(work_ids)) == self.manifest.work_count
        if not is_unique or work_ids != self.scores.index.tolist():
            raise self._build_error("its works differ from those of its manifest or its scores")

    def iter_batches(self) -> Iterator[list[BundledWork]]:
        """Yield the works, in batches."""
        with (
            self._open_archive() as archive,
            archive.open(layout.WORKS_NAME) as works_file,
            archive.open(layout.FEATURES_NAME) as features_file,
        ):
            features = pq.ParquetFile(features_file)
            for index in range(features.num_row_groups):
                rows = features.read_row_group(index, use_threads=False).to_pylist()
                yield [self._build_work(json.loads(works_file.readline()), row) for row in rows]

    def _build_work(self, entry: Row, features: Row) -> BundledWork:
        work = BundledWork(
            properties=entry["work"],
            image={key: entry["image"][key] for key in IMAGE_KEYS},
            edges=[(edge_type, node_id, values) for edge_type, node_id, values in entry["edges"]],
            regions=features["regions"],
            vectors=dict(features["vectors"]),
            estimated_layers=features["estimated_layers"],
            vision=features["vision"],
        )
        model, properties = self.manifest.model, decode_properties(work.properties)
        file = PureWindowsPath(properties["file"])
        vision_size = 2 * VECTOR_PART_COUNT * model.width if model else 0
        checks = {
            "id": properties["id"] == features["id"] and _WORK_ID_PATTERN.fullmatch(features["id"]),
            "file name": not file.root and ".." not in file.parts,
            "extractor": properties["extractor"] == self.manifest.extractor,
            "edges": all(edge_type in EDGE_TYPES for edge_type, _, _ in work.edges),
            "regions": len(deserialize_regions(work.regions).table),
            "layers": work.vectors.keys() == {COMPRESSION_LAYER, *self.manifest.custom_layers},
            "vision vector": len(work.vision or b"") == vision_size,
        }
        for name, is_valid in checks.items():
            if not is_valid:
                raise ValueError(f"the work {features['id']!r} has invalid data: {name}")
        return work

    @contextmanager
    def _open_archive(self) -> Iterator[zipfile.ZipFile]:
        """Open the file, and report any failure to read it in the block as damage."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                yield archive
        except _CONTENT_ERRORS as error:
            reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise self._build_error(reason) from error

    def _build_error(self, reason: str) -> VasariError:
        return VasariError(
            f"The bundle {self.path} is damaged, or was changed after its export: "
            f"{reason.rstrip('.')}. Ask for another copy."
        )


def _verify_checksums(archive: zipfile.ZipFile) -> str:
    """Raise `ValueError` unless each member matches its checksum. Return the list's digest."""
    for name in (layout.CHECKSUMS_NAME, *layout.MEMBER_NAMES):
        if name not in archive.namelist():
            raise ValueError(f"{name} is missing")
    content = archive.read(layout.CHECKSUMS_NAME)
    lines = content.decode().splitlines()
    for name in layout.MEMBER_NAMES:
        with archive.open(name) as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        if f"{digest}  {name}" not in lines:
            raise ValueError(f"{name} does not match its checksum")
    return hashlib.sha256(content).hexdigest()


def _parse_node(line: bytes) -> tuple[str, Row]:
    label, properties = json.loads(line)
    if label not in NODE_LABELS or properties["id"].startswith(_RESERVED_ID_PREFIXES):
        raise ValueError(f"it may not hold the {label} node {properties['id']!r}")
    return label, properties
