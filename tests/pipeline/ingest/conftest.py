import shutil

import pytest


@pytest.fixture
def write_directory(image_directory, tmp_path):
    """A function that writes a directory with a `catalogue.csv` of `lines`, and returns its path.

    `pictures` maps each file name to the index of a demo painting.
    """
    paintings = sorted(image_directory.glob("*.jpg"))

    def write(name, *lines, pictures=None):
        directory = tmp_path / name
        directory.mkdir(parents=True, exist_ok=True)
        for file, index in (pictures or {}).items():
            shutil.copy(paintings[index], directory / file)
        if lines:
            (directory / "catalogue.csv").write_text("\n".join(lines), encoding="utf-8")
        return directory

    return write


@pytest.fixture
def run_query(empty_workspace):
    """A function that runs a query, which may write, and returns its rows as lists."""

    def run(cypher, **parameters):
        rows = empty_workspace.query(cypher, parameters, write=True)
        return rows.to_numpy(dtype=object, na_value=None).tolist()

    return run
