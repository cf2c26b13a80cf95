"""The `ingest` command: store a directory of images and its catalogue as works."""

import logging
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import pandas as pd

from vasari.errors import ImageError, VasariError
from vasari.file_output import write_bytes_atomically
from vasari.graph.ingest_options import read_ingest_options, write_ingest_options
from vasari.graph.vision import read_model
from vasari.graph.works import prune_nodes, read_stored_works, write_works
from vasari.ingest.catalogue.artist_overrides import read_overrides
from vasari.ingest.catalogue.column_mapping import MissingColumnError
from vasari.ingest.catalogue.other_files import find_unusable_pictures
from vasari.ingest.catalogue.scan import DirectoryScan, scan_directory
from vasari.ingest.extraction import (
    ExtractionJob,
    extract_image_features,
    get_extractor_version,
    parse_ensemble_name,
)
from vasari.ingest.previews import Preview, extract_preview
from vasari.ingest.vision.worker_count import choose_worker_count
from vasari.ingest.workers import map_in_workers
from vasari.pipeline.decisions.enforcement import enforce_decisions
from vasari.pipeline.influence.artist_facts import collect_artist_facts
from vasari.pipeline.influence.computed_links import refresh_influence_links
from vasari.pipeline.ingest.attached_images import retain_stored_works, store_attached_files
from vasari.pipeline.ingest.identification import PreviewRunner, WorkIdentifier
from vasari.pipeline.ingest.moved_directories import find_previous_directory, inherit_options
from vasari.pipeline.ingest.options import IngestRequest, find_stored_encoding, set_encoding
from vasari.pipeline.ingest.removed_works import restore_ingested_works
from vasari.pipeline.ingest.report import IngestReport
from vasari.pipeline.ingest.stored_works import update_stored_works
from vasari.pipeline.learning.layer_vectors import fill_custom_layers
from vasari.pipeline.linking.refresh import refresh_links
from vasari.pipeline.vision import fill_vision_vectors, select_model, store_model
from vasari.progress import create_progress_bar
from vasari.records.image_features import ImageFeatures
from vasari.records.path_types import PathLike
from vasari.records.vision import VisionModel
from vasari.records.works import Credits, IngestOptions, StoredWork, Work
from vasari.session.analysis_state import revalidate_analysis
from vasari.session.disk_space import require_ingest_space
from vasari.session.session import Session
from vasari.text import format_count

type _JobRunner = Callable[
    [Iterable[ExtractionJob], VisionModel | None], Generator[ImageFeatures | ImageError]
]

_WORK_BATCH_SIZE = 16

logger = logging.getLogger(__name__)


def ingest_directory(
    session: Session,
    folder: PathLike,
    metadata: PathLike | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    artists: PathLike | None = None,
    encoding: str | None = None,
    collection: str | None = None,
    ensemble: str | None = None,
    model: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Measure and store the images under `folder`. See `vasari.Workspace.ingest`.

    A rerun processes only what has changed, and reuses the previous `metadata`, `columns`,
    `artists`, `encoding`, `collection`, `ensemble` and `model`. `IngestReport.finish` describes the
    result.
    """
    directory = Path(folder).expanduser().resolve()
    run_jobs = _create_job_runner(workers, scheduler)
    request = IngestRequest(
        directory=directory,
        catalogue=Path(metadata).expanduser().resolve() if metadata else None,
        columns=columns,
        artist_overrides=read_overrides(Path(artists).expanduser(), encoding) if artists else None,
        ensemble=ensemble,
    )
    # Validate the request before any database is downloaded or created.
    get_extractor_version(ensemble or "full")
    stored_options, previous_directory = IngestOptions(), None
    if session.exists():
        stored_options = read_ingest_options(session.graph)
        previous_directory = find_previous_directory(session.graph, directory, stored_options)
    stored_options = inherit_options(stored_options, previous_directory, directory)
    options = request.merge_with_stored(stored_options)
    encoding = encoding or find_stored_encoding(options, directory)
    scan = _scan_for_images(request, options, encoding)
    select_model(session, model)

    with session.lock_for_writing(create=True) as graph:
        # Read the options again, since another writer may have changed them.
        stored_options = inherit_options(read_ingest_options(graph), previous_directory, directory)
        options = request.merge_with_stored(stored_options)
        options = set_encoding(options, directory, scan.catalogue, encoding)
        extractor = get_extractor_version(options.ensemble)
        restored_ids = restore_ingested_works(session, directory, dict(scan.works))
        stored_works = read_stored_works(graph)
        scan = retain_stored_works(scan, directory, stored_works)
        report = IngestReport(directory, scan)
        run_previews = partial(_extract_previews, workers=workers)
        identifier = WorkIdentifier(
            graph,
            directory,
            report,
            run_previews,
            collection=collection,
            is_catalogue_named=metadata is not None,
        )
        previous_facts = collect_artist_facts(graph)
        works = identifier.identify_works(scan, stored_works)
        _check_single_ensemble(works, stored_works, options.ensemble)
        store_model(graph, select_model(session, model))
        write_ingest_options(graph, options)
        credits_by_work = update_stored_works(graph, works, stored_works, options.artists, report)
        store_attached_files(graph, [work for work in works if work.stored], report)
        current_works = [work for work in works if _has_current_features(work, extractor)]
        for work in current_works:
            report.add_work(work, "added" if work.id in restored_ids else "unchanged")
        _restore_thumbnails(session, current_works, report, run_previews)
        pending_works = [work for work in works if not _has_current_features(work, extractor)]
        _extract_and_store(
            session, pending_works, credits_by_work, report, options.ensemble, run_jobs
        )
        store_attached_files(graph, [work for work in works if not work.stored], report)
        enforce_decisions(graph)
        prune_nodes(graph)
        refresh_links(session)
        fill_vision_vectors(session, workers)
        fill_custom_layers(session)
        revalidate_analysis(graph)
        if not collect_artist_facts(graph).equals(previous_facts):
            refresh_influence_links(session)
        return report.finish(graph, stored_works)


def _create_job_runner(workers: int | None, scheduler: str | None) -> _JobRunner:
    """Return a function that runs extraction jobs locally, or on the Dask `scheduler`."""
    if scheduler is None:
        return lambda jobs, model: map_in_workers(
            extract_image_features, jobs, workers=choose_worker_count(model, workers)
        )
    from vasari.ingest.cluster import extract_on_cluster  # Needs the optional Dask.

    return lambda jobs, _: extract_on_cluster(jobs, scheduler)


def _extract_previews(
    jobs: Sequence[ExtractionJob], workers: int | None
) -> Generator[Preview | ImageError]:
    with (
        closing(map_in_workers(extract_preview, jobs, workers=workers)) as previews,
        create_progress_bar("Reading images", len(jobs), "images") as bar,
    ):
        for preview in previews:
            bar.update()
            yield preview


def _scan_for_images(
    request: IngestRequest, options: IngestOptions, encoding: str | None
) -> DirectoryScan:
    """Scan the directory of `request` with its catalogue and columns in `options`.

    A stored column that the catalogue no longer has is left out. Raises if there is no image.
    """
    directory = request.directory
    catalogue = options.catalogues.get(str(directory))
    columns = options.columns.get(str(directory), {})
    while True:
        try:
            scan = scan_directory(
                directory,
                Path(catalogue) if catalogue else None,
                columns=columns,
                encoding=encoding,
            )
            break
        except MissingColumnError as error:
            if request.columns is not None:
                raise
            logger.warning("The catalogue no longer has the column '%s'.", error.header)
            columns = {field: text for field, text in columns.items() if text != error.header}
    if not scan.works:
        reasons = find_unusable_pictures(scan.other_files)
        example = "".join(f" {path.name} is {text}." for path, text in islice(reasons.items(), 1))
        raise VasariError(f"There are no images in {directory} or its subdirectories.{example}")
    return scan


def _check_single_ensemble(
    works: Sequence[Work], stored_works: Sequence[StoredWork], ensemble: str
) -> None:
    """Raise `VasariError` if a stored work outside `works` was measured with another ensemble."""
    work_ids = {work.id for work in works}
    for stored in stored_works:
        if stored.id not in work_ids and parse_ensemble_name(stored.extractor) != ensemble:
            raise VasariError(
                f"This workspace holds other works, such as {stored.image.file}, that were "
                f"measured with the {parse_ensemble_name(stored.extractor)} ensemble, which is not "
                f"comparable with `ensemble={ensemble!r}`. Leave out `ensemble`, or use another "
                "`workspace`."
            )


def _has_current_features(work: Work, extractor: str) -> bool:
    """Return whether `work` is stored with the same file content, `extractor` and crop."""
    stored = work.stored
    return (
        stored is not None
        and stored.image.digest == work.image.digest
        and stored.extractor == extractor
        and stored.crop == work.crop
    )


def _restore_thumbnails(
    session: Session, works: Sequence[Work], report: IngestReport, run_previews: PreviewRunner
) -> None:
    """Write the thumbnails that `works` have lost, without measuring them again."""
    works = [work for work in works if not session.get_thumbnail_path(work.id).exists()]
    if not works:
        return
    logger.info("Restoring %s.", format_count(len(works), "thumbnail"))
    previews = run_previews([ExtractionJob(work.image.path, crop=work.crop) for work in works])
    for work, preview in zip(works, previews, strict=True):
        if isinstance(preview, ImageError):
            report.add_skipped_file(work.image.path, preview)
        else:
            _save_thumbnail(session.get_thumbnail_path(work.id), preview.thumbnail)


def _extract_and_store(
    session: Session,
    works: Sequence[Work],
    credits_by_work: Mapping[str, Credits],
    report: IngestReport,
    ensemble: str,
    run_jobs: _JobRunner,
) -> None:
    """Extract the features of `works`, and store them with one transaction for each batch."""
    if not works:
        return
    require_ingest_space(session, sum(work.stored is None for work in works))
    logger.info("Measuring %s.", format_count(len(works), "image"))
    model = read_model(session.graph)
    jobs = (ExtractionJob(work.image.path, ensemble, work.crop, model) for work in works)
    with (
        closing(run_jobs(jobs, model)) as results,
        create_progress_bar("Measuring", len(works), "images") as bar,
    ):
        remaining = zip(works, results, strict=True)
        # Unlike itertools.batched, this advances the progress bar as each result arrives.
        for _ in range(0, len(works), _WORK_BATCH_SIZE):
            batch: list[tuple[Work, ImageFeatures]] = []
            for work, result in islice(remaining, _WORK_BATCH_SIZE):
                if isinstance(result, ImageError):
                    report.add_skipped_file(work.image.path, result)
                else:
                    _save_thumbnail(session.get_thumbnail_path(work.id), result.thumbnail)
                    report.add_work(work, "remeasured" if work.stored else "added")
                    batch.append((work, result))
                bar.update()
            if batch:
                write_works(session.graph, batch, credits_by_work)


def _save_thumbnail(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes_atomically(path, content, overwrite=True)
