"""The `workspace.decide` API: the user's decisions on links, duplicates, dates and artists."""

import pandas as pd

from vasari.api.method_group import MethodGroup
from vasari.commands.decide import record_decision


class Decisions(MethodGroup):
    """Your decisions, as `workspace.decide`. `Workspace.decisions` lists and undoes them.

    A decision is stored with its author, time and reason, apart from computed and documented facts,
    and no ingest or analysis overrides it. Deciding a question again supersedes the earlier answer.
    """

    def link(
        self,
        a: str,
        b: str,
        answer: bool | str,
        *,
        reason: str,
        source: str | None = None,
        author: str | None = None,
    ) -> pd.DataFrame:
        """Confirm or reject that `a` influenced `b`, with immediate effect.

        A rejected link leaves the computed links and every path. Between artists, so do the links
        from the works of `a` to those of `b`. A confirmed link is listed and followed as yours.
        No score changes.

        Parameters
        ----------
        a, b : str
            Two artists or two works, the source first.
        answer : bool or {"yes", "no"}
            Whether there was an influence.
        reason : str
            Why. It is stored with the decision, and shown wherever the decision is.
        source : str, optional
            The literature or archive that supports it.
        author : str, optional
            Who decides. By default VASARI_AUTHOR, or else your login name.

        Returns
        -------
        DataFrame
            The decision's row of `Workspace.decisions`.

        Raises
        ------
        VasariError
            If one is an artist and the other a work, or the dates show that they are swapped.
        """
        return record_decision(
            self._session, "link", [a, b], answer, reason=reason, source=source, author=author
        )

    def duplicate(
        self,
        a: str,
        b: str,
        answer: bool | str,
        *,
        reason: str,
        source: str | None = None,
        author: str | None = None,
    ) -> pd.DataFrame:
        """Decide whether two works reproduce one painting. The next analysis follows it.

        Parameters
        ----------
        a, b : str
            The two works.
        answer : bool or {"yes", "no"}
            Whether they are one painting, which is then scored once.
        reason : str
            Why. It is stored with the decision, and shown wherever the decision is.
        source : str, optional
            The literature or archive that supports it.
        author : str, optional
            Who decides. By default VASARI_AUTHOR, or else your login name.

        Returns
        -------
        DataFrame
            The decision's row of `Workspace.decisions`.

        Raises
        ------
        VasariError
            If the answer contradicts your other decisions on duplicates.
        """
        return record_decision(
            self._session, "duplicate", [a, b], answer, reason=reason, source=source, author=author
        )

    def date(
        self,
        work: str,
        text: str | int,
        *,
        reason: str,
        source: str | None = None,
        author: str | None = None,
    ) -> pd.DataFrame:
        """Give a work a date that overrules the catalogue's. The next analysis follows it.

        Parameters
        ----------
        work : str
            Its id, its file, or words of its name.
        text : str or int
            A date as a catalogue writes it, such as "c. 1912" or "1910-14", or "undated".
        reason : str
            Why. It is stored with the decision, and shown wherever the decision is.
        source : str, optional
            The literature or archive that supports it.
        author : str, optional
            Who decides. By default VASARI_AUTHOR, or else your login name.

        Returns
        -------
        DataFrame
            The decision's row of `Workspace.decisions`.

        Raises
        ------
        VasariError
            If `text` cannot be read as a date.
        """
        return record_decision(
            self._session, "date", [work], str(text), reason=reason, source=source, author=author
        )

    def artist(
        self,
        work: str,
        name: str,
        *,
        reason: str,
        source: str | None = None,
        author: str | None = None,
    ) -> pd.DataFrame:
        """Attribute a work, overruling the catalogue. The next analysis follows it.

        Parameters
        ----------
        work : str
            Its id, its file, or words of its name.
        name : str
            The makers as a catalogue writes them, such as "workshop of Rubens" or "anonymous". An
            id or whole words of a name mean that artist, and any other name adds one. Life dates
            in brackets tell namesakes apart.
        reason : str
            Why. It is stored with the decision, and shown wherever the decision is.
        source : str, optional
            The literature or archive that supports it.
        author : str, optional
            Who decides. By default VASARI_AUTHOR, or else your login name.

        Returns
        -------
        DataFrame
            The decision's row of `Workspace.decisions`.

        Raises
        ------
        VasariError
            If `name` could be any of several artists.
        """
        return record_decision(
            self._session, "artist", [work], name, reason=reason, source=source, author=author
        )
