"""The methods of `Workspace` that list, trace and explain influence."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from vasari.commands.explain import Explanation
    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter, WhereFilter, YearFilter


@track_calls("workspace")
class InfluenceMethods(MethodGroup):
    """A base class of `Workspace`."""

    def influences(
        self,
        artist: str | None = None,
        *,
        all_pairs: bool = False,
        style: str | None = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """List which artists may have influenced which, or a style's sources and heirs.

        Parameters
        ----------
        artist
            List only the links to and from this artist.
        all_pairs
            Score every pair that the dates allow, and not only the stored links.
        style
            List the other styles whose works are linked to this style's, instead of artists. With
            `artist`, use only that artist's works in the style.
        years
            With `style`, use only its works of these years, such as its first: "1940-1955".
        selection, where
            List only the links to and from the artists of these works. With `style`, use only
            these works of it.
        top
            The number of rows, or with `style` of sources and of heirs. By default all.

        Returns
        -------
        DataFrame
            One row per link: `influencer`, `influenced`, `influencer_id` and `influenced_id`;
            `score`, the influencer's share among all possible sources of the influenced artist,
            from 0 to 1; `prior`, the share that dates and numbers of works alone would give;
            `lift`, how many times likelier than by `prior` the link is; `direction`, "unclear" if
            the careers overlap and otherwise "clear"; the evidence, in `resemblance` (0 for a
            usual pair), `shared_nationalities` and `shared_places`; and `documented`, which has no
            part in the score. Stored links also have `works`, the number of the influenced
            artist's works that they rest on; `year_from` and `year_to`; and `layers`, those in
            which the two are most alike. A link that you have confirmed has its `decision`. If it
            was not also computed, it comes first and has no figures. Rejected links are left out.

            With `style`, one row per source and heir, by descending `lift_low`: `relation`
            ("source" or "heir"); the styles `influencer` and `influenced`; `links`, the number of
            computed links between their works; `expected`, the number that their sizes and dates
            would give; `lift`, the ratio, with its 90% interval `lift_low` and `lift_high`;
            `direction`, "unclear" if the styles overlap in time; `influencer_artists` and
            `influenced_artists`, the numbers of artists at each end; `main_influencer` and
            `main_influenced`, those with most links; and `influencer_work` and `influenced_work`,
            the ids at the ends of the strongest link.
        """
        from vasari.commands.influences import list_influences

        filters = FilterOptions(style=style, years=years, selection=selection, where=where)
        return list_influences(self._session, artist, all_pairs=all_pairs, filters=filters, top=top)

    def path(
        self,
        source: str,
        target: str,
        *,
        k: int = 3,
        layers: NameFilter = None,
        documented: bool = False,
        via: NameFilter = None,
        avoid: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        out: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Find the strongest influence paths that never go back in time.

        Between two artists, a path follows the links between artists. Otherwise it follows the
        links between works, and an artist or a style stands for any of its works. If those links
        give fewer than `k` paths, paths over echoes follow them.

        Parameters
        ----------
        source, target
            The first and the last artist, work or style. Write "style:NAME" for a style that
            shares its name with an artist.
        k
            The number of paths.
        layers
            Between artists, follow only links that one of these layers supports. Between works,
            follow the echoes in these layers, with their similarity as the score.
        documented
            Follow the INFLUENCED and TAUGHT relationships instead. They have no scores, so short
            paths come first.
        via
            Up to five artists that each path passes through, in this order.
        avoid
            Artists that no path passes through.
        years
            A style stands only for its works of these years. Its paths begin or end with different
            artists where they can.
        selection, where
            Pass only through these works, or between two artists through their artists. On a path
            of works, an artist or a style stands only for these.
        out
            Also draw the paths with their pictures in this .pdf, .svg or .png file.
        overwrite
            Replace any file at `out`, not only an unchanged figure of an earlier path.

        Returns
        -------
        DataFrame
            One row per step, or none if there is no path: `path` and `step` (both numbered from
            1), `influencer`, `influenced`, `influencer_id`, `influenced_id`, `score`, `lift` (how
            many times likelier the step is than by dates alone), `layers`, `strength` (the product
            of the path's scores), `path_lift` (its lowest `lift`) and `path_works` (the number of
            works that it rests on). Steps between artists also have `prior`, `resemblance`,
            `works`, `direction`, `year_from`, `year_to`, `shared_nationalities`, `shared_places`
            and `documented`, as in `influences`. A step that you have confirmed has its `decision`,
            and counts as 1 in `strength`.
            Steps between works have `basis` ("links" or "echoes"), and the file,
            artist, title and year of both ends.
        """
        from vasari.commands.path import find_paths

        return find_paths(
            self._session,
            source,
            target,
            k=k,
            layers=layers,
            documented=documented,
            via=via,
            avoid=avoid,
            years=years,
            filters=FilterOptions(selection=selection, where=where),
            out=out,
            overwrite=overwrite,
        )

    def plot_path(self, steps: pd.DataFrame, *, title: str | None = None) -> Figure:
        """Draw paths with their pictures along an axis of years.

        Parameters
        ----------
        steps
            The result of `path`, or its rows for some of the paths. The first ten are drawn.
        title
            The figure's title. By default it names the ends of the first path.

        Returns
        -------
        matplotlib.figure.Figure
            One row of pictures per path. A computed link is dashed, a documented one solid, and
            one that you confirmed dotted.
        """
        from vasari.pipeline.influence.lineage_figure import plot_path_steps

        return plot_path_steps(self._session, steps, title)

    def explain(
        self,
        a: PathLike,
        b: PathLike,
        *,
        layer: str | None = None,
        works: Sequence[str] | None = None,
    ) -> Explanation:
        """Collect the evidence that `a` may have influenced `b`, whether or not they are linked.

        If the dates allow only the other direction, that one is explained, and the result says so.
        A documented or decided link between artists always keeps its own direction.

        Parameters
        ----------
        a, b
            Two artists or two works. An artist beside a work stands for their nearest work. An
            undated work or the path of an outside image is compared without a link or a score.
        layer
            The layer in which `path` found the link. Between works, the echo in it comes first.
        works
            One work by each of the artists `a` and `b`, to show first: those that a figure of
            `path` has for this step. By default their closest works come first.

        Returns
        -------
        Explanation
            The evidence in `sentences`, and in the tables `layers`, `works` and `regions`.
        """
        from vasari.commands.explain import explain_link

        return explain_link(self._session, a, b, layer=layer, works=works)
