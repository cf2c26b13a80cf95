"""The methods of `Workspace` that link the collection to museums' and authorities' records."""

# String annotations keep `inspect.signature` working without the type-checking imports.
from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vasari.api.method_group import MethodGroup
from vasari.session.call_tracking import track_calls
from vasari.session.filters import FilterOptions

if TYPE_CHECKING:
    import pandas as pd

    from vasari.pipeline.linking.report import LinkReport
    from vasari.records.museums import Record
    from vasari.records.path_types import PathLike
    from vasari.session.filters import NameFilter, WhereFilter


@track_calls("workspace")
class LinkingMethods(MethodGroup):
    """A base class of `Workspace`."""

    def link(
        self,
        *sources: PathLike,
        source_format: str | None = None,
        institution: str | None = None,
        encoding: str | None = None,
    ) -> LinkReport:
        """Link works and artists to the records in museum or authority files.

        Decisions in the workspace's own review table are applied as well.

        Parameters
        ----------
        sources
            Files or directories of records. Review tables among them are applied.
        source_format
            The layout of the tables: "met", "moma", "tate", "nga", "aic", "cleveland" or "wikiart",
            which also says that they are that museum's; or "works" or "artists" for any other. By
            default it is detected.
        institution
            The holder of the works in the tables whose row names none.
        encoding
            The encoding of the text files, such as "windows-1250". By default it is detected.

        Returns
        -------
        LinkReport
            Everything that is linked now, and what could not be read.

        Raises
        ------
        CatalogueError
            If none of `sources` can be read. Nothing is changed then.
        """
        from vasari.commands.link import link_files

        return link_files(
            self._session,
            *sources,
            source_format=source_format,
            institution=institution,
            encoding=encoding,
        )

    def unlink(self, source: str) -> LinkReport:
        """Remove a source's records, and the facts that they added.

        Your decisions on them are suspended, and hold again if the source is linked again.

        Parameters
        ----------
        source
            The name of the source, as `link_sources` lists it, or the path of a linked table.

        Returns
        -------
        LinkReport
            Everything that is still linked.
        """
        from vasari.commands.unlink import unlink_source

        return unlink_source(self._session, source)

    def holdings(
        self,
        *artists: str,
        path: tuple[str, str] | None = None,
        k: int = 1,
        documented: bool = False,
        subject: str | None = None,
        associated: bool = False,
        counts: bool = False,
        selection: NameFilter = None,
        where: WhereFilter = None,
    ) -> pd.DataFrame:
        """List the works that the linked museums hold by some artists, by institution.

        Parameters
        ----------
        artists
            Ids, or words of names. With neither `artists` nor `path`, every artist.
        path
            Two artists or works. The artists on the strongest path between them are added.
        k
            The number of paths to follow.
        documented
            Follow the documented links instead of the computed ones.
        subject
            Keep the works that have this subject term, in any letter case.
        associated
            Also list the works "after" an artist, by a follower, a workshop and the like.
        counts
            Count the works instead of listing them.
        selection, where
            Keep only the artists of these works in your collection.

        Returns
        -------
        DataFrame
            One row per record and artist: `institution`, `artist`, `title`, `date`, `year_from`,
            `year_to`, `medium`, `size`, `qualifier`, `role`, `autograph` (whether it is the
            artist's own work), `subjects`, `url`, `source`, `uri`, `artist_id`, and `work_id` if
            the work is in your collection. With `counts`, one row per institution, artist and
            source, with the numbers of own `works` and of `associated` ones.
        """
        from vasari.commands.holdings import list_holdings

        return list_holdings(
            self._session,
            *artists,
            path=path,
            k=k,
            documented=documented,
            subject=subject,
            associated=associated,
            counts=counts,
            filters=FilterOptions(selection=selection, where=where),
        )

    def link_records(self, records: Iterable[Record]) -> LinkReport:
        """Link works and artists to records that come from your own code, such as a web client.

        Parameters
        ----------
        records
            Instances of `vasari.records.museums.Record`.

        Returns
        -------
        LinkReport
            Everything that is linked now.
        """
        from vasari.commands.link import link_records

        return link_records(self._session, records)

    def link_nodes(self, label: str, key: str, *, by: str | None = None) -> pd.DataFrame:
        """Add SAME_AS relationships to nodes of another graph in the same database.

        Parameters
        ----------
        label
            The label of the other graph's nodes.
        key
            Their property to compare.
        by
            The property of works or artists to compare it with. By default the one named like
            `key`, or else accession numbers, authority ids, file names and artist names.

        Returns
        -------
        DataFrame
            This source's row of `link_sources`: `source`, `works`, `artists`, `documented`,
            `doubts`, `conflicts` and `holdings`.
        """
        from vasari.commands.link_nodes import link_nodes

        return link_nodes(self._session, label, key, by=by)

    def link_online(self, *, root: str | None = None) -> LinkReport:
        """Look the artists up in Wikidata, and link them by the same rules as `link`.

        This sends their names and ids to Wikidata. Artists who are already linked to it are not
        requested again, so a rerun resumes.

        Parameters
        ----------
        root
            The URL of a mirror of Wikidata's API.

        Returns
        -------
        LinkReport
            Everything that is linked now, and which lookups failed.
        """
        from vasari.commands.link_online import link_artists_online

        return link_artists_online(self._session, root=root)

    def link_sources(self) -> pd.DataFrame:
        """List the linked sources.

        Returns
        -------
        DataFrame
            One row per `source`, with its numbers of linked `works` and `artists`, `documented`
            relations, `doubts`, `conflicts`, and `holdings` (its works credited to your artists).
        """
        from vasari.commands.link_show import list_linked_sources

        return list_linked_sources(self._session)

    def links(self, *, selection: NameFilter = None, where: WhereFilter = None) -> pd.DataFrame:
        """List every link from a work or an artist to a record.

        Parameters
        ----------
        selection, where
            List only the rows of these works and of their artists.

        Returns
        -------
        DataFrame
            One row per link: `decision` (write "no" there and pass the table to `link` to undo
            it); our `id`, `file`, `artist`, `title` and `year`; `method` and `confidence`; and the
            record's `source`, `their_name`, `their_maker`, `their_date`, `their_medium`,
            `their_size`, `their_ids`, public `url` and `uri`.
        """
        from vasari.commands.link_show import list_links

        return list_links(self._session, FilterOptions(selection=selection, where=where))

    def link_doubts(
        self, *, selection: NameFilter = None, where: WhereFilter = None
    ) -> pd.DataFrame:
        """Return the review table of ambiguous matches, undecided ones first.

        Parameters
        ----------
        selection, where
            List only the rows of these works and of their artists.

        Returns
        -------
        DataFrame
            One row per match: `decision`; our `id`, `file`, `artist`, `title`, `year`, `date`,
            `medium`, `size` and the path of a `thumbnail`; the `reason` for the doubt; and the
            record's `source`, `their_name`, `their_maker`, `their_date`, `their_medium`,
            `their_size`, `their_ids`, public `url` and `uri`.
        """
        from vasari.commands.link_show import list_ambiguous_matches

        return list_ambiguous_matches(
            self._session, FilterOptions(selection=selection, where=where)
        )

    def link_conflicts(
        self, *, selection: NameFilter = None, where: WhereFilter = None
    ) -> pd.DataFrame:
        """List the values in linked records that differ from the stored ones.

        Parameters
        ----------
        selection, where
            List only the rows of these works and of their artists.

        Returns
        -------
        DataFrame
            One row per conflict: our `id`, `file`, `artist`, `title` and `year`; the `fact`; the
            stored value and its source, `kept` and `kept_from`; and the differing value and its
            source, `other` and `other_from`.
        """
        from vasari.commands.link_show import list_link_conflicts

        return list_link_conflicts(self._session, FilterOptions(selection=selection, where=where))
