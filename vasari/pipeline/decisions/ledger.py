"""The decisions of a workspace in memory, with the changes that are not stored yet."""

import getpass
import os
import secrets
from collections.abc import Hashable, Iterable
from dataclasses import replace
from datetime import UTC, datetime

from vasari.graph.decisions import build_decision_statements
from vasari.graph.statements import Statement
from vasari.records.catalogue import Artist
from vasari.records.decisions import Decision, format_value


def get_default_author() -> str:
    """Return VASARI_AUTHOR, or else the login name."""
    try:
        return os.environ.get("VASARI_AUTHOR") or getpass.getuser()
    except OSError:  # A container's user may have no name.
        return "unknown"


def format_time(time: datetime) -> str:
    """Format `time` as `Decision.time`. A time without a zone is taken to be in UTC."""
    utc_time = time.astimezone(UTC) if time.tzinfo else time
    return f"{utc_time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


class DecisionLedger:
    """Collects changes to `decisions`, so that one transaction stores all of them or none.

    Attributes
    ----------
    new_artists : dict of str to Artist
        The artists whom a new attribution names, and who have no node yet, by id.
    changes : list of (str, Decision)
        Each change, in order: "added", "amended" or "undone", with its decision.
    """

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._decisions = {decision.id: decision for decision in decisions}
        self._ids_by_key: dict[Hashable, list[str]] = {}
        for decision in self._decisions.values():
            self._ids_by_key.setdefault(decision.key, []).append(decision.id)
        self._last_number = max(
            (decision.number for decision in self._decisions.values()), default=0
        )
        self._amended_ids: set[str] = set()
        self._undone_ids: set[str] = set()
        self.new_artists: dict[str, Artist] = {}
        self.changes: list[tuple[str, Decision]] = []

    def list_all(self) -> list[Decision]:
        """List every decision, oldest first."""
        return sorted(self._decisions.values(), key=lambda decision: decision.number)

    def list_latest(self) -> list[Decision]:
        """List the decisions that are not superseded."""
        return [self._decisions[ids[-1]] for ids in self._ids_by_key.values() if ids]

    def list_history(self, key: Hashable) -> list[Decision]:
        """List the decisions with `key`, oldest first."""
        return [self._decisions[decision_id] for decision_id in self._ids_by_key.get(key, ())]

    def get_decision(self, decision_id: str) -> Decision | None:
        """Return the decision with `decision_id`, if there is one."""
        return self._decisions.get(decision_id)

    def find_equivalent(self, decision: Decision) -> Decision | None:
        """Return the latest decision with the key of `decision`, if it has the same value."""
        history = self.list_history(decision.key)
        return history[-1] if history and has_same_value(history[-1], decision) else None

    def add_decision(self, decision: Decision) -> Decision:
        """Add `decision` as the latest, and return it with its id and number.

        A decision without an id is new, and gets the present time and the default author.
        """
        if not decision.id:
            decision = replace(
                decision,
                id=self._generate_id(),
                author=decision.author or get_default_author(),
                time=decision.time or format_time(datetime.now(UTC)),
            )
        self._last_number += 1
        decision = replace(decision, number=self._last_number, is_stored=False)
        self._decisions[decision.id] = decision
        self._ids_by_key.setdefault(decision.key, []).append(decision.id)
        self.changes.append(("added", decision))
        return decision

    def revise_decision(self, previous: Decision, revised: Decision) -> Decision:
        """Add `revised` under the id of `previous`, which stays in the history under a new id.

        The row of an edited table therefore goes on referring to its latest value.
        """
        archived = replace(previous, id=self._generate_id(), is_stored=False)
        self._decisions[archived.id] = archived
        ids = self._ids_by_key[previous.key]
        ids[ids.index(previous.id)] = archived.id
        return self.add_decision(
            replace(
                revised,
                id=previous.id,
                author=revised.author or get_default_author(),
                time=format_time(datetime.now(UTC)),
            )
        )

    def amend_decision(self, amended: Decision) -> None:
        """Replace the reason, source and author of the decision with the id of `amended`."""
        if amended != self._decisions[amended.id]:
            self._decisions[amended.id] = amended
            self._amended_ids.add(amended.id)
            self.changes.append(("amended", amended))

    def undo_decision(self, decision: Decision) -> None:
        """Delete `decision`. The one that it superseded then holds again."""
        del self._decisions[decision.id]
        self._ids_by_key[decision.key].remove(decision.id)
        self._undone_ids.add(decision.id)
        self.changes.append(("undone", decision))

    def build_statements(self) -> list[Statement]:
        """Build the statements that store the changes. The list is empty if there are none."""
        added = [decision for decision in self._decisions.values() if not decision.is_stored]
        amended = [
            decision
            for decision in self._decisions.values()
            if decision.is_stored and decision.id in self._amended_ids
        ]
        if not (added or amended or self._undone_ids):
            return []
        subject_ids = {subject.id for decision in added for subject in decision.subjects.values()}
        return build_decision_statements(
            added=added,
            amended=amended,
            undone_ids=self._undone_ids - self._decisions.keys(),
            new_artists=[
                artist for artist in self.new_artists.values() if artist.id in subject_ids
            ],
        )

    def _generate_id(self) -> str:
        while (decision_id := f"d{secrets.token_hex(5)}") in self._decisions:
            pass
        return decision_id


def has_same_value(first: Decision, second: Decision) -> bool:
    """Return whether two decisions give the same answer. Namesakes are different answers."""
    subject_ids = [
        {subject.id for subject in decision.subjects.values()} for decision in (first, second)
    ]
    return format_value(first) == format_value(second) and subject_ids[0] == subject_ids[1]
