"""The outcome of each file and catalogue row of an ingest."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from vasari.errors import ImageError
from vasari.graph.connection import Graph
from vasari.graph.skipped_files import SkippedFile, read_skipped_files, update_skipped_files
from vasari.ingest.catalogue.file_listing import get_extension
from vasari.ingest.catalogue.other_files import find_unusable_pictures
from vasari.ingest.catalogue.scan import DirectoryScan
from vasari.records.catalogue import Entry
from vasari.records.works import WORK_COLUMNS, StoredWork, Work

_MAX_EXTENSIONS = 8

logger = logging.getLogger(__name__)


class IngestReport:
    """Collects an outcome for every file of `scan`, a scan of `directory`."""

    def __init__(self, directory: Path, scan: DirectoryScan) -> None:
        self._directory, self._scan = directory, scan
        self._outcomes: dict[Path, tuple[str, str]] = {}
        self._unusable_pictures = find_unusable_pictures(scan.other_files)
        self._skip_reasons = dict(self._unusable_pictures)
        self._updated_ids: set[str] = set()
        self._problems: dict[str, list[str]] = defaultdict(list)

    def add_work(self, work: Work, outcome: str) -> None:
        """Record the `outcome` of a stored `work`: added, remeasured or unchanged."""
        is_updated = outcome == "unchanged" and work.id in self._updated_ids
        self._outcomes[work.image.path] = work.id, "updated" if is_updated else outcome

    def mark_updated(self, work_id: str) -> None:
        """Record, before `add_work`, that the metadata or the path of a work has changed."""
        self._updated_ids.add(work_id)

    def add_problem(self, work_id: str, problem: str) -> None:
        """Record something about a work that the user should check."""
        self._problems[work_id].append(problem)

    def is_skipped(self, path: Path) -> bool:
        """Return whether the file at `path` has been skipped."""
        return path in self._skip_reasons

    def add_skipped_file(self, path: Path, error: ImageError) -> None:
        """Record that the file at `path` was skipped because of `error`."""
        self._skip_reasons[path] = str(error)

    def finish(self, graph: Graph, previous_works: Sequence[StoredWork]) -> pd.DataFrame:
        """Store the list of skipped files, log a summary and return the outcomes.

        Parameters
        ----------
        graph : Graph
            The connection.
        previous_works : sequence of StoredWork
            The works that were stored before the ingest, to count those whose files are gone.

        Returns
        -------
        pandas.DataFrame
            A row for each file and for each catalogue row without one, with the `WORK_COLUMNS`,
            `outcome` (added, remeasured, updated, unchanged, attached, skipped or "no image") and
            `problem`.
        """
        self._store_skipped_files(graph)
        rows = [self._build_file_row(path, entry) for path, entry in self._scan.works]
        rows += [self._build_file_row(path, Entry()) for path in self._unusable_pictures]
        rows += [self._build_attached_row(*paths) for paths in self._scan.attached_images.items()]
        for entry in self._scan.rows_without_image:
            problem = f"no image was found for row {entry.row}"
            rows.append(_build_row(None, entry.file, entry, "no image", problem))
        table = pd.DataFrame(rows, columns=[*WORK_COLUMNS, "outcome", "problem"])
        self._log_summary(Counter(table["outcome"]), previous_works)
        return table.astype({"year": "Int64"})

    def _build_file_row(self, path: Path, entry: Entry) -> list[object]:
        file = self._format_relative_path(path)
        if path in self._skip_reasons:
            return _build_row(None, file, entry, "skipped", self._skip_reasons[path])
        work_id, outcome = self._outcomes[path]
        problems = (*self._problems.get(work_id, ()), *entry.problems)
        return _build_row(work_id, file, entry, outcome, "; ".join(problems))

    def _build_attached_row(self, path: Path, main_path: Path) -> list[object]:
        file = self._format_relative_path(path)
        if main_path in self._skip_reasons:
            problem = (
                f"a further image of {self._format_relative_path(main_path)}, which is skipped"
            )
            return _build_row(None, file, Entry(), "skipped", problem)
        return _build_row(self._outcomes[main_path][0], file, Entry(), "attached", "")

    def _format_relative_path(self, path: Path) -> str:
        return _escape_surrogates(path.relative_to(self._directory).as_posix())

    def _store_skipped_files(self, graph: Graph) -> None:
        """Replace the stored entries of this directory, and drop those of deleted directories."""
        stored_paths = [Path(skipped.path) for skipped in read_skipped_files(graph)]
        obsolete_paths = [
            str(path)
            for path in stored_paths
            if path.is_relative_to(self._directory) or not path.parent.exists()
        ]
        skipped_files = [
            SkippedFile(
                path=_escape_surrogates(str(path)),
                file=self._format_relative_path(path),
                reason=_escape_surrogates(reason),
            )
            for path, reason in self._skip_reasons.items()
        ]
        update_skipped_files(graph, obsolete_paths, skipped_files)

    def _log_summary(
        self, outcome_counts: Counter[str], previous_works: Sequence[StoredWork]
    ) -> None:
        unmatched_row_count = outcome_counts.pop("no image", 0)
        counts = [f"{count:,} {outcome}" for outcome, count in outcome_counts.most_common()]
        logger.info("Images: %s.", ", ".join(counts))
        catalogue = self._scan.catalogue
        if catalogue is None:
            logger.info("There is no catalogue, so artists and years come from the files' names.")
        elif unmatched_image_count := sum(entry.row is None for _, entry in self._scan.works):
            logger.warning("Images with no row in %s: %d.", catalogue.name, unmatched_image_count)
        if unmatched_row_count:
            logger.warning("Rows with no image: %d.", unmatched_row_count)
        other_files = (
            path for path in self._scan.other_files if path not in self._unusable_pictures
        )
        if extensions := Counter(
            get_extension(path.name) or "without extension" for path in other_files
        ):
            counts = [
                f"{count:,} {name}" for name, count in extensions.most_common(_MAX_EXTENSIONS)
            ]
            logger.info("Files that are not images: %s.", _escape_surrogates(", ".join(counts)))
        ingested_ids = {work_id for work_id, _ in self._outcomes.values()}
        other_paths = (work.image.path for work in previous_works if work.id not in ingested_ids)
        if missing_count := sum(
            path.is_relative_to(self._directory) and not path.exists() for path in other_paths
        ):
            logger.warning(
                "Works whose files are no longer in the directory: %d. They are kept until you "
                "run `remove(missing=True)`.",
                missing_count,
            )


def _build_row(
    work_id: str | None, file: str | None, entry: Entry, outcome: str, problem: str
) -> list[object]:
    artist = "; ".join(credit.name for credit in entry.credits) or None
    return [work_id, file, artist, entry.title, entry.year, outcome, problem or None]


def _escape_surrogates(text: str) -> str:
    """Escape the lone surrogates that stand for undecodable bytes of a file name in `text`."""
    return text.encode(errors="backslashreplace").decode()
