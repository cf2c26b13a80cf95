"""Select the layout of a table's rows, and decide from its values whose table it is.

Headers show only how to read a file: museums share collection software, and copy each other's
column names. A museum is recorded as the holder only if the file's values or the user name it.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from vasari.errors import VasariError
from vasari.ingest.museums.layouts import (
    MAKER_COLUMNS,
    MUSEUM_LAYOUTS,
    PUBLISHER_PATTERNS,
    USER_ARTISTS,
    USER_CONSTITUENTS,
    USER_WORKS,
    RowLayout,
)
from vasari.text import collapse_whitespace, format_count, format_truncated_list

logger = logging.getLogger(__name__)

MIN_DISTINCTIVE_COLUMNS = 2
"""Number of a museum's distinctive columns that identify its layout without any value."""

SOURCE_FORMATS: dict[str, tuple[RowLayout, ...]] = {
    **{
        source: tuple(layout for layout in MUSEUM_LAYOUTS if layout.source == source)
        for source in PUBLISHER_PATTERNS
    },
    "works": (USER_WORKS,),
    "artists": (USER_CONSTITUENTS, USER_ARTISTS),
}
"""The layouts that each value of `source_format` stands for."""

_FILE_COLUMNS = frozenset({"file", "filename"})
_WORK_COLUMNS = _FILE_COLUMNS | {"title", "image"}
_PUBLISHER_COLUMNS = frozenset({"url", "objecturl", "linkresource", "apilink", "repository"})
_MAX_LOGGED_COLUMNS = 30


class LayoutSelector:
    """Select the layouts of the files that one command reads, and collect what it should report.

    Parameters
    ----------
    source_format : str, optional
        A key of `SOURCE_FORMATS`, which overrides the detection.
    institution : str, optional
        The holder of the works whose row names none.
    reads_work_tables : bool
        Whether to read a table of works that has no museum's layout. A catalogue of images has a
        more thorough reader.

    Raises
    ------
    VasariError
        If `source_format` is unknown.
    """

    def __init__(
        self,
        source_format: str | None = None,
        institution: str | None = None,
        *,
        reads_work_tables: bool = True,
    ) -> None:
        self.source_format = source_format and source_format.lower()
        if self.source_format is not None and self.source_format not in SOURCE_FORMATS:
            raise VasariError(
                f"`source_format` must be one of {', '.join(SOURCE_FORMATS)}, "
                f"got {source_format!r}."
            )
        self._institution = collapse_whitespace(institution)
        self._reads_work_tables = reads_work_tables
        self._unused_columns: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._unconfirmed_filenames: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def unused_columns(self) -> dict[str, list[str]]:
        """The columns that were not read, by source name."""
        return {source: list(names) for source, names in self._unused_columns.items() if names}

    def select_layout(self, columns: Collection[str], sample_text: str) -> RowLayout | None:
        """Return the layout of normalized `columns` whose file begins with `sample_text`."""
        if self.source_format:
            layouts = SOURCE_FORMATS[self.source_format]
            matches = (layout for layout in layouts if not layout.find_missing_columns(columns))
            return next(matches, None)
        for layout in MUSEUM_LAYOUTS:
            if _has_strong_evidence(layout, columns, sample_text):
                return layout
        for layout in (USER_CONSTITUENTS, USER_ARTISTS):
            if _WORK_COLUMNS.isdisjoint(columns) and not layout.find_missing_columns(columns):
                return layout
        is_work_table = self._reads_work_tables and _FILE_COLUMNS.isdisjoint(columns)
        return (
            USER_WORKS if is_work_table and not USER_WORKS.find_missing_columns(columns) else None
        )

    def describe_mismatch(self, columns: Collection[str]) -> str:
        """Return the clause of an error message for `columns` that do not fit `source_format`."""
        layouts = SOURCE_FORMATS[self.source_format or ""]
        missing = min((layout.find_missing_columns(columns) for layout in layouts), key=len)
        names = "; ".join(" or ".join(alternatives.split()[:4]) for alternatives in missing)
        return f"`source_format={self.source_format!r}` needs columns that it lacks: {names}"

    def assign_publisher(
        self, layout: RowLayout, columns: Collection[str], sample_text: str, filename: str
    ) -> RowLayout:
        """Return `layout` with the source, the holder and the addresses that the file supports.

        Unless `sample_text` or `source_format` names the layout's museum, the result has neither
        its institution nor its web pages. If the file has its own addresses instead, it is another
        publisher's, and its source is `filename`.
        """
        if layout is USER_WORKS:
            layout = replace(layout, source=filename)
        elif layout.source and not (self.source_format or _mentions_publisher(layout, sample_text)):
            is_foreign = not _PUBLISHER_COLUMNS.isdisjoint(columns)
            if layout.institution and not self._institution:
                self._unconfirmed_filenames[layout.source].add(filename)
            layout = replace(layout, institution=None, work_url_template="", person_url_template="")
            if is_foreign:
                layout = replace(
                    layout,
                    source=filename,
                    work_fields={
                        **layout.work_fields,
                        "url": USER_WORKS.work_fields["url"],
                        "institution": USER_WORKS.work_fields["institution"],
                    },
                    work_uri_template=USER_WORKS.work_uri_template,
                    image_uri_template=USER_WORKS.image_uri_template,
                )
        return replace(layout, institution=self._institution) if self._institution else layout

    def add_unused_columns(self, source: str, names: Iterable[str]) -> None:
        """Record that the columns `names` of a file of `source` were not read."""
        self._unused_columns[source].update(dict.fromkeys(names))

    def log_findings(self) -> None:
        """Log the unused columns, and the layouts that were read without their museum as holder."""
        for source, names in self.unused_columns.items():
            logger.info(
                "Columns of %s that were not used: %s.",
                source,
                format_truncated_list(names, _MAX_LOGGED_COLUMNS),
            )
        for source_format, filenames in self._unconfirmed_filenames.items():
            logger.warning(
                "The columns of %s%s fit a museum's layout, but no value names that museum, so it "
                "is not recorded as the holder. Add `source_format=%r` if the file is its own, or "
                "else name the holder with `institution`.",
                min(filenames),
                f" and {format_count(len(filenames) - 1, 'more file')}"
                if len(filenames) > 1
                else "",
                source_format,
            )


def _mentions_publisher(layout: RowLayout, sample_text: str) -> bool:
    return bool(re.search(PUBLISHER_PATTERNS[layout.source], sample_text))


def _has_strong_evidence(layout: RowLayout, columns: Collection[str], sample_text: str) -> bool:
    """Check whether `columns` fit `layout`, and distinctive columns or a value support it."""
    if layout.find_missing_columns(columns):
        return False
    maker_columns = {
        column
        for field_name in ("name", "credit", "surname_first")
        for column in layout.person_fields.get(field_name, "").split()
    }
    if layout.maker_list:
        maker_columns.add(layout.maker_list[0])
    if maker_columns.isdisjoint(columns) and not set(MAKER_COLUMNS.split()).isdisjoint(columns):
        return False  # the layout would lose the makers
    distinctive_count = sum(name in columns for name in layout.distinctive_columns.split())
    return distinctive_count >= MIN_DISTINCTIVE_COLUMNS or _mentions_publisher(layout, sample_text)
