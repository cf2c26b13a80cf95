"""The methods of `Workspace` that report, cite and export the results."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions

if TYPE_CHECKING:
    from py2neo import Graph
    from torch_geometric.data import HeteroData

    from vasari.commands.cite import Citation
    from vasari.commands.export import ExportResult
    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter, WhereFilter, YearFilter


@track_calls("workspace")
class PublishingMethods(MethodGroup):
    """A base class of `Workspace`."""

    def report(
        self,
        out: PathLike = "vasari-report.html",
        *,
        title: str | None = None,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        include_excluded: bool = False,
        overwrite: bool = False,
    ) -> Path:
        """Write the rankings, trends, layer weights, strongest links and method as one HTML file.

        The file embeds its images, runs no script, fetches nothing and names no directory.

        Parameters
        ----------
        out
            The file to write.
        title
            The title of the report.
        artist, style, collection, years, selection, where
            Show only these works, and the links among them. Their scores stay those in the whole
            collection.
        include_excluded
            Count the works that the catalogue excludes, and the artists who have only such works.
        overwrite
            Replace any existing file, not only an unchanged earlier report.

        Returns
        -------
        Path
            The file that was written.
        """
        from vasari.commands.report.writer import write_report

        return write_report(
            self._session,
            out,
            title=title,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            include_excluded=include_excluded,
            overwrite=overwrite,
        )

    def cite(
        self,
        *,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> Citation:
        """Describe the current analysis in a methods paragraph, with its references.

        It states the works that were scored and left out, the model and its revision, the
        settings, the versions, and the number of your decisions.

        Parameters
        ----------
        artist, style, collection, years, selection, where
            Also state that the results concern these works.

        Returns
        -------
        Citation
            The `paragraph`, its `references`, their `bibtex`, and the `analysis_id`.
        """
        from vasari.commands.cite import build_citation

        filters = FilterOptions(artist, style, collection, years, selection, where)
        return build_citation(self._session, filters)

    def export(
        self,
        path: PathLike,
        format: str | None = None,  # noqa: A002
        *,
        table: NameFilter = None,
        layer: NameFilter = None,
        base: str = "urn:vasari:",
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        include_excluded: bool = False,
        overwrite: bool = False,
    ) -> ExportResult:
        """Write the collection and its analysis for other programs.

        An analysis that is not current is left out, and the rest is written.

        Parameters
        ----------
        path
            A file, whose extension gives the format; or a directory, for multiplex, parquet and
            csv.
        format
            linked-art, turtle, graphml, multiplex, parquet, csv, pyg or bundle. A bundle is a .zip
            file without images, from which `run` reproduces the scores.
        table
            The tables to write. By default a directory gets all, and a file gets the one that it
            is named after, or else the works.
        layer
            The layers whose edges and scores to write. By default GraphML has "combined", the
            multiplex has all but the aggregates, and tables have all.
        base
            The prefix of the IRIs of works and artists in Linked Art and Turtle.
        artist, style, collection, years, selection, where
            Include only these works, their artists, and the edges among them.
        include_excluded
            Include the works that the catalogue excludes, and the artists who have only such works.
        overwrite
            Replace any existing file, not only an unchanged earlier export.

        Returns
        -------
        ExportResult
            The `files` that were written, and `counts` of the works, edges or rows in them.
        """
        from vasari.commands.export import export_workspace

        return export_workspace(
            self._session,
            path,
            format,
            table=table,
            layer=layer,
            base=base,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            include_excluded=include_excluded,
            overwrite=overwrite,
        )

    def py2neo(self) -> Graph:
        """Connect py2neo to the workspace's database. This needs the `py2neo` extra.

        Keep the workspace open while you use the connection, or the local server may stop.

        Returns
        -------
        py2neo.Graph
            A graph for the models `Artwork`, `Artist`, `Region` and `Layer` in
            `vasari.graph.py2neo`.
        """
        from vasari.commands.py2neo import connect_py2neo

        return connect_py2neo(self._session)

    def pyg(
        self,
        *,
        layers: Sequence[str] | None = None,
        regions: bool = True,
        artist: NameFilter = None,
        style: NameFilter = None,
        collection: NameFilter = None,
        years: YearFilter = None,
        selection: NameFilter = None,
        where: WhereFilter = None,
        include_excluded: bool = False,
    ) -> HeteroData:
        """Read the multiplex for PyTorch Geometric. This needs the `learn` extra and Python 3.14.

        Parameters
        ----------
        layers
            The layers that become edge types. By default all.
        regions
            Include the regions and their contrasts, which are slow to read.
        artist, style, collection, years, selection, where
            Include only these works, their artists, and the edges among them.
        include_excluded
            Include the works that the catalogue excludes, and the artists who have only such works.

        Returns
        -------
        torch_geometric.data.HeteroData
            Artworks, artists and regions, with one edge type per layer.
        """
        from vasari.commands.pyg import build_hetero_data

        return build_hetero_data(
            self._session,
            layers=layers,
            regions=regions,
            filters=FilterOptions(artist, style, collection, years, selection, where),
            include_excluded=include_excluded,
        )
