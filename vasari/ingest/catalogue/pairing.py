"""Pair catalogue rows with their images: one main image for each row, and any attached ones."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vasari.ingest.catalogue.file_listing import SUPPORTED_IMAGE_EXTENSIONS, get_extension
from vasari.ingest.catalogue.headers import (
    IDENTIFIER_HEADERS,
    get_header_key,
    is_identifier_like,
)
from vasari.ingest.catalogue.image_matching import ImageIndex
from vasari.ingest.catalogue.image_references import (
    contains_image_name,
    is_secondary_header,
    split_image_references,
    strip_secondary_markers,
)
from vasari.ingest.catalogue.record_files import RECORD_FILE_HEADER
from vasari.records.catalogue import Entry

logger = logging.getLogger(__name__)

_NO_IMAGE_PROBLEM = "no image"
_MIN_DISTINCT_FRACTION = 0.8
_MIN_SAMPLE_SIZE = 500
_NUMBER = re.compile(r"[-\d.]*")


@dataclass(frozen=True)
class Pairing:
    """The result of `pair_entries`. Images are given by their index.

    Attributes
    ----------
    entries_by_image
        The entry of each main image, with its `attached_files`.
    unpaired_entries
        The other entries, each with a problem that gives the cause.
    attached_images
        The images that belong to a work whose main image is another.
    """

    entries_by_image: dict[int, Entry]
    unpaired_entries: list[Entry]
    attached_images: set[int]


@dataclass(frozen=True)
class _Column:
    """The image references of one column, and their matches. `header` is None for the file field.

    `images` has, for each row, the indices of its matched images with the main one first.
    """

    header: str | None
    references: list[list[str]]
    images: list[list[int]]
    ambiguous_references: set[str]
    is_key: bool = False

    def count_matches(self) -> int:
        return len({indices[0] for indices in self.images if indices})


def pair_entries(entries: Sequence[Entry], index: ImageIndex, *, is_file_explicit: bool) -> Pairing:
    """Pair `entries` with the images of `index`.

    A row's main image comes from the first column that matches one: the file column, other
    columns of filenames, the best column of ids, then columns of thumbnails and details. With
    `is_file_explicit`, the user has named the file column, so no column of ids competes with it.
    """
    file_column = _match_column(None, [entry.file or "" for entry in entries], index)
    columns = _select_columns(entries, file_column, index, is_file_explicit)
    if columns and columns[0].header:
        logger.info("Matched rows to images by the column '%s'.", columns[0].header)
    elif not columns and index.files and not any(file_column.references):
        logger.warning(
            "No column identifies the images. Map one, as in `columns={'file': 'Bild'}`."
        )
    rows_by_image, sources = _assign_main_images(columns)
    attached_by_row = _assign_attached_images(columns, rows_by_image, index.files)
    entries_by_image = {}
    for image, row in rows_by_image.items():
        problems = _describe_missing_images(row, columns[0], sources[row], index.files[image])
        entries_by_image[image] = replace(
            entries[row],
            attached_files=tuple(
                index.files[attached] for attached in attached_by_row.get(row, ())
            ),
            problems=(*entries[row].problems, *problems),
        )
    unpaired_entries = []
    for row, entry in enumerate(entries):
        if row not in sources:
            problem = _explain_unpaired_row(row, columns or [file_column], entries_by_image)
            unpaired_entries.append(replace(entry, problems=(*entry.problems, problem)))
    attached_images = {image for images in attached_by_row.values() for image in images}
    return Pairing(entries_by_image, unpaired_entries, attached_images)


def _select_columns(
    entries: Sequence[Entry], file_column: _Column, index: ImageIndex, is_file_explicit: bool
) -> list[_Column]:
    """Return the columns that match any image, in order of precedence."""
    if file_column.count_matches() == len(index.files):
        return [file_column] if index.files else []
    main_columns, secondary_columns, other_cells = [], [], {}
    for header in dict.fromkeys(header for entry in entries for header in entry.extra):
        cells = [str(entry.extra.get(header, "")) for entry in entries]
        sample = _sample_cells([cell for cell in cells if cell], _MIN_SAMPLE_SIZE)
        if header == RECORD_FILE_HEADER or 2 * sum(map(contains_image_name, sample)) < len(sample):
            other_cells[header] = cells
        elif is_secondary_header(header):
            secondary_columns.append(_match_column(header, cells, index))
        else:
            main_columns.append(_match_column(header, cells, index))
    main_columns = [
        file_column,
        *sorted(main_columns, key=lambda candidate: -candidate.count_matches()),
    ]
    if not (is_file_explicit and file_column.count_matches()):
        other_cells.setdefault("title", [entry.title or "" for entry in entries])
        max_match_count = max(column.count_matches() for column in main_columns)
        main_columns += _find_key_column(other_cells, index, max_match_count)
    return [column for column in main_columns + secondary_columns if column.count_matches()]


def _find_key_column(
    cells_by_header: dict[str, list[str]], index: ImageIndex, count_to_exceed: int
) -> list[_Column]:
    """Find the column of ids, names or page addresses that matches over `count_to_exceed` images.

    Ids of different kinds can collide, so only the best column is used.
    """
    key_columns = []
    for header in sorted(cells_by_header, key=_rank_key_header):
        cells = cells_by_header[header]
        if count_to_exceed >= min(len(cells), len(index.files)):
            break
        if not _can_identify_rows(header, cells):
            continue
        if get_header_key(header) in IDENTIFIER_HEADERS:
            cells = [cell if "://" in cell else cell.replace("/", "-") for cell in cells]
        # The fewer the images, the larger the sample that is sure to contain some.
        sample = _sample_cells(cells, _MIN_SAMPLE_SIZE * max(len(cells) // len(index.files), 1))
        if 2 * sum(map(index.has_candidate, sample)) * len(cells) <= count_to_exceed * len(sample):
            continue
        column = replace(_match_column(header, cells, index), is_key=True)
        if column.count_matches() > count_to_exceed:
            key_columns, count_to_exceed = [column], column.count_matches()
    return key_columns


def _rank_key_header(header: str) -> tuple[bool, ...]:
    is_identifier = get_header_key(header) in IDENTIFIER_HEADERS
    return header != RECORD_FILE_HEADER, not is_identifier, not is_identifier_like(header)


def _can_identify_rows(header: str, cells: Sequence[str]) -> bool:
    """Reject columns such as heights or rooms, whose values equal filenames only by chance."""
    if get_header_key(header) in IDENTIFIER_HEADERS:
        return True
    values = [cell for cell in cells if cell]
    if len(set(values)) < _MIN_DISTINCT_FRACTION * len(values):
        return False
    return is_identifier_like(header) or not all(map(_NUMBER.fullmatch, values))


def _sample_cells(cells: Sequence[str], size: int) -> Sequence[str]:
    return cells[:: max(len(cells) // size, 1)]


def _match_column(header: str | None, cells: Sequence[str], index: ImageIndex) -> _Column:
    references = [_split_cell(cell, index) if cell else [] for cell in cells]
    matches = index.match_references([item for items in references for item in items])

    def rank_image(image: int) -> tuple[bool, bool]:
        file = index.files[image]
        is_supported = get_extension(file) in SUPPORTED_IMAGE_EXTENSIONS
        return not is_supported, strip_secondary_markers(file)[1]

    indices = matches.image_indices
    images = [[indices[item] for item in items if item in indices] for items in references]
    images = [sorted(items, key=rank_image) if len(items) > 1 else items for items in images]
    return _Column(header, references, images, matches.ambiguous_references)


def _split_cell(cell: str, index: ImageIndex) -> list[str]:
    """Split `cell` into references, unless it is a filename that contains a separator."""
    if index.has_filename(cell):
        return [cell]
    references = split_image_references(cell)
    if len(references) == 1 and re.search(r"[;|\n]", cell) and not index.has_candidate(cell):
        return [part for text in re.split(r"[;|\n]", cell) if (part := text.strip())]
    return references


def _assign_main_images(columns: Sequence[_Column]) -> tuple[dict[int, int], dict[int, _Column]]:
    """Return the row of each main image, and the column that each paired row's image came from."""
    rows_by_image: dict[int, int] = {}
    sources: dict[int, _Column] = {}
    matched_rows: set[int] = set()  # includes the rows whose image an earlier row has taken
    for column in columns:
        for row, images in enumerate(column.images):
            if images and row not in matched_rows:
                matched_rows.add(row)
                if images[0] not in rows_by_image:
                    rows_by_image[images[0]], sources[row] = row, column
    return rows_by_image, sources


def _assign_attached_images(
    columns: Sequence[_Column], rows_by_image: dict[int, int], files: Sequence[str]
) -> dict[int, list[int]]:
    """List each paired row's further images: those it names, and those named after its main one."""
    attached: dict[int, dict[int, None]] = defaultdict(dict)
    for column in columns:
        for row in () if column.is_key and column is not columns[0] else rows_by_image.values():
            for image in column.images[row]:
                if image not in rows_by_image:
                    attached[row][image] = None
    used_images = set(rows_by_image).union(*attached.values())
    unlisted_images = [image for image in range(len(files)) if image not in used_images]
    if unlisted_images:
        rows_by_stem = {
            files[image].rpartition(".")[0].removesuffix("_recto"): row
            for image, row in rows_by_image.items()
        }
        for image in unlisted_images:
            stem, is_secondary = strip_secondary_markers(files[image])
            if is_secondary and stem in rows_by_stem:
                attached[rows_by_stem[stem]][image] = None
    return {row: list(images) for row, images in attached.items()}


def _describe_missing_images(row: int, lead: _Column, source: _Column, file: str) -> Iterator[str]:
    """Yield a problem if the `lead` column names an image for `row` that was not found."""
    references = lead.references[row]
    if len(lead.images[row]) == len(references):
        return
    cell = "; ".join(references)[:200]
    if source is lead:
        yield f"not every image of '{cell}' was found"
    else:
        yield f"no image matches '{cell}', so {file} from the column '{source.header}' is used"


def _explain_unpaired_row(
    row: int, columns: Sequence[_Column], entries_by_image: dict[int, Entry]
) -> str:
    for column in columns:
        if column.images[row]:
            return f"row {entries_by_image[column.images[row][0]].row} already has this image"
    if any(column.ambiguous_references.intersection(column.references[row]) for column in columns):
        return f"{_NO_IMAGE_PROBLEM}: several files or rows have this name; give the whole path"
    return _NO_IMAGE_PROBLEM
