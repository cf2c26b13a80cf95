"""The methods of `Workspace` that find works by words or by pictures."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions

if TYPE_CHECKING:
    import pandas as pd

    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter, WhereFilter, YearFilter


@track_calls("workspace")
class SearchMethods(MethodGroup):
    """A base class of `Workspace`."""

    def search(
        self,
        text: str | None = None,
        *,
        within: Literal["picture", "catalogue", "both"] = "picture",
        image: PathLike | None = None,
        work: str | None = None,
        box: str | Sequence[float] | None = None,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        top: int | None = 20,
        out: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Find works by words or by a detail. Give one of `text`, `image` and `work`.

        Parameters
        ----------
        text
            What the pictures show, such as "boats in a harbour".
        within
            Where to look for `text`. "catalogue" needs no model and no analysis, and lists the
            works that have every word, oldest first.
        image
            Find the works that contain the picture or detail in this file.
        work
            Find the works that contain this stored work, which is itself among them.
        box
            Search for only this part of `image` or `work`: X, Y, W and H in pixels of its file, or
            as fractions of the picture if none exceeds 1.
        artist, style, collection, years, selection, where
            List only these works.
        top
            The number of rows, or None for all.
        out
            Draw a contact sheet in this .png, .svg or .pdf file.
        overwrite
            Replace `out` even if it is not an unchanged output of this method.

        Returns
        -------
        DataFrame
            One row per work, best first: `id`, `file`, `artist`, `title`, `year`, `match`, `score`
            (standard deviations above a typical work), `style`, `flags` and `duplicate_of`. For
            words, `match` is "picture", "catalogue" or "both". For a detail, it is "repetition" or
            "resemblance", and there are also `agreement` (of the aligned pixels, from 0 to 1, for
            the best candidates) and the matching box: `x`, `y`, `width` and `height` as fractions
            of the picture, and `box` as X,Y,W,H in pixels of the work's file.
        """
        from vasari.commands.search import search_collection

        return search_collection(
            self._session,
            text,
            within=within,
            image=image,
            work=work,
            box=box,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            top=top,
            out=out,
            overwrite=overwrite,
        )

    def similar(
        self,
        work: PathLike,
        *,
        layer: str = "combined",
        year: int | None = None,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        top: int | None = 10,
    ) -> pd.DataFrame:
        """Find the works, of any date, that are nearest to a work or an image. Nothing is stored.

        Parameters
        ----------
        work
            A stored work, dated or not, or the path of any image file.
        layer
            The layer in which similarity is measured.
        year
            Also score an outside image or an undated work, as if it were made in this year.
        artist, style, collection, years, selection, where
            List only these works.
        top
            The number of rows, or None for all.

        Returns
        -------
        DataFrame
            One row per work, nearest first: `id`, `file`, `artist`, `title`, `year`, `similarity`
            (from 0 to 1), `style`, `flags` and `duplicate_of`. For an outside image,
            `same_painting` marks the work that it reproduces, which comes first. With `year`, the
            image's scores are in columns that start with ``image_``.
        """
        from vasari.commands.similar import find_similar_works

        filters = FilterOptions(artist, style, collection, years, selection, where)
        return find_similar_works(
            self._session, work, layer=layer, year=year, filters=filters, top=top
        )

    def identify(
        self,
        files: PathLike | Iterable[PathLike] = (),
        *,
        undated: bool = False,
        anonymous: bool = False,
        year: int | None = None,
        candidates: int = 1,
        out: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Say whether pictures are held, and which artist, year and style each resembles.

        The estimates are calibrated on this collection, and are no authentication. A painting
        that is held is left out of its own estimate. This needs a model, and stores nothing.

        Parameters
        ----------
        files
            Image files, directories of them, or stored works.
        undated, anonymous
            Add every stored work without a close date, or without a named artist.
        year
            Also score each picture, as if it were made in this year.
        candidates
            The number of artists to list for each picture, up to 20.
        out
            Draw the first 12 pictures beside their evidence, in a .png, .svg or .pdf file.
        overwrite
            Replace any file at `out`, not only an unchanged figure of this command.

        Returns
        -------
        DataFrame
            One row per picture and candidate, numbered by `rank`: `file`; `same_as`, `same_as_id`
            and `same_as_work`, the file, id and name of the stored work that shows this painting;
            `artist`, `artist_id` and `artist_probability`; `none_probability`, that of none of the
            20 likeliest artists; `year`, with its 80% interval `year_from` and `year_to`; `style`;
            `artist_work_ids` and `other_work_ids`, the nearest works by that artist and others; and
            the reproduction's `flags`. With `year`, also `creativity` and `precocity`. A picture
            that cannot be used has one row, with the reason in `error`.
        """
        from vasari.commands.identify import identify_pictures

        return identify_pictures(
            self._session,
            files,
            undated=undated,
            anonymous=anonymous,
            year=year,
            candidates=candidates,
            out=out,
            overwrite=overwrite,
        )

    def duplicates(
        self,
        *,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> pd.DataFrame:
        """List pairs of works that reproduce one painting. This needs no dates and no analysis.

        Parameters
        ----------
        artist, style, collection, years, selection, where
            List only the pairs that include one of these works.

        Returns
        -------
        DataFrame
            One row per pair, most certain first: `file_a`, `file_b`, `id_a`, `id_b`, `artist_a`,
            `artist_b`, `title_a`, `title_b`, `year_a`, `year_b` and `score`. A pair that you
            have confirmed has its `decision`, and a `score` only if it was also detected.
        """
        from vasari.commands.duplicates import list_duplicates

        filters = FilterOptions(artist, style, collection, years, selection, where)
        return list_duplicates(self._session, filters)
