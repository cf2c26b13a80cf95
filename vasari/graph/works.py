"""Storage of works: their files, catalogue entries, credits and image features.

The property keys and list positions spelled out here are part of the workspace format. They do not
follow the fields of the dataclasses.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from neo4j.time import Date

from vasari.graph.analysis import build_invalidation_statement
from vasari.graph.artists import build_new_credits_statement
from vasari.graph.batching import split_into_batches
from vasari.graph.catalogue_edges import EdgeChanges, list_credit_edges, list_membership_edges
from vasari.graph.connection import Graph, Row
from vasari.graph.entry_serialization import (
    compute_entry_digest,
    deserialize_baseline,
    deserialize_credits,
    format_search_words,
    serialize_baseline,
    serialize_entry,
)
from vasari.graph.region_serialization import serialize_pairs, serialize_regions
from vasari.graph.statements import Statement, load_statement
from vasari.graph.vision import build_vectors_statement
from vasari.records.image_features import REGION_DTYPE, RELATIONS, ImageFeatures
from vasari.records.works import Credits, ImageFile, StoredWork, Work
from vasari.text import normalize_search_text

_UPDATE_BATCH_SIZE = 1000

_REPLACED_PATH_SUFFIX = ".replaced"
_REGION_KEYS = [
    *(REGION_DTYPE.names or ()),
    *("rank", "colour", "colour_group", "outline", "spine", "shape_class", "fitted_swatch"),
]
# Within these limits, a region of a new measurement is the same region as an old one.
_MAX_REGION_DISTANCE = 0.03  # between the centres, as a fraction of the picture's sides
_MAX_REGION_AREA_RATIO = 1.25


@dataclass(frozen=True)
class StoredEntry:
    """The properties of a stored work.

    Attributes
    ----------
    baseline
        The catalogue's values as they were last applied. None if format 1 stored the work.
    words
        The credited names, title and year, normalized for search.
    overlay
        The values that decisions have set and replaced: see `vasari.graph.decided_works`.
    """

    properties: Row
    baseline: Row | None
    words: str
    overlay: str | None = None


@dataclass(frozen=True)
class EntryUpdate:
    """The `properties` to set on a work, where None removes one, and its new search `words`.

    The other attributes describe the row that was applied, as in `StoredEntry` and `StoredWork`. If
    `baseline` is None, they are not written. `overlay` is written unless it is None.
    """

    work_id: str
    properties: Row
    words: str
    baseline: Row | None = None
    digest: str = ""
    fields: Sequence[str] = ()
    is_catalogued: bool = False
    overlay: str | None = None


def read_stored_works(graph: Graph) -> list[StoredWork]:
    """Read, for every work, the fields that show whether its file or catalogue row has changed."""
    return [_deserialize_stored_work(row) for row in graph.read("works/read_stored_works")]


def read_stored_entries(graph: Graph, ids: Sequence[str]) -> dict[str, StoredEntry]:
    """Read the properties and the baseline of each work in `ids`."""
    entries = {}
    rows = graph.stream("works/read_entries", ids=list(ids))
    for work_id, properties, baseline, words, overlay in rows:
        if isinstance(day := properties.get("day"), Date):
            properties["day"] = day.to_native()
        entries[work_id] = StoredEntry(
            properties, baseline and deserialize_baseline(baseline), words, overlay
        )
    return entries


def read_invalid_dates(graph: Graph) -> list[Row]:
    """Read the `id`, `file`, `year`, `year_from` and `year_to` of works whose years are invalid."""
    return graph.read("works/read_invalid_dates")


def write_works(
    graph: Graph,
    extracted: Sequence[tuple[Work, ImageFeatures]],
    credits_by_id: Mapping[str, Credits],
) -> None:
    """Store works with their newly extracted features, and mark the analysis as stale.

    One transaction writes all of `extracted`, so a work is never partly stored. The entry and the
    credits are written only for a new work. A region that a user has annotated is kept.
    """
    works = [work for work, _ in extracted]
    feature_rows = [_serialize_image_features(work, features) for work, features in extracted]
    vision_by_id = {work.id: features.vision for work, features in extracted if features.vision}
    statements = [load_statement("works/write_image_features", works=feature_rows)]
    if remeasured_ids := [work.id for work in works if work.stored]:
        statements = _add_region_statements(statements[0], remeasured_ids)
    graph.run_transaction(
        build_invalidation_statement(permanent=True),
        *statements,
        build_vectors_statement(vision_by_id),
        _build_locations_statement(works),
        *_build_new_work_statements([work for work in works if not work.stored], credits_by_id),
    )


def update_locations(graph: Graph, works: Iterable[Work]) -> None:
    """Update the paths of the stored `works`, and of their copies, where they have changed."""
    # The size and time of a file with new content are written with its features. Writing them now
    # would make an interrupted ingest treat the file as already extracted.
    moved_works = [
        work
        for work in works
        if (stored := work.stored)
        and stored.image.digest == work.image.digest
        and (stored.copies != work.copies or (stored.image != work.image and not work.is_copy))
    ]
    for batch in split_into_batches(moved_works, _UPDATE_BATCH_SIZE):
        graph.run_transaction(_build_locations_statement(batch))


def release_paths(graph: Graph, works: Sequence[StoredWork]) -> None:
    """Add a suffix to the paths of `works`, whose files now hold other pictures."""
    rows = [
        {
            "id": work.id,
            "file": work.image.file,
            "image": {"path": f"{work.image.path}{_REPLACED_PATH_SUFFIX}"},
        }
        for work in works
    ]
    if rows:
        graph.write("works/write_locations", works=rows)


def update_entries(graph: Graph, updates: Sequence[EntryUpdate], edges: EdgeChanges) -> None:
    """Apply `updates` and the changes to the works' `edges` in one transaction."""
    graph.run_transaction(
        build_invalidation_statement(permanent=False),
        _build_entries_statement(updates),
        *edges.build_statements(),
    )


def prune_nodes(graph: Graph) -> None:
    """Delete the artists, styles and collections that have no work and nothing of the user's."""
    graph.run_transaction(build_prune_statement())


def build_prune_statement() -> Statement:
    """Build the statement that deletes unreferenced artists, styles and collections."""
    return load_statement("works/prune")


def _deserialize_stored_work(row: Row) -> StoredWork:
    return StoredWork(
        id=row["id"],
        image=ImageFile(
            path=Path(row["path"]),
            file=row["file"],
            size=row["size"],
            modified_ns=row["modified"],
            digest=row["digest"],
        ),
        extractor=row["extractor"],
        crop=row["crop"] and tuple(row["crop"]),
        entry_digest=row["entry"],
        catalogue_keys=tuple(row["given"]),
        is_catalogued=row["catalogued"],
        collection=row["collection"],
        credits=deserialize_credits(row["credits"]),
        byline=row["byline"],
        catalogue_fields=None if row["fields"] is None else tuple(row["fields"]),
        copies=json.loads(row["copies"] or "{}"),
    )


def _add_region_statements(write_features: Statement, work_ids: list[str]) -> list[Statement]:
    """Surround `write_features` with the statements that replace the regions of `work_ids`."""
    keys = {"region_keys": _REGION_KEYS, "contrast_keys": list(RELATIONS)}
    return [
        load_statement("works/retire_regions", ids=work_ids, **keys),
        write_features,
        load_statement(
            "works/restore_regions",
            ids=work_ids,
            max_distance=_MAX_REGION_DISTANCE,
            max_area_ratio=_MAX_REGION_AREA_RATIO,
        ),
        load_statement("works/retire_contrasts", ids=work_ids, **keys),
    ]


def _build_locations_statement(works: Iterable[Work]) -> Statement:
    rows = []
    for work in works:
        image = work.stored.image if work.stored and work.is_copy else work.image
        properties = {
            "path": str(image.path),
            "size": image.size,
            "modified": image.modified_ns,
            "file_words": normalize_search_text(image.file),
            "copies": json.dumps(work.copies, sort_keys=True) if work.copies else None,
        }
        rows.append({"id": work.id, "file": image.file, "image": properties})
    return load_statement("works/write_locations", works=rows)


def _build_new_work_statements(
    works: Sequence[Work], credits_by_id: Mapping[str, Credits]
) -> list[Statement]:
    """Build the statements that store the entries, credits and edges of the new `works`."""
    updates, edges = [], EdgeChanges()
    for work in works:
        entry, work_credits = work.entry, credits_by_id[work.id]
        properties = serialize_entry(entry)
        updates.append(
            EntryUpdate(
                work_id=work.id,
                properties=properties,
                words=format_search_words(work_credits, entry.title, entry.year),
                baseline=properties,
                digest=compute_entry_digest(entry),
                fields=sorted(entry.fields),
                is_catalogued=entry.is_catalogued,
            )
        )
        edges.add_difference(
            work.id, [], [*list_credit_edges(work_credits), *list_membership_edges(properties)]
        )
    return [
        _build_entries_statement(updates),
        build_new_credits_statement({work.id: credits_by_id[work.id] for work in works}),
        *edges.build_statements(),
    ]


def _build_entries_statement(updates: Iterable[EntryUpdate]) -> Statement:
    rows = []
    for update in updates:
        properties = dict(update.properties)
        image: Row = {"words": update.words}
        if update.overlay is not None:
            image["decided"] = update.overlay
        if update.baseline is not None:
            properties["given"] = sorted(update.baseline)
            image |= {
                "baseline": serialize_baseline(update.baseline),
                "entry": update.digest,
                "fields": list(update.fields),
                "catalogued": update.is_catalogued,
            }
        rows.append({"id": update.work_id, "properties": properties, "image": image})
    return load_statement("works/write_entries", works=rows)


def _serialize_image_features(work: Work, features: ImageFeatures) -> Row:
    return {
        "id": work.id,
        "extractor": features.extractor,
        "flags": list(features.flags) or None,
        "image": {
            "digest": work.image.digest,
            "width": features.width,
            "height": features.height,
            "box": [float(side) for side in features.box],
            "crop": work.crop and list(work.crop),
            "fingerprint": features.fingerprint,
        },
        "compression": features.compression.tolist(),
        "regions": serialize_regions(features.regions),
        "pairs": serialize_pairs(len(features.regions.table), features.relations),
    }
