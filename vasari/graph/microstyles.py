"""Writer of the Microstyle nodes, which hold the clusters of a GHSOM."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.deletion import delete_in_batches
from vasari.progress import create_progress_bar

_MEMBER_BATCH_SIZE = 5000  # a large collection's members would not fit in one transaction


@dataclass(frozen=True)
class Microstyle:
    """One cluster, with a `name` such as "3.2". At `level` 1, `parent_name` is None."""

    name: str
    layer: str
    level: int
    work_count: int
    parent_name: str | None

    def to_properties(self) -> dict[str, str | int]:
        """Return the properties of the Microstyle node. The keys are part of the stored format."""
        return {
            "name": self.name,
            "layer": self.layer,
            "level": self.level,
            "works": self.work_count,
        }


def replace_microstyles(
    graph: Graph, microstyles: Sequence[Microstyle], members: pd.DataFrame, run_id: str | None
) -> None:
    """Replace all stored microstyles with `microstyles`.

    `members` has the columns `id` (of a work), `microstyle` (a name) and `rank`. The nodes get
    `run_id` as their `run` property last, so nodes without one come from an interrupted write.

    A microstyle to which the user has added something stays if its name, layer and members are
    unchanged. Otherwise it is kept as a ``FormerMicrostyle``, with its members.
    """
    layers = {microstyle.name: microstyle.layer for microstyle in microstyles}
    kept_ids, retired_ids = list[str](), list[str]()
    for row in graph.read("studies/read_annotated_microstyles"):
        member_ids = set(members["id"][members["microstyle"] == row["name"]])
        is_unchanged = layers.get(row["name"]) == row["layer"] and member_ids == set(
            row["member_ids"]
        )
        (kept_ids if is_unchanged else retired_ids).append(row["id"])
    graph.write("studies/retire_microstyles", ids=retired_ids)
    graph.write("studies/set_microstyle_run", run=None)
    delete_in_batches(graph, "studies/delete_microstyle_members", kept_ids=kept_ids)
    graph.write("studies/delete_microstyles", kept_ids=kept_ids)
    nodes = [
        {"properties": microstyle.to_properties(), "parent": microstyle.parent_name}
        for microstyle in microstyles
    ]
    graph.write("studies/write_microstyles", microstyles=nodes)
    is_kept = ("microstyle:" + members["microstyle"]).isin(kept_ids)
    kept_rows = members.loc[is_kept, ["id", "microstyle", "rank"]].to_numpy().tolist()
    for batch in split_into_batches(kept_rows, _MEMBER_BATCH_SIZE):
        graph.write("studies/update_microstyle_members", members=batch)
    _create_members(graph, members[~is_kept])
    graph.write("studies/set_microstyle_run", run=run_id)


def _create_members(graph: Graph, members: pd.DataFrame) -> None:
    """Create the IN_MICROSTYLE relationships of `members`, none of which exists yet."""
    # Much of the server's cost is per node touched in a transaction, so a work's rows are adjacent.
    members = members.iloc[pd.factorize(members["id"])[0].argsort(kind="stable")]
    with create_progress_bar("Storing microstyles", len(members), "members") as progress:
        for start in range(0, len(members), _MEMBER_BATCH_SIZE):
            batch = members.iloc[start : start + _MEMBER_BATCH_SIZE]
            groups = [
                [name, rows["id"].tolist(), rows["rank"].tolist()]
                for name, rows in batch.groupby("microstyle")
            ]
            graph.write("studies/write_microstyle_members", groups=groups)
            progress.update(len(batch))
