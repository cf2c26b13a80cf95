"""The `workspace.study` API: one method per study."""

from collections.abc import Sequence
from typing import Literal

from vasari.api.method_group import MethodGroup
from vasari.records.careers import DEFAULT_MIN_CAREER_WORKS, DEFAULT_MIN_CAREER_YEARS
from vasari.registry.layers import COMBINED_LAYER, COMPRESSION_LAYER
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions, NameFilter, WhereFilter, YearFilter
from vasari.studies.careers import run_careers_study
from vasari.studies.compare import run_compare_study
from vasari.studies.context import run_context_study
from vasari.studies.evolution import run_evolution_study
from vasari.studies.map import run_map_study
from vasari.studies.microstyles import run_microstyles_study
from vasari.studies.multirank import run_multirank_study
from vasari.studies.network import run_network_study
from vasari.studies.palette import run_palette_study
from vasari.studies.predict import run_predict_study
from vasari.studies.result import Study
from vasari.studies.shapes import run_shapes_study
from vasari.studies.stability import run_stability_study
from vasari.studies.timemachine import run_timemachine_study
from vasari.studies.trends import run_trends_study

__all__ = ["Studies", "Study"]


@track_calls("workspace.study")
class Studies(MethodGroup):
    """A comparison, both papers' analyses and two tests of the scores, as `workspace.study`.

    Every method needs a current analysis, and returns a `Study`: a figure, the table behind it and
    a summary. No study changes a stored score. `microstyles` and `stability` add their results to
    the graph.

    Every method takes the six filters that `Workspace` describes. A study raises `TooLittleData` if
    they leave too few works.

    The "work columns" below are `id`, `file`, `artist`, `title`, `year` and `style`.
    """

    def compare(
        self,
        a: str,
        b: str,
        *,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Compare two groups: their scores, what separates them, and typical and borderline works.

        A group's artists count equally, and are resampled and held out whole. With fewer than four
        artists, each artist's years are instead, and the intervals cover only other works by them.

        Parameters
        ----------
        a, b : str
            A selection, artist, style or collection, of at least five works. A prefix says which,
            as in ``"style:dada"``. A work in both counts for the artist, or else the smaller group.
        artist, style, collection, years, selection, where : optional
            Compare only these works of each group.

        Returns
        -------
        Study
            - `table`: one row per `score`, with the means `a` and `b`, their `difference` (`a`
              minus `b`), their 95% intervals (`a_low`, `a_high`, `b_low`, `b_high`,
              `difference_low` and `difference_high`), and `works_a` and `works_b`, the numbers of
              works that have the score.
            - ``details["layers"]``: one row per `layer`, with its `meaning`; `accuracy`, the share
              of held-out works that it places in their own group (0.5 is chance), from `low` to
              `high`; `separates`, whether that exceeds chance, given the number of layers tested;
              and `a_has`, how the first group differs.
            - ``details["measures"]``: one row per plain `measure` of a layer, such as lightness,
              with the means and intervals of `table`, `effect` (the difference in standard
              deviations) and `a_has`, if the difference is clear.
            - ``details["works"]``: the work columns, `group`, `position` (below 0 if it looks more
              like `a`), and `example` ("typical" or "borderline" if it is drawn).
            - `highlights`: `table`, with only the interval of the difference.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_compare_study(self._session, filters, a=a, b=b)

    def microstyles(
        self,
        *,
        layer: str = COMBINED_LAYER,
        within: str | int | None = None,
        tau1: float = 0.6,
        tau2: float | None = None,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Cluster works into microstyles, draw each cluster's most typical works, and store them.

        The clusters come from a growing hierarchical self-organising map (GHSOM). They become
        `Microstyle` nodes, which replace those of any earlier call.

        Parameters
        ----------
        layer : str
            The layer in which works are compared.
        within : str or int, optional
            Draw the parts of this microstyle, such as ``3`` or ``"3.2"``. By default the first
            level is drawn.
        tau1 : float
            Above 0 and at most 1. A lower value gives larger maps, and so more clusters per level.
        tau2 : float, optional
            From 0 to 1. A lower value subdivides more clusters. By default half of the first level
            is subdivided.
        seed : int
            Seed for training the maps.
        artist, style, collection, years, selection, where : optional
            Cluster only these works.

        Returns
        -------
        Study
            - `table`: one row per work and cluster, with the work columns, `microstyle` (its
              name), `level` (1 is the first), `rank` (1 is the most typical work) and `distance`
              (from the cluster's centre).
            - ``details["clusters"]``: one row per cluster, with `microstyle`, `level`, `parent`,
              `works` (their number), `year_q1` and `year_q3` (the quartiles of their years), and
              the most frequent `style` and `artist` with their `style_share` and `artist_share`.
            - `highlights`: the clusters drawn, without `level` and `parent`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_microstyles_study(
            self._session, filters, layer=layer, within=within, tau1=tau1, tau2=tau2, seed=seed
        )

    def network(
        self,
        *,
        layer: str = COMBINED_LAYER,
        beta: float | Sequence[float] = 0.5,
        raw: bool = False,
        colour: str | None = None,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Draw a layer's network by year, with works coloured by style and sized by score.

        With more than 300 works, each of up to 24 styles gets a row instead, and arcs join
        the styles that echo each other more than their sizes and dates would give.

        Parameters
        ----------
        layer : str
            The layer whose network is drawn.
        beta : float or sequence of float
            One to five values from 0 (influence alone) to 1 (originality alone). Each is drawn.
        raw : bool
            Size and sort works by the papers' raw score, which is not adjusted for date.
        colour : str, optional
            The column to colour or group works by. The default is the first of style, artist and
            collection that varies.
        seed : int
            Seed for sampling the works to draw.
        artist, style, collection, years, selection, where : optional
            Show only these works. Their scores remain those in the whole collection.

        Returns
        -------
        Study
            - `table`: one row per work and `beta`, highest score first, with the work columns,
              `beta`, `score` (adjusted for date) and `score_raw`.
            - ``details["edges"]``: the strongest edges, with `earlier` and `later` (work ids),
              `similarity` and `implication` (above 0 for an echo, below 0 for a departure).
            - ``details["flows"]``, if the works are grouped: one row per pair of groups, `earlier`
              and `later`, with `echoes`, `expected`, `lift`, its 90% interval `lift_low` and
              `lift_high`, the number of echoing `artists`, and whether its arc is `drawn`.
            - `highlights`: the first eight rows of `table` for each `beta`, without `file`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_network_study(
            self._session, filters, layer=layer, beta=beta, raw=raw, colour=colour, seed=seed
        )

    def context(
        self,
        name: str,
        *,
        layer: str = COMBINED_LAYER,
        by: str = "creativity",
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Score one artist's works alone and within the collection.

        The first score measures personal creativity, and the second historical creativity. Both are
        raw scores, scaled to average 1 over the artist's works.

        Parameters
        ----------
        name : str
            The artist's id, or words of the name. The artist needs 10 dated works.
        layer : str
            The layer in which works are compared.
        by : {"creativity", "originality", "influence"}
            The score to compute.
        artist, style, collection, years, selection, where : optional
            Restrict the collection to these works. `artist` names the other artists to include.

        Returns
        -------
        Study
            - `table`: one row per work of the artist, with the work columns, `alone`,
              `in_context`, `ratio` (`in_context` divided by `alone`) and `in_context_raw` (before
              scaling).
            - `highlights`: the eight works whose scores differ most, with `id`, `title`, `year`,
              `alone`, `in_context` and `ratio`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_context_study(self._session, filters, name=name, layer=layer, by=by)

    def evolution(
        self,
        *,
        layer: str = COMBINED_LAYER,
        by: str = "creativity",
        step: int | None = None,
        raw: bool = False,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Follow how scores change as later works arrive.

        The collection is scored up to one year, then up to `step` years later, and so on to its
        last year. Each such slice gives what ``rank(until=year)`` would.

        Parameters
        ----------
        layer : str
            The layer in which works are compared.
        by : {"creativity", "originality", "influence", "precocity"}
            The score to follow. A work that has none in any slice is left out.
        step : int, optional
            Years between slices, of which there can be 2 to 200. The default suits the collection,
            and is the paper's 6 years for a span of 24 to 143 years.
        raw : bool
            Use the papers' raw score, which is not adjusted for date.
        seed : int
            Seed for sampling the works to draw, if there are more than 250.
        artist, style, collection, years, selection, where : optional
            Follow only these works. A slice still holds every work that existed by then.

        Returns
        -------
        Study
            - `table`: one row per work, with the work columns, `first` and `last` (its score in
              the first slice that holds it and in the last), `change` (their difference), and a
              column `until_YEAR` for each slice.
            - `highlights`: up to eight works with the highest last score or the largest change,
              with `id`, `artist`, `title`, `year`, `first`, `last` and `change`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_evolution_study(
            self._session, filters, layer=layer, by=by, step=step, raw=raw, seed=seed
        )

    def multirank(
        self,
        *,
        until: int | None = None,
        raw: bool = False,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Rank layers and works under each setting of MultiRank's parameters.

        `gamma` runs from 0.1 to 3, for `s` = 1 (popular layers) and -1 (elite layers), and for
        `a` = 0 (each layer weighs 1) and 1 (layers keep their own weights). A setting for which the
        ranks do not converge is left out.

        Parameters
        ----------
        until : int, optional
            Leave out works after this year.
        raw : bool
            Rank works by the paper's raw score, which is not adjusted for date.
        artist, style, collection, years, selection, where : optional
            Rebuild the networks from only these works.

        Returns
        -------
        Study
            - `table`: one row per setting and layer, with `s`, `a`, `gamma`, `layer`, `weight` and
              `rank`.
            - ``details["works"]``: one row per setting for each work that reaches the top 50 in
              any setting, with the work columns, `s`, `a`, `gamma`, `multirank` (or
              `multirank_raw`) and `rank`.
            - `highlights`: the rows of `table` for the top three layers at `gamma` = 1.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_multirank_study(self._session, filters, until=until, raw=raw)

    def palette(
        self,
        *,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Draw the colour swatches by the area that they cover, in total and over time.

        The swatches are the fixed 180, or those of ``analyze(palette="fitted")``.

        Parameters
        ----------
        artist, style, collection, years, selection, where : optional
            Count only the regions of these works.

        Returns
        -------
        Study
            - `table`: one row per swatch, with `swatch` (its number), `colour` (hexadecimal),
              `group` (such as "red"), `lightness`, `a` and `b` (CIELAB), `regions` (their number)
              and `share` (of the painted area).
            - ``details["periods"]``: one row per period and swatch, with `period` (its first
              year), `works` (their number in the period), `swatch` and `share`.
            - `highlights`: the eight rows of `table` with the largest `share`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_palette_study(self._session, filters)

    def shapes(
        self,
        *,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Draw the tree of shape classes, shaded by the area that each class covers.

        Parameters
        ----------
        artist, style, collection, years, selection, where : optional
            Count only the regions of these works.

        Returns
        -------
        Study
            - `table`: one row per class, with `shape_class` (its number), `regions` (their
              number), `share` (of the painted area) and `outline` (its mean outline, as a flat
              list of x and y coordinates).
            - ``details["tree"]``: one row per node of the tree, with `node`, `parent` and `length`
              (of the branch to the parent). The classes are the first nodes.
            - `highlights`: the eight classes with the largest `share`, without `outline`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_shapes_study(self._session, filters)

    def trends(
        self,
        *,
        layer: str = COMPRESSION_LAYER,
        components: int = 2,
        by: str | None = None,
        unit: Literal["years", "days"] | None = None,
        heat: str | None = None,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Follow a layer's principal components over time.

        Each line is the median in a rolling window, which widens where works are few. Components
        are named PC1, PC2 and so on, and are measured in standard deviations.

        Parameters
        ----------
        layer : str
            The layer whose principal components are computed.
        components : int
            The number of components, from 1 to 6.
        by : str, optional
            A column whose six largest groups each get a line, all in the same space. By default
            each collection gets one.
        unit : {"years", "days"}, optional
            The unit of time. The default is days if most works have an exact day and they span
            under five years.
        heat : str, optional
            Also map the mean of this numeric or yes-or-no column over time and each component. For
            any other column, name the value whose share to map, as in ``"genre=portrait"``.
        seed : int
            Seed for sampling the works to draw, if there are more than 4,000.
        artist, style, collection, years, selection, where : optional
            Compute the components from only these works.

        Returns
        -------
        Study
            - `table`: one row per point of each line, with `group`, `component`, `time`, `reach`
              (the window's extent to each side), `works` (their number in the window), and the
              quartiles `lower`, `median` and `upper`.
            - ``details["loadings"]``: one row per `feature`, with a column for each component.
            - ``details["works"]``: one row per work, with the work columns, `time`, `group` and a
              column for each component.
            - ``details["heat"]``, with `heat` only: one row per cell, with `component`,
              `time_from`, `time_to` (exclusive), `low` and `high` (its range on the component),
              `works` (their number) and `mean`.
            - `highlights`: one row per `component`, with `share` (of the variance),
              `strongest_feature` and `rho_with_time` (Spearman's rho).
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_trends_study(
            self._session,
            filters,
            layer=layer,
            components=components,
            by=by,
            unit=unit,
            heat=heat,
            seed=seed,
        )

    def careers(
        self,
        *,
        min_works: int = DEFAULT_MIN_CAREER_WORKS,
        min_years: int = DEFAULT_MIN_CAREER_YEARS,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Draw how far ahead of their time each artist's works look, and group the curves by shape.

        The tables have every artist with enough works, and the figure the 24 with the most.
        `resemblance` is in years: above 0, works look like later art than is usual for their date.

        Parameters
        ----------
        min_works : int
            The number of works that an artist needs, at least 8.
        min_years : int
            The number of distinct years that those works need, at least 4.
        artist, style, collection, years, selection, where : optional
            Count only these works towards a career. Their resemblance remains that in the whole
            collection.

        Returns
        -------
        Study
            - `table`: one row per artist, with `artist_id`, `artist`, `shape` (such as "rising" or
              "ahead of the times"), `works` (their number), `year_from`, `year_to` and the mean
              `resemblance`.
            - ``details["curves"]``: one row per point of each curve, with `artist_id`, `artist`,
              `shape`, `time`, `resemblance`, and `low` and `high` (two standard errors).
            - `highlights`: the rows of `table` that are drawn, indexed by `artist_id`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_careers_study(self._session, filters, min_works=min_works, min_years=min_years)

    def map(
        self,
        *,
        layer: str = COMBINED_LAYER,
        colour: str | None = None,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Map works in two dimensions with UMAP: as thumbnails, by style and by year.

        Works that lie close together are alike. Longer distances, and the axes, mean little.

        Parameters
        ----------
        layer : str
            The layer in which works are compared.
        colour : str, optional
            The column to colour works by. The default is the first of style, artist and collection
            that varies.
        seed : int
            Seed for the layout, and for sampling the works to draw if there are more than 20,000.
        artist, style, collection, years, selection, where : optional
            Map only these works.

        Returns
        -------
        Study
            - `table`: one row per work, with the work columns, `x`, `y` and the column that
              colours the map.
            - `highlights`: empty.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_map_study(self._session, filters, layer=layer, colour=colour, seed=seed)

    def predict(
        self,
        column: str,
        *,
        layer: str = COMPRESSION_LAYER,
        kind: Literal["category", "number"] | None = None,
        log: bool = False,
        seen_artists: bool = False,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Test how well a layer predicts a column of the catalogue.

        A category is predicted by linear discriminant analysis, and a number by ridge regression.
        Each work is predicted once, in five-fold cross-validation, by a model that saw no work by
        its artist.

        Parameters
        ----------
        column : str
            Any property of the works, such as "style", "artist" or "year", or else "decade" or
            "century".
        layer : str
            The layer whose vectors are the features.
        kind : {"category", "number"}, optional
            How to treat `column`. By default a numeric column with more than two values is a
            number.
        log : bool
            Predict a number's base-10 logarithm, as suits a price. Values of 0 or less are left
            out.
        seen_artists : bool
            Let an artist's works lie in both training and test folds, as the paper does. This
            inflates the scores, since the model can then recognise the painter.
        seed : int
            Seed for the folds and for shuffling features.
        artist, style, collection, years, selection, where : optional
            Train and test on only these works.

        Returns
        -------
        Study
            - `table`: one row per work, with the work columns, `actual`, `predicted` and `fold`
              (1 to 5).
            - ``details["scores"]`` and `highlights`: one row, with `works` (their number). A
              category adds `balanced_accuracy`, `chance`, `kappa`, `accuracy` and
              `commonest_share` (of the largest class). A number adds `r2`, `median_error` and
              `chance_median_error` (of always guessing the median).
            - ``details["features"]``: one row per `feature`, with `loss` (the score lost when it
              is shuffled) and `explained_alone` (the share of its variance that goes with
              `column`). In an aggregate layer, each member layer is one feature.
            - ``details["confusion"]``, for a category only: one row per `actual` class, with a
              column of counts for each predicted class.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_predict_study(
            self._session,
            filters,
            column=column,
            layer=layer,
            kind=kind,
            log=log,
            seen_artists=seen_artists,
            seed=seed,
        )

    def timemachine(
        self,
        works: str | Sequence[str] = (),
        *,
        to: int,
        layer: str = COMBINED_LAYER,
        batch: int | None = None,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Move works to another year and score the collection again. Nothing is stored.

        Parameters
        ----------
        works : str or sequence of str
            The works to move, each as an id, a file, or words of the artist, title and year. If
            none is named, the filters choose them.
        to : int
            The year to move them to.
        layer : str
            The layer in which works are compared.
        batch : int, optional
            The number of works moved at a time, so that they do not become one another's
            contemporaries. The default is ten, as in Elgammal and Saleh (2015), or a hundredth of a
            smaller collection. 0 moves all at once. If more than 30 batches would be needed, a
            sample of the works is moved.
        seed : int
            Seed for sampling the works and assigning them to batches.
        artist, style, collection, years, selection, where : optional
            Move only these works.

        Returns
        -------
        Study
            - `table`: one row per moved work, with the work columns, `moved_to`, and
              `SCORE_before` and `SCORE_after` for each of `creativity`, `originality`,
              `influence` and `precocity`, and their `_raw` forms. Precocity is missing at a date
              with too little past or future.
            - `highlights`: one row per `score`, with `median_before`, `median_after`, and the
              shares of works whose score rose (`share_gained`) and fell (`share_lost`).
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_timemachine_study(
            self._session, filters, works=works, to=to, layer=layer, batch=batch, seed=seed
        )

    def stability(
        self,
        *,
        by: str = "creativity",
        draws: int = 50,
        seed: int = 0,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Study:
        """Give each work's and each artist's rank an interval, by resampling the collection.

        Each draw scores four fifths of the works, and gives each work one year from its date range.
        An interval holds the middle 90% of the draws' ranks. Until the next analysis, `rank` shows
        intervals from these draws, for the rows and the score that it lists.

        Parameters
        ----------
        by : str
            Any score that `rank` takes. Creativity, originality and influence are resampled
            together. Every other score needs a call of its own.
        draws : int
            The number of draws, from 10 to 1,000.
        seed : int
            Seed for the draws.
        artist, style, collection, years, selection, where : optional
            List only these works and their artists. Ranks remain those in the whole collection.

        Returns
        -------
        Study
            - `table`: one row per work in order of rank, with the work columns, the score named by
              `by`, `rank`, `rank_low` and `rank_high`.
            - ``details["artists"]``: one row per artist, with `id`, `artist`, the score, `rank`,
              `rank_low` and `rank_high`.
            - `highlights`: the first ten rows of `table`, without `file` and `style`.
        """
        filters = FilterOptions(artist, style, collection, years, selection, where)
        return run_stability_study(self._session, filters, by=by, draws=draws, seed=seed)
