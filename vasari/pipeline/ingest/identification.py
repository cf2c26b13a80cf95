"""Decides for each scanned file whether it is a stored work, a copy of one or a new work."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vasari.errors import ImageError
from vasari.graph.connection import Graph
from vasari.graph.entry_serialization import (
    compute_entry_digest,
    compute_format_1_digest,
    serialize_entry,
)
from vasari.graph.fingerprints import read_fingerprint_batch
from vasari.graph.removal import read_removed_works
from vasari.ingest.catalogue.scan import DirectoryScan
from vasari.ingest.extraction import ExtractionJob
from vasari.ingest.previews import Preview
from vasari.ingest.work_identity import (
    allocate_work_id,
    describe_image_file,
    has_stored_content,
    list_replacement_candidates,
    match_stored_works,
)
from vasari.pipeline.ingest.report import IngestReport
from vasari.progress import create_progress_bar
from vasari.records.catalogue import Entry
from vasari.records.works import ImageFile, StoredWork, Work

type PreviewRunner = Callable[[Sequence[ExtractionJob]], Iterable[Preview | ImageError]]

# A directory with such a name gives its collection the name of its parent.
_GENERIC_DIRECTORY_NAMES = {"images", "image", "img", "pictures", "jpg", "jpeg", "scans"}


class WorkIdentifier:
    """Identifies the files of one ingest of `directory`.

    Parameters
    ----------
    collection
        The collection of rows that name none, if the user gave one.
    is_catalogue_named
        Whether the user named the catalogue in this call.
    run_previews
        Runs `extract_preview` on each job.
    """

    def __init__(
        self,
        graph: Graph,
        directory: Path,
        report: IngestReport,
        run_previews: PreviewRunner,
        *,
        collection: str | None,
        is_catalogue_named: bool,
    ) -> None:
        self._graph, self._directory, self._report = graph, directory, report
        self._run_previews = run_previews
        self._collection, self._is_catalogue_named = collection, is_catalogue_named

    def identify_works(self, scan: DirectoryScan, stored_works: Sequence[StoredWork]) -> list[Work]:
        """Match each file of `scan` to a stored work or give it a new id. Report unusable files."""
        entries = dict(scan.works)
        images = self._describe_files(list(entries), stored_works)
        matches = match_stored_works(images, stored_works)
        matches |= self._match_rescans(
            list_replacement_candidates(images, stored_works, matches), entries
        )
        used_ids = {work.id for work in stored_works}
        used_ids.update(work["id"] for work in read_removed_works(self._graph))
        works = []
        for image in images:
            if not self._report.is_skipped(image.path):
                stored = matches.get(image.path)
                work_id = stored.id if stored else allocate_work_id(image, used_ids)
                entry = self._complete_entry(entries[image.path], stored)
                is_copy = stored is not None and self._is_copy(image, entry, stored)
                copies = _list_copies(image, entry, stored, is_copy) if stored else {}
                works.append(Work(work_id, image, entry, stored, is_copy, copies))
        return works

    def _describe_files(
        self, paths: Sequence[Path], stored_works: Sequence[StoredWork]
    ) -> list[ImageFile]:
        stored_images = {work.image.path: work.image for work in stored_works}
        images = []
        with create_progress_bar("Looking at files", len(paths), "files") as bar:
            for path in paths:
                try:
                    images.append(describe_image_file(path, self._directory, stored_images))
                except ImageError as error:
                    self._report.add_skipped_file(path, error)
                bar.update()
        return images

    def _match_rescans(
        self, candidates: Sequence[tuple[Path, StoredWork]], entries: Mapping[Path, Entry]
    ) -> dict[Path, StoredWork]:
        """Return those `candidates` whose file shows the same painting as the stored work."""
        if not candidates:
            return {}
        # The stored fingerprint shows the stored crop, which may not fit the new file.
        comparisons = [
            (path, stored, ExtractionJob(path, crop=crop))
            for path, stored in candidates
            for crop in dict.fromkeys((entries[path].crop, stored.crop))
        ]
        ids = [stored.id for _, stored in candidates]
        fingerprints = dict(zip(ids, read_fingerprint_batch(self._graph, ids), strict=True))
        previews = self._run_previews([job for *_, job in comparisons])
        matches: dict[Path, StoredWork] = {}
        matched_ids, errors, readable_paths = set(), {}, set()
        for (path, stored, _), preview in zip(comparisons, previews, strict=True):
            if isinstance(preview, ImageError):
                errors[path] = preview
                continue
            readable_paths.add(path)
            if path in matches or stored.id in matched_ids:
                continue
            entry = self._complete_entry(entries[path], stored)
            has_same_row = entry.is_catalogued and _has_stored_row(entry, stored)
            if _is_same_painting(preview.fingerprint, fingerprints[stored.id], has_same_row):
                matches[path] = stored
                matched_ids.add(stored.id)
        for path, error in errors.items():
            if path not in readable_paths:
                self._report.add_skipped_file(path, error)
        return matches

    def _complete_entry(self, entry: Entry, stored: StoredWork | None) -> Entry:
        """Fill in the collection, which counts as a column only if it is not a default."""
        if stored and stored.is_catalogued and entry.is_from_path:
            # Metadata parsed from a file name never replaces a catalogue's.
            style = entry.style if "style" in entry.fields else None
            entry = replace(
                entry, title=None, date=None, dates=None, year=None, credits=(), style=style
            )
        name = entry.collection or self._collection
        if bool(name) != ("collection" in entry.fields):
            entry = replace(entry, fields=entry.fields ^ {"collection"})
        default = stored.collection if stored else _derive_collection_name(self._directory)
        return replace(entry, collection=name or default)

    def _is_copy(self, image: ImageFile, entry: Entry, stored: StoredWork) -> bool:
        """Return whether `image` is a second file of `stored`, whose row must replace nothing."""
        if image.path == stored.image.path or image.digest != stored.image.digest:
            return False
        if _has_stored_row(entry, stored) or (entry.is_catalogued and not stored.is_catalogued):
            return False
        previous_digest = stored.copies.get(str(image.path))
        if previous_digest and previous_digest == stored.entry_digest:
            return False  # Both rows were equal, so this one has been edited since.
        if has_stored_content(stored.image):
            return True
        return previous_digest is not None and not self._is_catalogue_named


def _list_copies(
    image: ImageFile, entry: Entry, stored: StoredWork, is_copy: bool
) -> Mapping[str, str]:
    """Return `StoredWork.copies` as it is after `image` has been ingested."""
    if is_copy:
        return {**stored.copies, str(image.path): compute_entry_digest(entry)}
    if image.path == stored.image.path:
        return stored.copies
    copies = {path: digest for path, digest in stored.copies.items() if path != str(image.path)}
    if has_stored_content(stored.image):
        copies[str(stored.image.path)] = stored.entry_digest
    return copies


def _has_stored_row(entry: Entry, stored: StoredWork) -> bool:
    """Return whether `entry` is the row that `stored` was last written from."""
    if stored.catalogue_fields is not None:
        return compute_entry_digest(entry) == stored.entry_digest
    digest = compute_format_1_digest(serialize_entry(entry), entry.row is not None, entry.credits)
    return digest == stored.entry_digest


def _is_same_painting(first: bytes, second: bytes, has_same_row: bool) -> bool:
    """Compare two fingerprints. If `has_same_row`, a similar composition is evidence enough."""
    # Deferred, because it imports OpenCV.
    from vasari.analytics.duplicates.detection import find_duplicates, has_similar_composition

    if has_same_row and has_similar_composition(first, second):
        return True
    return not find_duplicates([first, second]).empty


def _derive_collection_name(directory: Path) -> str:
    is_generic = directory.name.lower() in _GENERIC_DIRECTORY_NAMES
    return (directory.parent if is_generic else directory).name or "collection"
