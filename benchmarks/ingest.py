"""Compare `features` and `ingest` with another installed version of Vasari, in alternating runs.

python benchmarks/ingest.py PICTURE_DIRECTORY BASELINE_EXECUTABLE --pictures 100

Both versions use their defaults, on a seeded sample of the pictures. Each `ingest` gets a new
workspace whose server has already started. Its CPU time and memory include that server's.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import psutil
from processes import CommandUsage, measure_process_tree

PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp"}
WARM_UP_PICTURE_COUNT = 4
# The symmetric order cancels a steady drift in the machine's speed.
FEATURES_RUNS = [("baseline", 2), ("current", 2), ("current", 2), ("baseline", 2)]
INGEST_RUNS = [("baseline", 2), ("current", 2), ("current", 1), ("current", 2), ("baseline", 2)]


@dataclass(frozen=True)
class Installation:
    """A version of Vasari: the `command` that runs it, and the `environment` that it gets."""

    command: Sequence[str]
    environment: dict[str, str]

    def measure_features(self, directory: Path, worker_count: int) -> CommandUsage:
        """Measure `features` on the pictures in `directory`."""
        command = [*self.command, "features", directory, "--workers", worker_count]
        return measure_process_tree(command, environment=self.environment, use_pss=True)

    def measure_ingest(self, directory: Path, worker_count: int) -> CommandUsage:
        """Measure `ingest` of the pictures in `directory` into a new workspace."""
        with tempfile.TemporaryDirectory(dir=directory.parent) as workspace:
            try:
                self._control_server("start", workspace)
                options = "--workers", worker_count, "--workspace", workspace
                return measure_process_tree(
                    [*self.command, "ingest", directory, *options],
                    find_server_processes(Path(workspace)),
                    environment=self.environment,
                    use_pss=True,
                )
            finally:
                self._control_server("stop", workspace)

    def _control_server(self, action: str, workspace: str) -> None:
        command = [*self.command, "db", action, "--workspace", workspace]
        subprocess.run(command, env=self.environment, stdout=subprocess.DEVNULL, check=True)


def find_server_processes(workspace: Path) -> list[psutil.Process]:
    """Return Neo4j and its supervisor, which name `workspace` in their command lines."""
    processes = [
        process
        for process in psutil.process_iter(["cmdline", "name"])
        if any(str(workspace) in argument for argument in process.info["cmdline"] or ())
    ]
    if not any(process.info["name"].startswith("java") for process in processes):
        raise SystemExit(f"Found no Java process for the workspace {workspace}.")
    return processes


def copy_pictures(paths: Sequence[Path], directory: Path) -> Path:
    """Copy `paths` into the new `directory`, and return that."""
    directory.mkdir()
    for index, path in enumerate(paths):
        shutil.copyfile(path, directory / f"picture-{index}{path.suffix}")
    return directory


def print_summary(usages: dict[tuple[str, str, int], list[CommandUsage]]) -> None:
    """Print the ratios between the `usages`, which are by command, version and worker count."""
    cpu_seconds = {key: mean(x.cpu_seconds for x in runs) for key, runs in usages.items()}
    wall_seconds = {key: mean(x.wall_seconds for x in runs) for key, runs in usages.items()}
    for name in ("features", "ingest"):
        ratio = cpu_seconds[name, "current", 2] / cpu_seconds[name, "baseline", 2]
        print(
            f"{name}: {ratio:.2f} times the baseline's CPU time ({1 / ratio:.2f} times its speed)"
        )
    speedup = wall_seconds["ingest", "current", 1] / wall_seconds["ingest", "current", 2]
    print(f"ingest: two workers are {speedup:.2f} times as fast as one")
    for version in ("baseline", "current"):
        peak_gb = max(usage.peak_gb for usage in usages["ingest", version, 2])
        print(f"ingest, {version}: peak {peak_gb:.2f} GB with two workers and the server")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("baseline", help="the `vasari` executable of the other version")
    parser.add_argument("--pictures", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    paths = sorted(x for x in args.directory.rglob("*") if x.suffix.lower() in PICTURE_SUFFIXES)
    if not 0 < args.pictures <= len(paths):
        parser.error(f"--pictures must be between 1 and {len(paths)}, got {args.pictures}")
    paths = random.Random(args.seed).sample(paths, args.pictures)
    # PYTHONPATH could make the baseline import the current code.
    baseline_environment = {key: x for key, x in os.environ.items() if key != "PYTHONPATH"}
    installations = {
        "baseline": Installation([args.baseline], baseline_environment),
        "current": Installation([sys.executable, "-m", "vasari"], dict(os.environ)),
    }
    usages = defaultdict(list)
    with tempfile.TemporaryDirectory() as temporary_name:
        root = Path(temporary_name).resolve()
        warm_up_directory = copy_pictures(paths[:WARM_UP_PICTURE_COUNT], root / "warm-up")
        for installation in installations.values():  # downloads and compiles what is missing
            installation.measure_ingest(warm_up_directory, 1)
        directory = copy_pictures(paths, root / "pictures")
        for name, measure_run, runs in (
            ("features", Installation.measure_features, FEATURES_RUNS),
            ("ingest", Installation.measure_ingest, INGEST_RUNS),
        ):
            for version, worker_count in runs:
                usage = measure_run(installations[version], directory, worker_count)
                usages[name, version, worker_count].append(usage)
                print(
                    f"{name}, {version}, --workers {worker_count}: {usage.wall_seconds:.1f} s, "
                    f"{usage.cpu_seconds / len(paths):.3f} CPU s a picture, {usage.peak_gb:.2f} GB",
                    flush=True,
                )
    print_summary(usages)


if __name__ == "__main__":
    main()
