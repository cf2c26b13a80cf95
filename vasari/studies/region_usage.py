"""Region counts and areas by swatch or shape class, for the `palette` and `shapes` studies."""

import pandas as pd

from vasari.graph.batching import split_into_batches
from vasari.graph.study_inputs import RegionClassKey, read_region_usage
from vasari.progress import create_progress_bar
from vasari.records.arrays import IntArray
from vasari.studies.scope import StudyScope

_WORK_BATCH_SIZE = 10_000


def count_region_usage(
    scope: StudyScope, key: RegionClassKey, rows: IntArray, periods: pd.Series
) -> pd.DataFrame:
    """Aggregate the regions of the works at `rows` by their property `key` and by period.

    `periods` has one value per row, which may be missing. The result has the columns `value` (of
    `key`), `period`, `regions` (a count) and `area` (a sum).
    """
    work_periods = list(
        zip(scope.works["id"][rows], periods.to_numpy(object, na_value=None), strict=True)
    )
    tables = []
    with create_progress_bar("Counting regions", len(work_periods), "works") as progress:
        for batch in split_into_batches(work_periods, _WORK_BATCH_SIZE):
            tables.append(read_region_usage(scope.session.graph, key, batch))
            progress.update(len(batch))
    usage = pd.concat(tables).astype({"period": "Int64"})
    return usage.groupby(["value", "period"], dropna=False, as_index=False).sum()


def sum_over_periods(usage: pd.DataFrame, value_count: int) -> pd.DataFrame:
    """Return the `regions` and the `share` of the area for each value below `value_count`."""
    totals = usage.groupby("value")[["regions", "area"]].sum()
    totals = totals.reindex(range(value_count), fill_value=0)
    totals["share"] = totals.pop("area") / usage["area"].sum()
    return totals.astype({"regions": int}).reset_index(drop=True)
