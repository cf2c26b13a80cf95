import numpy as np
import pandas as pd
import pytest

from vasari.errors import VasariError
from vasari.ingest.embeddings.row_matching import assign_vectors
from vasari.ingest.embeddings.vector_files import read_named_vectors

FILES = ["Cézanne, still life.jpg", "b/002.jpg", "c.png", "d.jpg"]
WORKS = pd.DataFrame(
    {
        "id": ["w01", "w02", "w03", "w04"],
        "catalogue_id": pd.array([3, 2, 1, 0], dtype="Int64"),
        "file": FILES,
        "path": [f"/art/images/{file}" for file in FILES],
    }
)
VECTORS = np.random.default_rng(0).normal(size=(4, 8)).round(4).astype(np.float32)
VECTORS[0, :2] = 0
ORDER = [2, 0, 3, 1]
ROWS, NAMES = VECTORS[ORDER], [FILES[index] for index in ORDER]
UNNAMED_TABLE = pd.DataFrame(ROWS).add_prefix("v")
NAMED_TABLE = pd.concat([pd.DataFrame({"file": NAMES}), UNNAMED_TABLE], axis=1)
LIST_TABLE = pd.DataFrame({"filename": NAMES, "embedding": ROWS.tolist()})


def read_and_assign(source, order=None, works=WORKS):
    return assign_vectors(read_named_vectors(source, order), works)


WRITERS = {
    "plain.csv": lambda path: NAMED_TABLE.to_csv(path, index=False),
    "row numbers.csv": lambda path: NAMED_TABLE.to_csv(path),
    "index.csv": lambda path: pd.DataFrame(ROWS, NAMES).to_csv(path),
    "headerless.csv": lambda path: NAMED_TABLE.to_csv(path, index=False, header=False),
    "german.csv": lambda path: NAMED_TABLE.to_csv(
        path, index=False, sep=";", decimal=",", encoding="cp1252"
    ),
    "unicode.txt": lambda path: NAMED_TABLE.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "metadata.csv": lambda path: NAMED_TABLE.assign(year=1900, height=3.5, title="A").to_csv(path),
    "lettered.csv": lambda path: (
        NAMED_TABLE.set_axis(["file", *"abcdefgh"], axis=1).assign(year=9).to_csv(path)
    ),
    "lists.csv": lambda path: LIST_TABLE.assign(year=1900).to_csv(path),
    "repr.csv": lambda path: LIST_TABLE.assign(embedding=list(ROWS)).to_csv(path),
    "lists.jsonl": lambda path: LIST_TABLE.to_json(path, orient="records", lines=True),
    "sheet.xlsx": lambda path: NAMED_TABLE.to_excel(path, index=False),
    "ids.csv": lambda path: UNNAMED_TABLE.assign(id=WORKS["id"][ORDER].tolist()).to_csv(path),
    "catalogue ids.csv": lambda path: UNNAMED_TABLE.assign(
        id=WORKS["catalogue_id"][ORDER].tolist()
    ).to_csv(path),
    "stale ids.csv": lambda path: NAMED_TABLE.assign(id=list("pqrs")).to_csv(path),
    "windows_paths.csv": lambda path: UNNAMED_TABLE.assign(
        path=[f"D:\\scans\\{name}" for name in NAMES]
    ).to_csv(path),
    "relative.csv": lambda path: UNNAMED_TABLE.assign(
        path=[f"images/{name}" for name in NAMES]
    ).to_csv(path),
    "stems.csv": lambda path: UNNAMED_TABLE.assign(painting=[name[:-4] for name in NAMES]).to_csv(
        path
    ),
    "duplicate_row.csv": lambda path: pd.concat([NAMED_TABLE, NAMED_TABLE[:1]]).to_csv(
        path, index=False
    ),
    "wide.parquet": lambda path: NAMED_TABLE.to_parquet(path),
    "index.parquet": lambda path: UNNAMED_TABLE.set_axis(NAMES).to_parquet(path),
    "lists.parquet": lambda path: LIST_TABLE.to_parquet(path),
    "pair.npz": lambda path: np.savez(path, files=NAMES, X=ROWS, years=[1, 2, 3, 4]),
    "bytes.npz": lambda path: np.savez(path, [name.encode() for name in NAMES], ROWS[:, None]),
    "keyed.npz": lambda path: np.savez(path, **dict(zip(NAMES, ROWS, strict=True))),
}


@pytest.mark.parametrize("name", WRITERS)
def test_read_named_vectors_gives_same_result_for_every_format(name, tmp_path):
    WRITERS[name](tmp_path / name)
    assignment = read_and_assign(tmp_path / name)
    np.testing.assert_allclose(assignment.vectors, VECTORS, atol=1e-6)
    assert assignment.unmatched_names == []


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("x.npy", lambda path: np.save(path, ROWS)),
        ("x.csv", lambda path: np.savetxt(path, ROWS, delimiter=",")),
        ("x.txt", lambda path: np.savetxt(path, ROWS)),
        ("x.npz", lambda path: np.savez(path, x=ROWS, files=np.array(NAMES, dtype=object))),
    ],
)
@pytest.mark.parametrize(
    ("order_name", "write_order"),
    [
        (
            "order.txt",
            lambda path: path.write_text("\r\n".join(NAMES) + "\n\n", encoding="utf-8-sig"),
        ),
        ("order.csv", lambda path: pd.DataFrame({"year": 1900, "file": NAMES}).to_csv(path)),
        ("bare.csv", lambda path: pd.Series(NAMES).to_csv(path, index=False, header=False)),
        ("order.npy", lambda path: np.save(path, NAMES)),
    ],
)
def test_read_named_vectors_takes_names_from_order_file(
    name, save, order_name, write_order, tmp_path
):
    save(tmp_path / name)
    write_order(tmp_path / order_name)
    np.testing.assert_allclose(
        read_and_assign(tmp_path / name, tmp_path / order_name).vectors, VECTORS, atol=1e-6
    )


def test_read_named_vectors_accepts_dataframe():
    np.testing.assert_array_equal(read_and_assign(NAMED_TABLE.set_index("file")).vectors, VECTORS)


def test_assign_vectors_reports_unmatched_rows_and_works():
    table = NAMED_TABLE.replace({"file": {"c.png": "other.jpg"}})
    table.iloc[2, 1:] = np.nan
    assignment = read_and_assign(table)
    assert np.isnan(assignment.vectors).all(axis=1).tolist() == [False, False, True, True]
    assert assignment.unmatched_names == ["other.jpg"]


def test_assign_vectors_requires_directory_for_ambiguous_filename():
    works = WORKS[:3].assign(file=["1.jpg", "1.jpg", "2.jpg"])
    works["path"] = ["/a/1.jpg", "/b/1.jpg", "/b/2.jpg"]
    assignment = read_and_assign(
        UNNAMED_TABLE[:3].assign(file=["b/1.jpg", "a/1.jpg", "2.jpg"]), works=works
    )
    np.testing.assert_array_equal(assignment.vectors, ROWS[[1, 0, 2]])
    assert read_and_assign(
        UNNAMED_TABLE[:2].assign(file=["1.jpg", "2.jpg"]), works=works
    ).unmatched_names == ["1.jpg"]


def create_corrupt_writer(value):
    table = NAMED_TABLE.astype(object)
    table.iloc[2, 3] = value
    return lambda path: table.to_csv(path, index=False)


@pytest.mark.parametrize(
    ("name", "save", "reason"),
    [
        ("x.npy", lambda path: np.save(path, ROWS), "which work each row belongs to"),
        ("x.csv", lambda path: UNNAMED_TABLE.to_csv(path), "which work each row belongs to"),
        ("x.csv", create_corrupt_writer(None), r"row 3 \(d.jpg\) has an empty"),
        ("x.csv", create_corrupt_writer(1e300), "magnitude"),
        ("x.csv", create_corrupt_writer("oops"), "row 3 has 'oops' in the column v2"),
        (
            "x.csv",
            lambda path: NAMED_TABLE[["file"]].to_csv(path, index=False),
            "no column of numbers",
        ),
        (
            "x.csv",
            lambda path: NAMED_TABLE.assign(file="d.jpg").to_csv(path),
            "d.jpg different vectors",
        ),
        (
            "x.csv",
            lambda path: NAMED_TABLE.assign(file=list("pqrs")).to_csv(path),
            "No row names a work",
        ),
        (
            "x.csv",
            lambda path: LIST_TABLE.assign(more=ROWS.tolist()).to_csv(path),
            "several columns",
        ),
        (
            "x.csv",
            lambda path: LIST_TABLE.assign(embedding=[np.ones(2000)] * 4).to_csv(path),
            "truncated",
        ),
        (
            "x.csv",
            lambda path: LIST_TABLE.assign(embedding=[[1, 2]] * 3 + [[1]]).to_csv(path),
            "row 4 does",
        ),
        ("x.csv", lambda path: path.write_text("3,0.5,0.1\n2,0.2,0.3\n"), "no header row"),
        ("x.csv", lambda path: path.write_text(""), "empty"),
        (
            "x.npz",
            lambda path: np.savez(path, files=np.array(NAMES, object), x=ROWS),
            "Python objects",
        ),
        ("x.npz", lambda path: np.savez(path, files=NAMES, x=ROWS, y=ROWS), "several matrices"),
        (
            "x.npz",
            lambda path: np.savez(path, files=NAMES, x=np.ones((4, 9000))),
            "maximum is 8,192",
        ),
        ("x.npy", lambda path: np.save(path, np.ones((4, 3, 2))), r"shape is \(4, 3, 2\)"),
        ("x.npy", lambda path: path.write_text("nonsense"), "not a valid NumPy file"),
        ("x.parquet", lambda path: path.write_text("nonsense"), "not a valid Parquet file"),
        ("x.pkl", lambda path: NAMED_TABLE.to_pickle(path), "pickle"),
        ("x.npy", lambda path: None, "No such file"),
    ],
)
def test_read_named_vectors_errors_name_cause(name, save, reason, tmp_path):
    save(tmp_path / name)
    with pytest.raises(VasariError, match=reason):
        read_and_assign(tmp_path / name)


def test_read_named_vectors_rejects_order_of_wrong_length(tmp_path):
    np.save(tmp_path / "x.npy", ROWS)
    (tmp_path / "order.txt").write_text("c.png\nd.jpg")
    with pytest.raises(VasariError, match=r"4 rows, and order\.txt names 2 works"):
        read_and_assign(tmp_path / "x.npy", tmp_path / "order.txt")
