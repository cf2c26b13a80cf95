"""Measure the resource usage of a subprocess from start to exit."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

POLL_INTERVAL_SECONDS = 0.02
RSS_INTERVAL_SECONDS = 0.1
PSS_INTERVAL_SECONDS = 1  # one sample walks the page tables of every process


@dataclass(frozen=True)
class ProcessUsage:
    """The wall time, CPU time, peak resident memory and standard output of a process."""

    wall_seconds: float
    cpu_seconds: float
    peak_mb: float
    stdout: str


def run_python(*args: object) -> ProcessUsage:
    """Run Python with `args`, sampling its usage without its children. Exits if it fails."""
    command = [sys.executable, *map(str, args)]
    start, cpu_seconds, peak_bytes = time.perf_counter(), 0.0, 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as stdout:
        child = subprocess.Popen(command, stdout=stdout)
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                cpu_seconds = sum(process.cpu_times()[:2])
                peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(POLL_INTERVAL_SECONDS)
        if child.returncode:
            raise SystemExit(f"{command} failed with exit code {child.returncode}.")
        wall_seconds = time.perf_counter() - start
        stdout.seek(0)
        return ProcessUsage(wall_seconds, cpu_seconds, peak_bytes / 1e6, stdout.read())


@dataclass(frozen=True)
class CommandUsage:
    """The cost of a command. CPU time and peak memory include its children and its servers."""

    wall_seconds: float
    cpu_seconds: float
    peak_gb: float


def measure_process_tree(
    command: Sequence[object],
    servers: Sequence[psutil.Process] = (),
    *,
    environment: Mapping[str, str] | None = None,
    use_pss: bool = False,
) -> CommandUsage:
    """Run `command` in `environment`, and measure it together with the running `servers`.

    Memory is the sum of the resident set sizes. With `use_pss`, on Linux, it is the sum of the
    proportional set sizes, which counts shared pages once. Raises `SystemExit` if `command` fails.
    """
    arguments, memory_samples, finished = list(map(str, command)), [0], threading.Event()
    use_pss = use_pss and psutil.LINUX

    def get_cpu_seconds() -> float:
        times = os.times()
        server_seconds = sum(sum(server.cpu_times()[:2]) for server in servers)
        return server_seconds + times.children_user + times.children_system

    def sample_memory() -> None:
        while not finished.wait(PSS_INTERVAL_SECONDS if use_pss else RSS_INTERVAL_SECONDS):
            with suppress(psutil.Error):
                members = [*servers, process, *process.children(recursive=True)]
                sizes = (
                    x.memory_full_info().pss if use_pss else x.memory_info().rss for x in members
                )
                memory_samples.append(sum(sizes))

    cpu_start, wall_start = get_cpu_seconds(), time.perf_counter()
    process = psutil.Popen(arguments, stdout=subprocess.DEVNULL, env=environment)
    threading.Thread(target=sample_memory, daemon=True).start()
    exit_code = process.wait()
    finished.set()
    if exit_code:
        raise SystemExit(f"{' '.join(arguments)} failed with exit code {exit_code}.")
    wall_seconds = time.perf_counter() - wall_start
    return CommandUsage(wall_seconds, get_cpu_seconds() - cpu_start, max(memory_samples) / 1e9)
