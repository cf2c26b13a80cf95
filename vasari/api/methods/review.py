"""The methods of `Workspace` that list and undo the user's decisions."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from typing import TYPE_CHECKING

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls

if TYPE_CHECKING:
    import pandas as pd

    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter


@track_calls("workspace")
class ReviewMethods(MethodGroup):
    """A base class of `Workspace`."""

    def decisions(
        self,
        table: PathLike | pd.DataFrame | None = None,
        *,
        undo: NameFilter = None,
        encoding: str | None = None,
        kind: str | None = None,
        history: bool = False,
        out: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """List your decisions, undo some, or apply an edited table of them.

        Parameters
        ----------
        table
            This list after editing, from any workspace. A changed `value` decides again, the value
            "undo" undoes, and a new row needs `kind`, `a`, `value` and for a pair `b`. A missing
            row changes nothing. If any row is invalid, nothing is changed.
        undo
            The ids of the decisions to undo. One that they superseded then holds again.
        encoding
            The encoding of `table`. By default it is detected.
        kind
            List only "link", "duplicate", "date", "artist" or "record" (a reviewed museum link).
        history
            Also list the superseded decisions.
        out
            Also write the list to this .csv, .json or .parquet file.
        overwrite
            Replace any file at `out`, not only an unchanged earlier list.

        Returns
        -------
        DataFrame
            One row per decision, oldest first, or per changed decision with `table` or `undo`:
            `id`, `kind`, `description`; the files or names `a` and `b`, with `a_id` and `b_id`;
            `value`, `reason`, `source`, `author` and `time` (UTC); and `status`, which is "active",
            "superseded", "undone", or "suspended" while a work is removed or a record is not
            linked. For a record, `b` is its URI in `record_source`.
        """
        from vasari.commands.decisions import manage_decisions

        return manage_decisions(
            self._session,
            table,
            undo=undo,
            encoding=encoding,
            kind=kind,
            history=history,
            out=out,
            overwrite=overwrite,
        )
