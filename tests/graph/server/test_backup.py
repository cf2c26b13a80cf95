import json
import zipfile
from types import SimpleNamespace

import pytest

from vasari.errors import DatabaseError
from vasari.file_output import OutputPolicy
from vasari.graph.server.backup import unpack_backup, write_backup

FILES = {
    "neo4j/data/version": b"5.26.30",
    "neo4j/data/databases/neo4j/neostore": b"graph" * 100,
    "neo4j/data/transactions/neo4j/log.0": b"log",
    "thumbnails/ab/wab000000000.jpg": b"a picture",
    "thumbnails/ab/wab000000001.removed.jpg": b"a removed picture",
}
ZSTANDARD_MAGIC = b"\x28\xb5\x2f\xfd"
EXCLUDED_FILES = [
    "neo4j/data/password",
    "neo4j/data/databases/system/neostore",
    "cache/layer.npy",
    "thumbnails/my-scan.jpg",
]


@pytest.fixture
def output_directory(tmp_path):
    (tmp_path / "target").mkdir()
    return tmp_path / "target"


@pytest.fixture
def backup_path(tmp_path):
    for name, content in (FILES | dict.fromkeys(EXCLUDED_FILES, b"private")).items():
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).write_bytes(content)
    write_backup(tmp_path / "source", tmp_path / "backup.zip", OutputPolicy("db backup"))
    return tmp_path / "backup.zip"


def write_zip(file, contents, **manifest):
    with zipfile.ZipFile(file, "w") as archive:
        manifest = {"format": 1, "files": len(contents)} | manifest
        for name, content in {"vasari-backup.json": json.dumps(manifest), **contents}.items():
            archive.writestr(name, content)
    return file


def test_backup_round_trips_graph_and_thumbnails_without_password(backup_path, output_directory):
    unpack_backup(backup_path, output_directory)
    paths = [file for file in output_directory.rglob("*") if file.is_file()]
    assert {
        file.relative_to(output_directory).as_posix(): file.read_bytes() for file in paths
    } == FILES


def test_write_backup_describes_itself_to_programs_without_zstandard(backup_path):
    with zipfile.ZipFile(backup_path) as archive:
        methods = {member.filename: member.compress_type for member in archive.infolist()}
        assert b"Restore it with Vasari" in archive.comment
        assert b"Restore it with Vasari" in archive.read("vasari-backup.json")
    assert methods["vasari-backup.json"] == zipfile.ZIP_STORED
    assert methods["thumbnails/ab/wab000000000.jpg"] == zipfile.ZIP_STORED
    assert methods["neo4j/data/databases/neo4j/neostore"] == zipfile.ZIP_ZSTANDARD


def test_write_backup_keeps_existing_file_on_failure(backup_path, tmp_path, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(28, "No space left on device")

    original_content = backup_path.read_bytes()
    monkeypatch.setattr("vasari.graph.server.backup._copy_stream", raise_disk_full)
    with pytest.raises(DatabaseError, match="No space left"):
        write_backup(tmp_path / "source", backup_path, OutputPolicy("db backup"))
    assert backup_path.read_bytes() == original_content
    assert not list(tmp_path.glob(".vasari-*"))


@pytest.mark.parametrize(
    "name",
    [
        "../outside",
        "/outside",
        "thumbnails/../neo4j/plugins/code.jar",
        "thumbnails/C:outside",
        "neo4j/conf/neo4j.conf",
        "neo4j/data/password",
    ],
)
def test_unpack_backup_rejects_unexpected_member(tmp_path, output_directory, name):
    with pytest.raises(DatabaseError, match="it holds"):
        unpack_backup(write_zip(tmp_path / "bad.zip", FILES | {name: b""}), output_directory)
    assert not list(output_directory.iterdir())


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: data[:-200],
        lambda data: data.replace(b"a picture", b"a mixture"),
        lambda data: data.replace(ZSTANDARD_MAGIC, bytes(4)),
        lambda _: b"",
    ],
)
def test_unpack_backup_rejects_corrupt_file(backup_path, output_directory, corrupt):
    backup_path.write_bytes(corrupt(backup_path.read_bytes()))
    with pytest.raises(DatabaseError, match="damaged"):
        unpack_backup(backup_path, output_directory)


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [({"format": 3}, "newer Vasari"), ({"files": 9}, "missing"), ({"format": "x"}, "is invalid")],
)
def test_unpack_backup_validates_manifest(tmp_path, output_directory, manifest, reason):
    file = write_zip(tmp_path / "bad.zip", FILES, **manifest)
    with pytest.raises(DatabaseError, match=reason):
        unpack_backup(file, output_directory)


def test_unpack_backup_checks_free_space_first(backup_path, output_directory, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=100))
    with pytest.raises(DatabaseError, match="GB are free"):
        unpack_backup(backup_path, output_directory)
    assert not list(output_directory.iterdir())
