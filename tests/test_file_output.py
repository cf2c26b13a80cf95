import sys

import pytest

from vasari.errors import VasariError
from vasari.file_output import OutputPolicy, write_atomically, write_bytes_atomically


def test_write_atomically_keeps_existing_file_on_failure(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("old")

    def write_partially():
        with write_atomically(path, overwrite=True) as temporary_path:
            temporary_path.write_text("partial")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_partially()
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_write_atomically_refuses_file_created_during_write(tmp_path):
    path = tmp_path / "rows.csv"

    def write_concurrently():
        with write_atomically(path, overwrite=False) as temporary_path:
            temporary_path.write_text("new")
            path.write_text("concurrent")

    with pytest.raises(VasariError, match="exists"):
        write_concurrently()
    assert path.read_text() == "concurrent"


@pytest.mark.parametrize(("name", "reason"), [("absent/a", "no directory"), ("", "not a file")])
def test_write_atomically_rejects_invalid_path(tmp_path, name, reason):
    with pytest.raises(VasariError, match=reason):
        write_bytes_atomically(tmp_path / name, b"", overwrite=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")
def test_write_atomically_keeps_permissions_and_symbolic_link(tmp_path):
    path, link = tmp_path / "rows.csv", tmp_path / "link.csv"
    path.touch(mode=0o600)
    link.symlink_to(path)
    write_bytes_atomically(link, b"new", overwrite=True)
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_write_files_writes_nothing_if_one_file_exists(tmp_path):
    def write_files(names):
        with OutputPolicy("export").write_files(tmp_path / "out", names) as directory:
            for name in names:
                (directory / name).write_text(name)

    write_files(["a", "b"])
    (tmp_path / "out/b").write_text("edited")
    with pytest.raises(VasariError, match="exists"):
        write_files(["c", "b"])
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "b", "out"]


def write_text(policy, path, text):
    with policy.write_file(path) as temporary_path:
        temporary_path.write_text(text)


def test_policy_replaces_own_unchanged_output_and_leaves_no_other_file(tmp_path):
    for text in ("first", "second"):
        write_text(OutputPolicy("report"), tmp_path / "out.txt", text)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "second")]


@pytest.mark.parametrize("case", ["edited", "copied", "other command", "input"])
def test_policy_replaces_any_other_file_only_with_overwrite(tmp_path, case):
    path, inputs = tmp_path / "out.txt", []
    write_text(OutputPolicy("export" if case == "other command" else "report"), path, "first")
    match case:
        case "edited":
            path.write_text("First")
        case "copied":
            path = path.copy(tmp_path / "copy.txt")
        case "input":
            inputs = [tmp_path / "missing.txt", tmp_path / ".." / tmp_path.name / "out.txt"]
    with pytest.raises(VasariError, match=r"exists, and is .*`overwrite=True`"):
        write_text(OutputPolicy("report", inputs=inputs), path, "second")
    assert path.read_text().lower() == "first"
    write_text(OutputPolicy("report", overwrite=True, inputs=inputs), path, "second")
    assert path.read_text() == "second"


def test_policy_refuses_output_edited_during_write(tmp_path):
    path = tmp_path / "out.txt"
    write_text(OutputPolicy("report"), path, "first")

    def write_and_edit():
        with OutputPolicy("report").write_file(path) as temporary_path:
            temporary_path.write_text("second")
            path.write_text("edited")

    with pytest.raises(VasariError, match="exists"):
        write_and_edit()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["edited"]


def test_policy_writes_without_usable_record_directory(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("vasari.output_records.get_record_directory", lambda: tmp_path / "file")
    write_text(OutputPolicy("report"), tmp_path / "out.txt", "first")
    with pytest.raises(VasariError, match="exists"):
        write_text(OutputPolicy("report"), tmp_path / "out.txt", "second")
