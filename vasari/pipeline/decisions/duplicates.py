"""The effect of the user's decisions on detected duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from vasari.records.decisions import Decision, format_justification


class _ConstrainedGroups:
    """Disjoint sets of ids, of which none holds two works that `decisions` say differ."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._groups: dict[str, set[str]] = {}
        self._separated: defaultdict[str, set[str]] = defaultdict(set)
        for decision in decisions:
            if not decision.is_yes:
                first_id, second_id = _get_ids(decision)
                self._separated[first_id].add(second_id)
                self._separated[second_id].add(first_id)

    def merge_groups(self, first_id: str, second_id: str) -> bool:
        """Merge the groups of two ids unless that is forbidden. Return whether they are in one."""
        smaller, larger = sorted(
            (self._groups.setdefault(key, {key}) for key in (first_id, second_id)), key=len
        )
        if smaller is not larger:
            if any(not larger.isdisjoint(self._separated.get(key, ())) for key in smaller):
                return False
            larger |= smaller
            self._groups |= dict.fromkeys(smaller, larger)
        return True


def apply_duplicate_decisions(
    pairs: pd.DataFrame, work_ids: Sequence[str], decisions: Sequence[Decision]
) -> pd.DataFrame:
    """Add the confirmed pairs to the detected `pairs`, and drop those that a refusal excludes.

    Two works that are decided to differ are not joined through a third either: the weakest
    detected pair between them is dropped.

    Parameters
    ----------
    pairs
        The indices `a` and `b` into `work_ids`, and a `score`.
    work_ids
        The id of the work at each index.
    decisions
        The active decisions on duplicates.

    Returns
    -------
    DataFrame
        `pairs` with the column `decision`, which justifies a confirmed pair. The `score` of a
        confirmed pair that was not detected is NaN.
    """
    if not decisions:
        return pairs.assign(decision=None)
    indices = {work_id: index for index, work_id in enumerate(work_ids)}
    groups = _ConstrainedGroups(decisions)
    justifications = {
        frozenset(map(indices.__getitem__, ids)): f"confirmed by {format_justification(decision)}"
        for decision in decisions
        if decision.is_yes
        and indices.keys() >= set(ids := _get_ids(decision))
        and groups.merge_groups(*ids)
    }
    rows = [
        (row | {"decision": justifications.pop(frozenset((row["a"], row["b"])), None)})
        for row in pairs.sort_values("score", ascending=False, kind="stable").to_dict("records")
        if groups.merge_groups(work_ids[row["a"]], work_ids[row["b"]])
    ]
    rows += [
        {"a": min(pair), "b": max(pair), "decision": text} for pair, text in justifications.items()
    ]
    table = pd.DataFrame(rows, columns=[*pairs.columns, "decision"])
    return table.astype({"a": int, "b": int, "score": float})


def find_contradiction(decisions: Sequence[Decision]) -> Decision | None:
    """Return a confirmed pair that would join two works which `decisions` say differ, if any."""
    groups = _ConstrainedGroups(decisions)
    for decision in decisions:
        if decision.is_yes and not groups.merge_groups(*_get_ids(decision)):
            return decision
    return None


def _get_ids(decision: Decision) -> tuple[str, str]:
    return decision.subjects[0].id, decision.subjects[1].id
