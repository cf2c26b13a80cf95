import subprocess

from tests.polling import wait_until
from vasari.graph.server import settings
from vasari.graph.server.class_data_sharing import ArchiveBuild, build_sharing_option
from vasari.graph.server.download import fetch_jars, fetch_java
from vasari.graph.server.release import select_release


def test_archive_build_writes_archive_that_java_accepts(tmp_path):
    java_executable, jar_directory = (
        fetch_java(select_release().java_version),
        fetch_jars(select_release()),
    )
    java = [str(java_executable), "-cp", str(jar_directory / "*"), *settings.build_java_options()]
    archive_path = tmp_path / "classes.jsa"
    (tmp_path / "run").mkdir()
    subprocess.run(
        [*java, build_sharing_option(archive_path), "-version"], cwd=tmp_path, check=True
    )
    with (tmp_path / "run" / "classes.txt").open("a") as class_list:
        class_list.write(f"@lambda-proxy {'x' * 5000}\n@lambda-pro")
    build = ArchiveBuild(java, tmp_path, archive_path)
    wait_until(build.has_exited)
    build.close()
    assert build_sharing_option(archive_path) == f"-XX:SharedArchiveFile={archive_path}"
    subprocess.run(
        [*java, build_sharing_option(archive_path), "-Xshare:on", "-version"], check=True
    )
