"""Pin a Neo4j release: ask Maven which jars it needs, and record each with its SHA-256.

For maintainers; it needs `mvn`. Users' machines only download the jars that the pin lists.

    python scripts/pin_neo4j.py 2026.10.2 --java 25
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

RELEASES_DIRECTORY = Path(__file__).parents[1] / "vasari" / "graph" / "server" / "releases"
# parquet-floor only serves `neo4j-admin database import`, which Vasari never runs.
POM_TEMPLATE = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>vasari</groupId><artifactId>pin</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
    <exclusions><exclusion>
      <groupId>blue.strategic.parquet</groupId><artifactId>parquet-floor</artifactId>
    </exclusion></exclusions>
  </dependency></dependencies>
</project>"""
DEPENDENCY_PATTERN = re.compile(
    r"^\s*(?P<name>[\w.-]+:[\w.-]+):jar:(?:(?P<classifier>[\w.-]+):)?(?P<version>[\w.-]+)"
    r":(?:compile|runtime):(?P<file>.+?\.jar)",
    re.MULTILINE,
)


def list_dependencies(version: str) -> str:
    """Return the output of `mvn dependency:list` for Neo4j `version`."""
    maven = shutil.which("mvn")
    if maven is None:
        raise SystemExit("Pinning a release needs Maven: `mvn` is not on the PATH.")
    with tempfile.TemporaryDirectory() as directory:
        pom = POM_TEMPLATE.format(version=version)
        Path(directory, "pom.xml").write_text(pom, encoding="utf-8")
        options = ["-DoutputFile=jars.txt", "-DoutputAbsoluteArtifactFilename=true"]
        command = [maven, "--quiet", "--batch-mode", "--strict-checksums", "dependency:list"]
        subprocess.run([*command, *options], cwd=directory, check=True)
        return Path(directory, "jars.txt").read_text(encoding="utf-8")


def describe_jar(dependency: re.Match[str]) -> dict[str, str | int]:
    """Return the coordinate, size and SHA-256 of a match of `DEPENDENCY_PATTERN`."""
    content = Path(dependency["file"]).read_bytes()
    return {
        "coordinate": ":".join(filter(None, dependency.group("name", "version", "classifier"))),
        "size": len(content),
        "sha256": hashlib.sha256(content).hexdigest(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("version", help="the Neo4j release, such as 2026.10.2")
    parser.add_argument("--java", type=int, required=True, help="the Java version that it runs on")
    arguments = parser.parse_args()
    dependencies = DEPENDENCY_PATTERN.finditer(list_dependencies(arguments.version))
    jars = [describe_jar(dependency) for dependency in dependencies]
    lines = ",\n".join(sorted(f"  {json.dumps(jar)}" for jar in jars))
    path = RELEASES_DIRECTORY / f"{arguments.version}.json"
    path.write_text(f'{{"java": {arguments.java}, "jars": [\n{lines}\n]}}\n', encoding="utf-8")
    print(f"Pinned {len(jars)} jars in {path}")


if __name__ == "__main__":
    main()
