"""Excluded works, and the artists who have no others, stay out of everything that is published."""

import re

import pandas as pd
import pytest

from tests.commands.test_export import TEXT_EXPORTS
from tests.learn_extra import requires_learn_extra
from tests.museums import write_file
from vasari.errors import NotAnalysed

SECRET_TEXTS = ("Private loan", "Second loan", "Zacharias Verborgen")


@pytest.fixture
def workspace(empty_workspace, image_directory, tmp_path):
    """An analysed workspace with two excluded works. One is by an artist who has no other work."""
    rows = pd.read_csv(image_directory / "catalogue.csv", dtype=str).assign(exclude="N/A")
    rows.loc[[3, 9], "exclude"] = "do not publish"
    rows.loc[[3, 9], "title"] = SECRET_TEXTS[:2]
    rows.loc[3, "artist"] = SECRET_TEXTS[2]
    rows.to_csv(image_directory / "catalogue.csv", index=False)
    empty_workspace.ingest(image_directory)
    pupils = f"teacher,student,source\n{SECRET_TEXTS[2]},{rows['artist'][0]},Guild book\n"
    empty_workspace.link(write_file(tmp_path / "pupils.csv", pupils))
    empty_workspace.analyze()
    return empty_workspace


def read_secret_ids(workspace):
    query = (
        "MATCH (n:Vasari) WHERE coalesce(n.title, n.name) IN $texts AND (n:Artwork OR n:Artist) "
    )
    ids = workspace.query(f"{query}RETURN n.id AS id", {"texts": list(SECRET_TEXTS)})["id"]
    assert len(ids) == len(SECRET_TEXTS)
    return set(ids)


def test_export_includes_excluded_works_only_on_request(workspace, tmp_path):
    secrets = {*SECRET_TEXTS, *read_secret_ids(workspace), "Guild book"}
    work_counts = []
    for include_excluded in (False, True):
        for name, export_format in TEXT_EXPORTS.items():
            result = workspace.export(
                tmp_path / name, export_format, include_excluded=include_excluded
            )
            text = "".join(path.read_text("utf-8") for path in result.files)
            assert {secret for secret in secrets if secret in text} == (
                secrets if include_excluded else set()
            )
        work_counts.append(result.counts["works"])
    assert work_counts[0] == work_counts[1] - 2
    text = "".join(
        path.read_text("utf-8")
        for path in workspace.export(tmp_path / "network", "multiplex").files
    )
    assert not any(secret in text for secret in secrets)

    with workspace._session.graph.open_session(write=True) as session:  # as another program would
        session.run("MATCH (work:Artwork) SET work.exclude = true").consume()
    with pytest.raises(NotAnalysed):
        workspace.export(tmp_path / "network", "multiplex")


@requires_learn_extra
def test_pyg_includes_excluded_works_only_on_request(workspace):
    data, whole = workspace.pyg(), workspace.pyg(include_excluded=True)
    assert data.validate()
    ids, all_ids = ({*each["artwork"].id, *each["artist"].id} for each in (data, whole))
    assert all_ids - ids == read_secret_ids(workspace)
    indices = [whole["artwork"].id.index(work_id) for work_id in data["artwork"].id]
    assert data["artwork"].x.equal(whole["artwork"].x[indices])
    assert data["similar_colour"].edge_index.equal(whole["similar_colour"].edge_index)
    assert data["region"].num_nodes < whole["region"].num_nodes


def test_report_counts_excluded_works_only_on_request(workspace, tmp_path):
    counts = []
    for include_excluded in (False, True):
        html = workspace.report(tmp_path / "a.html", include_excluded=include_excluded).read_text(
            "utf-8"
        )
        assert not any(secret in html for secret in SECRET_TEXTS)
        counts.append([*map(int, re.search(r"(\d+) works by (\d+) artists", html).groups())])
    assert counts[0] == [counts[1][0] - 2, counts[1][1] - 1]
