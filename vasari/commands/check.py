"""The `check` command: a dry run of reading a catalogue and its images, without a database."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pandas as pd

from vasari.errors import ImageError
from vasari.ingest.catalogue.artist_overrides import list_merges, read_overrides
from vasari.ingest.catalogue.file_listing import (
    get_extension,
    is_image_filename,
    list_visible_files,
)
from vasari.ingest.catalogue.reader import read_catalogue
from vasari.ingest.catalogue.scan import DirectoryScan, scan_directory
from vasari.ingest.names.anachronisms import resolve_dated_credits
from vasari.ingest.workers import map_in_workers
from vasari.progress import create_progress_bar
from vasari.records.analysis import DATE_RANGE_LIMIT_YEARS
from vasari.records.catalogue import Artist, Box, Credit, Entry
from vasari.records.path_types import PathLike
from vasari.text import format_count

_ENTRY_COLUMNS = (
    *("row", "file", "artist", "artist_id", "qualifier", "title"),
    *("date", "year", "year_from", "year_to", "problem"),
)
_IMAGE_COLUMNS = ("image", "width", "height", "flags")
_INTEGER_COLUMNS = ("row", "year", "year_from", "year_to", "width", "height")
_OPTIONAL_COLUMNS = ("attached", "style", "collection")
_RECORD_EXTENSIONS = {"json", "xml", "rdf", "ttl", "csv", "gz"}
_MAX_LISTED_COUNTS = 8


@dataclass(frozen=True)
class CheckResult:
    """The result of `vasari.check`.

    Attributes
    ----------
    rows : pandas.DataFrame
        A row for each credit of each work, or one row for a work with no credit. The columns are
        `row` (in the catalogue), `file`, `artist`, `artist_id`, `qualifier`, `title`, `date` (as
        written), `year`, `year_from`, `year_to` and `problem`. If images were read, they are
        followed by `image` (ok, cropped, skipped, excluded or missing), `width`, `height` and
        `flags`. Then come `attached` (a work's further images), `style` and `collection`, where
        any row has one, and the catalogue's other columns.
    merges : pandas.DataFrame
        A row for each spelling that was merged into another name, with the columns `spelling`,
        `artist`, `artist_id` and `credits`. It can be edited and passed back as `artists`.
    summary : str
        A few lines that count the works, artists, images and problems.
    """

    rows: pd.DataFrame
    merges: pd.DataFrame
    summary: str

    @property
    def problems(self) -> pd.DataFrame:
        """The `rows` that have a problem or a flag."""
        columns = self.rows.columns.intersection(["problem", "flags"])
        return self.rows.dropna(subset=columns, how="all")


@dataclass(frozen=True)
class _ImageCheck:
    """What an ingest would do with a work's image."""

    status: Literal["ok", "cropped", "skipped", "excluded", "missing"]
    skip_reason: str | None = None
    width: int | None = None
    height: int | None = None
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class _CheckedWork:
    """A catalogue entry, its file and, if images were read, the check of its image."""

    entry: Entry
    file: str | None
    image: _ImageCheck | None = None


def check(
    source: PathLike,
    images: PathLike | None = None,
    *,
    columns: Mapping[str, str] = {},
    artists: PathLike | None = None,
    encoding: str | None = None,
    workers: int | None = None,
) -> CheckResult:
    """Read a catalogue and its images as `Workspace.ingest` would, and store nothing.

    Parameters
    ----------
    source : path-like
        A catalogue, a file or directory of a museum's records, or a directory of images that may
        contain its own catalogue.
    images : path-like, optional
        The directory of the catalogue's images. Each image is paired with its row and decoded.
    columns : mapping of str to str, optional
        Maps a field to a header that is not recognised, such as ``{"artist": "Urheber"}``.
    artists : path-like, optional
        A table with the columns `spelling` and `artist` that overrides which names are one
        person's.
    encoding : str, optional
        The encoding of the text files, such as "windows-1250". By default it is detected.
    workers : int, optional
        Number of processes that decode images. By default, one for each CPU core.

    Returns
    -------
    CheckResult
        `rows` has a row for each credit of each work, with the columns `row`, `file`, `artist`,
        `artist_id`, `qualifier`, `title`, `date`, `year`, `year_from`, `year_to` and `problem`,
        and with images also `image`, `width`, `height` and `flags`. Any `attached` images, `style`,
        `collection` and further columns of the catalogue follow. `problems` has the rows with a
        problem or a flag. `merges` has the merged spellings, as `spelling`, `artist`, `artist_id`
        and `credits`. `summary` is a few lines of text.

    Raises
    ------
    VasariError
        If the catalogue or the table of artists cannot be read.
    """
    overrides = read_overrides(Path(artists).expanduser(), encoding) if artists else {}
    source = Path(source).expanduser()
    catalogue: Path | None = source
    if images is None and source.is_dir() and not _is_records_directory(source):
        catalogue, images = None, source
    if images is None:
        works = [
            _CheckedWork(entry, entry.file) for entry in read_catalogue(source, columns, encoding)
        ]
        image_summary = []
    else:
        image_directory = Path(images).expanduser()
        scan = scan_directory(image_directory, catalogue, columns=columns, encoding=encoding)
        works = _check_images(scan, image_directory, workers)
        image_summary = list(_summarize_images(works, scan))
    entries = [work.entry for work in works]
    all_credits = [credit for entry in entries for credit in entry.credits]
    artists_by_credit = resolve_dated_credits(
        ((credit, entry.year) for entry in entries for credit in entry.credits), overrides
    )
    merges = list_merges(all_credits, artists_by_credit)
    summary_lines = [*_summarize_entries(entries, artists_by_credit, len(merges)), *image_summary]
    rows = _build_table(works, artists_by_credit, has_images=images is not None)
    return CheckResult(rows, merges, "\n".join(summary_lines))


def _is_records_directory(directory: Path) -> bool:
    """Return whether `directory` contains files of museum records and no image."""
    names = [path.name for path in list_visible_files(directory)]
    has_records = any(get_extension(name) in _RECORD_EXTENSIONS for name in names)
    return has_records and not any(map(is_image_filename, names))


def _check_images(scan: DirectoryScan, directory: Path, workers: int | None) -> list[_CheckedWork]:
    """Decode the images of `scan`. Works are in catalogue order, followed by those with no row."""
    tasks = [(path, entry.crop) for path, entry in scan.works if not entry.exclude]
    checks = {}
    with create_progress_bar("Reading images", len(tasks), "images") as bar:
        results = map_in_workers(_check_image, tasks, workers=workers)
        for (path, _), result in zip(tasks, results, strict=True):
            if isinstance(result, ImageError):
                result = _ImageCheck("skipped", str(result))
            checks[path] = result
            bar.update()
    excluded, missing = _ImageCheck("excluded"), _ImageCheck("missing")
    works = [
        _CheckedWork(entry, path.relative_to(directory).as_posix(), checks.get(path, excluded))
        for path, entry in scan.works
    ]
    works += [_CheckedWork(entry, entry.file, missing) for entry in scan.rows_without_image]
    return sorted(works, key=lambda work: (work.entry.row is None, work.entry.row))


def _check_image(task: tuple[Path, Box | None]) -> _ImageCheck:
    """Decode the image of `task`, a path and a crop box, in a worker process."""
    from vasari.ingest.images.decode import load_image  # Imports OpenCV.

    path, crop = task
    image = load_image(path, crop=crop)
    is_whole = image.box == (0, 0, 1, 1)
    return _ImageCheck(
        "ok" if is_whole else "cropped", None, image.width, image.height, image.flags
    )


def _build_table(
    works: Sequence[_CheckedWork], artists_by_credit: Mapping[Credit, Artist], *, has_images: bool
) -> pd.DataFrame:
    """Build `CheckResult.rows`."""
    rows, row_entries = [], []
    for work in works:
        entry, image = work.entry, work.image
        problems = [*entry.problems, image.skip_reason if image else None]
        year_range = (entry.dates.year_from, entry.dates.year_to) if entry.dates else (None, None)
        problem_text = "; ".join(filter(None, problems)) or None
        work_cells = [entry.title, entry.date, entry.year, *year_range, problem_text]
        if image:
            work_cells += [image.status, image.width, image.height, "; ".join(image.flags) or None]
        for credit in entry.credits:
            artist = artists_by_credit.get(credit)
            name, artist_id = (artist.name, artist.id) if artist else (credit.name, None)
            rows.append([entry.row, work.file, name, artist_id, credit.qualifier, *work_cells])
        if not entry.credits:
            rows.append([entry.row, work.file, None, None, None, *work_cells])
        row_entries += [entry] * max(len(entry.credits), 1)
    columns = [*_ENTRY_COLUMNS, *(_IMAGE_COLUMNS if has_images else ())]
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    table = table.astype({name: "Int64" if name in _INTEGER_COLUMNS else "str" for name in columns})
    return pd.concat([table, _build_further_columns(row_entries)], axis=1)


def _build_further_columns(entries: Sequence[Entry]) -> pd.DataFrame:
    """Build those `_OPTIONAL_COLUMNS` that have a value, and the extra columns of `entries`."""
    cells = [("; ".join(x.attached_files) or None, x.style, x.collection) for x in entries]
    optional = pd.DataFrame(cells, columns=list(_OPTIONAL_COLUMNS), dtype="str")
    extra = pd.DataFrame([entry.extra for entry in entries], dtype=object).convert_dtypes()
    reserved_names = {*_ENTRY_COLUMNS, *_IMAGE_COLUMNS, *_OPTIONAL_COLUMNS}
    for header in reserved_names.intersection(extra.columns):
        name = header
        while name in extra.columns:
            name = f"catalogue_{name}"
        extra = extra.rename(columns={header: name})
    return pd.concat([optional.dropna(axis=1, how="all"), extra], axis=1)


def _summarize_entries(
    entries: Sequence[Entry], artists_by_credit: Mapping[Credit, Artist], merge_count: int
) -> Iterator[str]:
    """Yield the summary lines about dates, artists and problems."""
    spans = [entry.dates.year_to - entry.dates.year_from for entry in entries if entry.dates]
    years = [entry.year for entry in entries if entry.year is not None]
    year_range = f", from {min(years)} to {max(years)}" if years else ""
    yield f"{format_count(len(entries), 'work')}: {len(spans):,} dated{year_range}."

    undated_count = len(entries) - len(spans)
    imprecise_count = sum(span >= DATE_RANGE_LIMIT_YEARS for span in spans)
    if undated_count or imprecise_count:
        yield (
            f"{undated_count + imprecise_count:,} will get no time-based score: "
            f"{undated_count:,} undated, "
            f"{imprecise_count:,} dated no closer than {DATE_RANGE_LIMIT_YEARS} years."
        )

    anonymous_count = sum(
        not any(credit in artists_by_credit for credit in entry.credits) for entry in entries
    )
    line = format_count(len(set(artists_by_credit.values())), "artist")
    if anonymous_count:
        line += f"; {format_count(anonymous_count, 'work')} by no named artist"
    if merge_count:
        line += f". {format_count(merge_count, 'spelling')} merged: list them with `merges`"
    yield f"{line}."

    if problem_count := sum(bool(entry.problems) for entry in entries):
        yield f"{format_count(problem_count, 'work')} with a problem: list them with `problems`."


def _summarize_images(works: Sequence[_CheckedWork], scan: DirectoryScan) -> Iterator[str]:
    """Yield the summary lines about images, their flags and their pairing with rows."""
    images = [work.image for work in works if work.image]
    status_counts = Counter(image.status for image in images if image.status != "missing")
    yield f"{format_count(len(scan.works), 'image')}{_format_counts(status_counts)}."
    if scan.attached_images:
        attached = format_count(len(scan.attached_images), "further image")
        yield f"{attached} of these works will be attached to them, and not analysed."
    if flag_counts := Counter(flag for image in images for flag in image.flags):
        yield f"Flagged{_format_counts(flag_counts)}. List them with `problems`."
    if scan.catalogue is None:
        yield "There is no catalogue, so artists, titles and years come from the file names."
    else:
        unmatched_rows = format_count(len(scan.rows_without_image), "row")
        unmatched_images = format_count(sum(entry.row is None for _, entry in scan.works), "image")
        yield (
            f"In {scan.catalogue.resolve().name}: {unmatched_rows} without an image, "
            f"{unmatched_images} without a row."
        )
    suffixes = [path.suffix.lower() or "without extension" for path in scan.other_files]
    if suffixes:
        yield f"Not named as pictures, so left alone{_format_counts(Counter(suffixes))}."


def _format_counts[Name: str](counts: Counter[Name]) -> str:
    """Format the largest `counts` as ": 3 ok, 1 skipped", or as "" if there are none."""
    items = [f"{count:,} {name}" for name, count in counts.most_common(_MAX_LISTED_COUNTS)]
    return f": {', '.join(items)}" if items else ""
