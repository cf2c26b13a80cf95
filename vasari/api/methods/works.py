"""The methods of `Workspace` that rank, select and describe works."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter, WhereFilter, YearFilter


@track_calls("workspace")
class WorkMethods(MethodGroup):
    """A base class of `Workspace`."""

    def rank(
        self,
        what: Literal["works", "artists", "styles", "layers"] = "works",
        *,
        by: str = "creativity",
        layer: str | None = None,
        beta: float | None = None,
        until: int | None = None,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        per_artist: int | None = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """Rank works, artists, styles or layers, highest first.

        An artist's score comes from the works of their best five years, among those selected. A
        style's is the mean over its artists, drawn towards 0 where they are few.

        Parameters
        ----------
        what
            What to rank. Layers are ranked by their MultiRank weight.
        by
            The score: "precocity" (ahead of its time), "creativity" (new, and then taken up),
            "originality" (unlike anything before it), "influence" (resembled by later works),
            "multirank" (central in many layers) or "resemblance" (the years by which its visual
            complexity leads). Each is adjusted for date; append ``_raw`` to sort by the unadjusted
            score. Works with too little past or future have no precocity, and are not listed.
        layer
            Use the scores in this layer. By default they come from the layer "combined".
        beta
            Recompute creativity, from 0 (influence alone) to 1 (originality alone).
        until
            Recompute the scores as they stood in this year, as if no later work existed.
        artist, style, collection, years, selection, where
            List only these works. Their scores stay those in the whole collection.
        per_artist
            List at most this many works by one artist. A joint work counts for each of its artists,
            and anonymous works are not limited.
        top
            The number of rows. By default all.

        Returns
        -------
        DataFrame
            Works have `rank`, `id`, `file`, `artist`, `title`, `year`, `style`, `flags` and the
            score, such as `creativity` and `creativity_raw`. Artists have `rank`, `id`, `artist`,
            `works`, `year_from`, `year_to`; `best_from`, `best_to` and `best_works` (the first and
            last year, and the number of works, of the best five years by `by`); the score; and
            `flagged` (the number of doubtful reproductions). After `study.stability`, both also
            have `rank_low` and `rank_high`, the interval of `rank` among the rows that are ranked.
            Styles have `rank`, `style`, `works`, `artists`, `year_from`, `year_to`, the score, its
            90% interval `low` and `high`, and `leading_artist`, who adds most to it.
            Layers have `rank`, `layer`, `kind` and `weight`.
        """
        from vasari.commands.rank import rank_items

        return rank_items(
            self._session,
            what,
            by=by,
            layer=layer,
            beta=beta,
            until=until,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            per_artist=per_artist,
            top=top,
        )

    def select(
        self,
        name: str,
        works: str | Iterable[str] = (),
        *,
        table: PathLike | None = None,
        encoding: str | None = None,
        note: str | None = None,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        add: bool = False,
        remove: bool = False,
        replace: bool = False,
        delete: bool = False,
    ) -> pd.DataFrame:
        """Save a group of works under a name, for the filter `selection`, or return a saved one.

        A selection keeps the works that it was given, and a later ingest adds none. An existing one
        changes only with `add`, `remove`, `replace` or `delete`.

        Parameters
        ----------
        name
            The selection's name. Letter case is ignored.
        works
            The works, such as the `id` column of another result.
        table
            A table of works, with a column `id` or `file`.
        encoding
            The encoding of `table`. By default it is detected.
        note
            What the selection is for.
        artist, style, collection, years, selection, where
            Take the works that meet these filters: among `works` and `table` if either is given.
        add, remove
            Add the works to the existing selection, or take them out of it.
        replace
            Make them its only works.
        delete
            Delete the selection, and none of its works.

        Returns
        -------
        DataFrame
            The selection's works, oldest first: `id`, `file`, `artist`, `title`, `year`, `style`,
            `flags` and `duplicate_of`.
        """
        from vasari.commands.select import select_works

        return select_works(
            self._session,
            name,
            works,
            table=table,
            encoding=encoding,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            note=note,
            add=add,
            remove=remove,
            replace=replace,
            delete=delete,
        )

    def selections(self) -> pd.DataFrame:
        """List the saved selections.

        Returns
        -------
        DataFrame
            One row per `selection`: its numbers of `works` and `artists`, `year_from`, `year_to`,
            `removed` (the number of its works that are removed from the workspace, and return to it
            with them), `note`, `history` (how its works were chosen) and `changed` (a time in UTC).
        """
        from vasari.commands.select import list_selections

        return list_selections(self._session)

    def show(self, work: str) -> pd.DataFrame:
        """Return one work's properties and regions, or one artist's facts and works.

        Parameters
        ----------
        work
            The work, or an artist.

        Returns
        -------
        DataFrame
            One row per region, largest first. Every row repeats the work's `id`, `file`, `artist`,
            `title`, `year`, scores and catalogue columns. `region` numbers the rows, and the
            region's measures start with ``region_``, such as `region_area` and `region_colour`.
            If a scored work has no precocity, `precocity_missing` says why. If you have decided its
            date or its artist, `date_decision` or `artist_decision` gives the reason.
            For an artist there is one row per work, by year, with its scores. Every row repeats the
            artist's facts in columns that start with ``artist_``: life dates, places, styles, score
            and rank by creativity and by precocity, and the names of computed, documented and
            confirmed sources and heirs, such as `artist_computed_sources`.
        """
        from vasari.commands.show import show_work

        return show_work(self._session, work)

    def why(
        self,
        work: str,
        *,
        by: str = "originality",
        out: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Break a work's scores down by layer, and name the works that they rest on.

        Parameters
        ----------
        work
            The work.
        by
            The score that orders the layers, highest first: "originality", "creativity",
            "influence" or "precocity".
        out
            Draw the work with those works in the layer "combined", in this .png, .svg or .pdf file.
        overwrite
            Replace any existing file, not only an unchanged earlier figure.

        Returns
        -------
        DataFrame
            One row per layer, with "combined" first: `layer`, `creativity`, `originality` and
            `influence`; `departs_from` and `echoes` (how many of its nearest earlier works it
            departs from, which earns originality, and echoes); `echoed_by` (how many later works
            echo it, which earns influence); and `nearest_id` and `nearest_earlier` (the earlier
            work that it resembles most). Up to six of the works behind each count, most similar
            first, are listed in `departs_from_ids`, `departs_from_works`, `echoes_ids`,
            `echoes_works`, `echoed_by_ids` and `echoed_by_works`. ``by="precocity"`` adds
            `precocity`, and the works by other artists that are most like it before and after its
            date: `past_ids`, `past_works`, `future_ids` and `future_works`.
        """
        from vasari.commands.why import explain_score

        return explain_score(self._session, work, by=by, out=out, overwrite=overwrite)

    def transforms(self, work: str) -> Figure:
        """Draw what each compression transform does to a work.

        Parameters
        ----------
        work
            The work.

        Returns
        -------
        matplotlib.figure.Figure
            A contact sheet of the transformed images, each with its compression ratio.
        """
        from vasari.commands.show import plot_transforms

        return plot_transforms(self._session, work)
