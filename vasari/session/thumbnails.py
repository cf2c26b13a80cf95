"""Tables of works with the paths of their thumbnails, for figures."""

import pandas as pd

from vasari.graph.lookup import read_work_summaries
from vasari.session.session import Session


def read_works_with_thumbnails(session: Session, work_ids: list[str]) -> pd.DataFrame:
    """Return the rows of `read_work_summaries` for `work_ids`, with the column `thumbnail`."""
    works = read_work_summaries(session.graph, work_ids)
    return works.assign(thumbnail=list(map(session.get_thumbnail_path, works["id"])))
