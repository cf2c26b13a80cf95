"""Build the wheel, install it without extras in a new environment, and run the main job there.

Example: python scripts/check_wheel.py --python 3.15
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UV_COMMAND = [sys.executable, "-m", "uv", "--quiet"]
READ_ONLY_COMMANDS = (
    ["path", "Grids", "Veils"],
    ["study", "trends", "--out", "trends.png"],
    ["report"],
    ["export", "works.parquet"],
)


def build_wheel(directory: Path) -> Path:
    """Build the wheel in `directory`, and check that it holds every tracked source file."""
    subprocess.run([*UV_COMMAND, "build", "--wheel", "--out-dir", directory, ROOT], check=True)
    [wheel_path] = directory.glob("*.whl")
    tracked_files = subprocess.check_output(["git", "ls-files", "vasari"], cwd=ROOT, text=True)
    with zipfile.ZipFile(wheel_path) as archive:
        if missing_files := set(tracked_files.splitlines()) - set(archive.namelist()):
            sys.exit(f"The wheel lacks {sorted(missing_files)}")
    return wheel_path


def install_wheel(wheel_path: Path, python_version: str) -> Path:
    """Install `wheel_path` in a new environment beside it, and return that environment's Python."""
    environment = wheel_path.with_name("environment")
    subprocess.run([*UV_COMMAND, "venv", "--python", python_version, environment], check=True)
    options = ["--python", environment, "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*UV_COMMAND, "pip", "install", *options, wheel_path], check=True)
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run_main_job(python: Path, directory: Path) -> None:
    """Score the demo with the Vasari installed for `python`, and query and export the result."""
    variables = {name: value for name, value in os.environ.items() if name != "VASARI_NEO4J_URI"}
    variables["VASARI_NEO4J_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"  # Quicker for a short run.
    variables["VASARI_WORKSPACE"] = str(directory / "workspace")

    def run_vasari(*arguments: str, expected_code: int = 0) -> subprocess.CompletedProcess[str]:
        command = [python, "-I", "-m", "vasari", *arguments]
        result = subprocess.run(
            command, cwd=directory, env=variables, capture_output=True, encoding="utf-8"
        )
        if result.returncode != expected_code:
            sys.exit(f"vasari {' '.join(arguments)} exited {result.returncode}:\n{result.stderr}")
        return result

    try:
        run_vasari("demo")
        works = json.loads(run_vasari("rank", "--top", "5", "--format", "json").stdout)
        if len(works) != 5 or works[0]["creativity"] <= 0:
            sys.exit(f"Expected 5 scored works, got {works}")
        for arguments in READ_ONLY_COMMANDS:
            run_vasari(*arguments)
        version = subprocess.check_output([python, "-V"], text=True)
        expected = "'learn' extra" if "3.14" in version else "needs Python 3.14"
        if expected not in (message := run_vasari("learn", "influence", expected_code=1).stderr):
            sys.exit(f"Expected {expected!r} in the message of `learn`, got {message!r}")
    finally:
        run_vasari("db", "stop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", default=sys.executable, help="a version or an executable")
    python_version = parser.parse_args().python
    with tempfile.TemporaryDirectory(prefix="Musée d'essai ") as directory:
        wheel_path = build_wheel(Path(directory))
        run_main_job(install_wheel(wheel_path, python_version), Path(directory))
    print(f"{wheel_path.name} runs the demo on Python {python_version}.")


if __name__ == "__main__":
    main()
