"""Time every command, its Python call, the explorer's endpoints and the cookbook, as Markdown.

    python benchmarks/commands.py WORKSPACE... [--writing] [--outdating] [--only PATTERN...]
    python benchmarks/commands.py WORKSPACE --baseline OLD/bin/vasari OLD_WORKSPACE --runs 5

The server is running during each case, and `RETURN 1` is each table's fixed cost. By default, a
time under 2 s is replaced by the median of three runs, except in single-run cases. A command that
takes over 10 s from the shell is not timed from Python, where a first call also imports its
modules. Omitted are `fetch`, `link --online`, `link --label` and `remove --purge`, which need the
internet or other data, or destroy data. scale.py times `analyze --update`.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
from command_cases import Case, build_invalidating_cases, build_read_cases, build_write_cases
from command_fixtures import (
    WorkspaceCall,
    delete_cached_files,
    link_tables,
    open_connection,
    prepare_placeholders,
    unlink_tables,
)
from loky import ProcessPoolExecutor
from request_cases import (
    RequestBody,
    RequestCase,
    build_layout_requests,
    build_read_requests,
    build_write_requests,
)

import vasari
from vasari.workspace import Workspace

MAX_REPEATED_SECONDS = 2.0  # by default, a slower measurement runs once
MAX_SHELL_SECONDS = 10.0  # a slower command is not also timed from Python
USAGE_EXIT_CODE = 2
VASARI_COMMAND = [sys.executable, "-m", "vasari"]
COLUMNS_BY_TABLE = {
    "Command": ("Python", "shell", "baseline", "speed-up"),
    "Endpoint": ("first", "again"),
    "Query": ("Python",),
}
LINKED_DATA_PATTERN = re.compile(r"TAUGHT|Record|HOLDS")

type Timing = float | str
"""A duration in seconds, or the reason that there is none."""

type Row = tuple[str, str, dict[str, Timing]]
"""The table name, the row label, and the timing of each column."""


def time_call(function: Callable[[], object]) -> float:
    """Return the wall time of ``function()`` in seconds."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def call_workspace(directory: Path, call: WorkspaceCall) -> object:
    """Open the workspace at `directory`, and return the result of `call`."""
    with vasari.open(directory) as workspace:
        return call(workspace)


class BenchmarkRunner:
    """Times the workspace at `directory`, with the command-line options `args`.

    Python calls run in a worker process, so that they can be killed after ``args.limit`` seconds.
    Input and output files go in `temporary_directory`. `baseline_directory` is the same collection
    in a workspace of the baseline version, and only that version opens it.
    """

    def __init__(
        self,
        directory: Path,
        baseline_directory: Path | None,
        temporary_directory: Path,
        args: argparse.Namespace,
    ) -> None:
        self._directory = directory
        self._baseline_directory = baseline_directory
        self._temporary_directory = temporary_directory
        self._args = args
        self._deadline = time.monotonic() + args.budget
        self._executor = ProcessPoolExecutor(1)
        self._has_linked_tables = self._is_baseline_running = False
        with vasari.open(directory) as workspace:
            self.placeholders = prepare_placeholders(workspace, temporary_directory)

    def iter_rows(self) -> Iterator[Row]:
        """Run each selected benchmark, and yield its row."""
        try:
            yield from self._time_commands(build_read_cases(self.placeholders))
            yield from self._time_cookbook()
            yield from self._time_endpoints()
            if self._args.writing:
                yield from self._time_commands(build_write_cases(self.placeholders))
            self._unlink_tables()
            if self._args.outdating:
                yield from self._time_commands(build_invalidating_cases(self.placeholders))
        finally:
            self._unlink_tables()
            self._executor.shutdown()

    def _is_selected(self, table: str, label: str, template: str = "") -> bool:
        """Return whether to run a row. `template` is its text with placeholders."""
        name = f"{table} {label}"
        if (
            not any(re.search(pattern, name, re.IGNORECASE) for pattern in self._args.only)
            or any(re.search(pattern, name, re.IGNORECASE) for pattern in self._args.skip)
            or any(self.placeholders.get(key, key) is None for key in re.findall(r"\w+", template))
        ):
            return False
        if self._args.list:
            print(name)
        elif time.monotonic() > self._deadline:
            print(f"Not run, since the budget is spent: {name}", file=sys.stderr)
        else:
            return True
        return False

    def _measure(self, measure: Callable[[], float]) -> Timing:
        """Return the result of `measure`, or why it failed."""
        try:
            return measure()
        except TimeoutError, subprocess.TimeoutExpired:
            return f"over {self._args.limit}"
        except Exception as error:  # noqa: BLE001 (reported, so that the other cases still run)
            print(getattr(error, "stderr", None) or repr(error), file=sys.stderr)
            return "failed"

    def _measure_medians(
        self, measures: dict[str, Callable[[], Timing]], max_runs: int = 3
    ) -> dict[str, Timing]:
        """Call `measures` alternately, and return the median of each, or why it failed."""
        samples: dict[str, list[Timing]] = {column: [] for column in measures}
        for _ in range(self._args.runs or max_runs):
            for column, timings in samples.items():
                if not timings or isinstance(timings[-1], float):
                    timings.append(self._measure(measures[column]))
            durations = [each[0] for each in samples.values() if isinstance(each[0], float)]
            if not self._args.runs and max(durations, default=0) >= MAX_REPEATED_SECONDS:
                break
        return {
            column: median(timings) if isinstance(timings[-1], float) else timings[-1]
            for column, timings in samples.items()
        }

    def _call_in_worker(self, call: WorkspaceCall, timeout_seconds: float | None = None) -> Any:
        """Return the result of `call` in the worker process, which a timeout replaces."""
        future = self._executor.submit(call_workspace, self._directory, call)
        try:
            return future.result(timeout_seconds)
        except TimeoutError:
            self._executor.shutdown(kill_workers=True)
            self._executor = ProcessPoolExecutor(1)
            raise

    def _run_fixture(self, call: WorkspaceCall | None) -> None:
        """Run any `call` in the worker process, without raising if it fails."""
        if call:
            self._measure(partial(self._call_in_worker, call))

    def _link_tables(self, is_needed: bool) -> None:
        """Give a reader of linked data some rows, if it `is_needed` and writing is allowed."""
        if is_needed and self._args.writing and not self._has_linked_tables:
            self._has_linked_tables = True
            self._run_fixture(partial(link_tables, placeholders=self.placeholders))

    def _unlink_tables(self) -> None:
        if self._has_linked_tables:
            self._has_linked_tables = False
            self._run_fixture(unlink_tables)

    def _time_python_call(self, case: Case) -> float:
        def time_case(workspace: Workspace) -> float:
            (case.setup or open_connection)(workspace)
            delete_cached_files(workspace.folder, *case.cache_patterns)
            return time_call(partial(case.call, workspace))

        return self._call_in_worker(time_case, self._args.limit)

    def _time_shell_command(self, case: Case) -> float:
        self._call_in_worker(case.setup or open_connection)
        return self._time_process(case, VASARI_COMMAND, self._directory)

    def _time_baseline_command(self, case: Case) -> Timing:
        """Time `case` with the baseline executable, or return "none" if that lacks the command."""
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        run_case = partial(
            self._time_process,
            executable=[self._args.baseline[0].absolute()],
            directory=self._baseline_directory,
            environment=environment,
        )
        if not self._is_baseline_running:
            run_case(Case("query 'RETURN 1'", None))
        self._is_baseline_running = not case.command.startswith(("db stop", "db backup"))
        try:
            return run_case(case)
        except subprocess.CalledProcessError as error:
            if error.returncode == USAGE_EXIT_CODE:
                return "none"
            raise

    def _time_process(
        self,
        case: Case,
        executable: Sequence[object],
        directory: Path,
        environment: dict[str, str] | None = None,
    ) -> float:
        """Time the command line of `case` on the workspace `directory`, in an empty directory."""
        delete_cached_files(directory, *case.cache_patterns)
        args = [self.placeholders.get(arg, arg) for arg in shlex.split(case.command)]
        if args[0] not in ("--help", "check", "features") and "--workspace" not in args:
            args += ["--workspace", directory]
        with tempfile.TemporaryDirectory(dir=self._temporary_directory) as working_directory:
            return time_call(
                lambda: subprocess.run(
                    list(map(str, [*executable, *args])),
                    capture_output=True,
                    text=True,
                    check=True,
                    cwd=working_directory,
                    env=environment,
                    timeout=self._args.limit,
                )
            )

    def _time_commands(self, cases: list[Case]) -> Iterator[Row]:
        for case in cases:
            if not self._is_selected("Command", case.command, case.command):
                continue
            self._link_tables(case.reads_links)
            measures: dict[str, Callable[[], Timing]] = {}
            if self._baseline_directory and not (case.setup or case.reads_links):
                measures["baseline"] = partial(self._time_baseline_command, case)
            measures["shell"] = partial(self._time_shell_command, case)
            timings = self._measure_medians(measures, case.max_runs)
            shell, baseline = timings["shell"], timings.get("baseline")
            if isinstance(shell, float):
                if isinstance(baseline, float):
                    timings["speed-up"] = baseline / shell
                if case.call and shell < MAX_SHELL_SECONDS and not self._args.shell_only:
                    measures = {"Python": partial(self._time_python_call, case)}
                    timings |= self._measure_medians(measures, case.max_runs)
            self._run_fixture(case.cleanup)
            yield "Command", f"`{case.command}`", timings

    def _time_cookbook(self) -> Iterator[Row]:
        placeholder_keys = {"one": "FROM", "other": "ARTIST"}
        cases = [Case("`RETURN 1`", open_connection)]
        for query in Workspace.cookbook().itertuples():
            required = [spec["name"] for spec in query.parameters if spec["default"] is None]
            parameters = {
                name: self.placeholders[placeholder_keys.get(name, name.upper())]
                for name in required
            }
            call = partial(Workspace.query, named=query.name, parameters=parameters)
            reads_links = bool(LINKED_DATA_PATTERN.search(query.cypher))
            if None not in parameters.values():
                cases.append(Case(query.name, call, reads_links=reads_links))
        for case in cases:
            if self._is_selected("Query", case.command):
                self._link_tables(case.reads_links)
                measures = {"Python": partial(self._time_python_call, case)}
                yield "Query", case.command, self._measure_medians(measures)

    def _time_endpoints(self) -> Iterator[Row]:
        cases = [
            *build_read_requests(self.placeholders),
            *(build_write_requests(self.placeholders) if self._args.writing else ()),
            *build_layout_requests(self.placeholders),
        ]
        cases = [case for case in cases if self._is_selected("Endpoint", case.label, case.path)]
        if not (self._is_selected("Command", "explore") or cases):
            return
        self._link_tables(any(case.reads_links for case in cases))
        self._run_fixture(open_connection)
        delete_cached_files(self._directory, "atlas-*", "layout-*-colour.npz")
        start = time.perf_counter()
        with self._start_explorer() as url:
            origin, _, token = url.partition("/?token=")
            startup = time.perf_counter() - start if token else "failed"
            yield "Command", "`explore`", {"shell": startup}
            for case in cases:
                if not self._is_selected("Endpoint", case.label):  # The budget may be spent by now.
                    continue
                measure = partial(self._time_request, origin, token, case)
                timings = {"first": self._measure(measure)}
                if isinstance(timings["first"], float):
                    timings |= self._measure_medians({"again": measure})
                self._run_fixture(case.cleanup)
                yield "Endpoint", case.label, timings

    @contextmanager
    def _start_explorer(self) -> Iterator[str]:
        """Run the explorer during the block, and yield its URL."""
        args = ["explore", "--no-browser", "--port", "0", "--workspace", str(self._directory)]
        args += ["--edit"] * self._args.writing
        with subprocess.Popen(
            [*VASARI_COMMAND, *args], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.terminate()
                with suppress(subprocess.TimeoutExpired):
                    server.wait(5)
                server.kill()

    def _time_request(self, origin: str, token: str, case: RequestCase) -> float:
        """Run the setup of `case`, and time its request to the explorer at `origin`."""
        send_request = partial(self._send_request, origin, token)
        values = dict(self.placeholders)
        if "{SHEET}" in case.path:
            values["SHEET"] = json.loads(send_request("collection"))["atlas"]["sheets"][0]
        path = case.path.format_map({key: quote(str(value)) for key, value in values.items()})
        body = (case.setup and self._call_in_worker(case.setup)) or case.body
        return time_call(partial(send_request, path, body))

    def _send_request(self, origin: str, token: str, path: str, body: RequestBody = None) -> bytes:
        """Return the response to `path`, which is a POST if there is a `body`."""
        headers = {"Authorization": f"Bearer {token}"}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        request = Request(f"{origin}/api/{path}", body, headers)
        with build_opener(ProxyHandler({})).open(request, timeout=self._args.limit) as response:
            return response.read()


def format_timing(timing: Timing | None) -> str:
    """Format `timing` to two significant digits, with a resolution of at most a millisecond."""
    if not isinstance(timing, float):
        return timing or ""
    rounded = max(round(timing, 3), 0.001)
    return np.format_float_positional(rounded, 2, unique=False, fractional=False, trim="-")


def format_tables(results: list[dict[str, Any]]) -> Iterator[str]:
    """Yield the lines of the Markdown tables, with the non-empty columns of each of `results`."""
    for table, names in COLUMNS_BY_TABLE.items():
        columns = [
            (result, name)
            for result in results
            for name in names
            if any(name in timings for timings in result[table].values())
        ]
        if not columns:
            continue
        headers = [f"{result['works']:,}: {name}" for result, name in columns]
        yield f"| {table} | {' | '.join(headers)} |"
        yield "|---|" + "--:|" * len(headers)
        for label in dict.fromkeys(label for result in results for label in result[table]):
            cells = [
                format_timing(result[table].get(label, {}).get(name)) for result, name in columns
            ]
            yield f"| {label} | {' | '.join(cells)} |"
        yield ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workspaces", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="only print the selected rows' names")
    parser.add_argument(
        "--only",
        nargs="+",
        default=[""],
        metavar="PATTERN",
        help="regexes of the names of the rows to run: 'command study' endpoint 'query path'",
    )
    parser.add_argument(
        "--skip", nargs="+", default=[], metavar="PATTERN", help="regexes of the rows to leave out"
    )
    parser.add_argument("--runs", type=int, help="runs of every row, instead of one or three")
    parser.add_argument("--shell-only", action="store_true", help="omit commands' Python calls")
    parser.add_argument("--limit", type=int, default=60, help="timeout of each run, in seconds")
    parser.add_argument(
        "--budget",
        type=float,
        default=np.inf,
        help="seconds for each workspace, after which no further row starts",
    )
    parser.add_argument(
        "--baseline",
        nargs="+",
        type=Path,
        default=[],
        metavar="PATH",
        help="another version's executable, and then its workspace of the same collection for each "
        "of the first WORKSPACEs; its runs alternate with this version's",
    )
    parser.add_argument(
        "--writing", action="store_true", help="include commands that write or stop the server"
    )
    parser.add_argument(
        "--outdating", action="store_true", help="include commands that make the analysis stale"
    )
    parser.add_argument(
        "--results",
        type=Path,
        default=Path("timings.json"),
        help="JSON file that accumulates the timings of successive runs",
    )
    args = parser.parse_args()
    if args.baseline and not 1 <= len(args.baseline) - 1 <= len(args.workspaces):
        parser.error("--baseline takes an executable, and up to one workspace for each WORKSPACE")
    if args.runs is not None and args.runs < 1:
        parser.error(f"--runs must be at least 1, got {args.runs}")
    return args


def main() -> None:
    args = parse_arguments()
    results = json.loads(args.results.read_bytes()) if args.results.exists() else {}
    directories = [directory.resolve() for directory in args.workspaces]
    baseline_directories = [directory.resolve() for directory in args.baseline[1:]]
    for directory, baseline_directory in zip_longest(directories, baseline_directories):
        with tempfile.TemporaryDirectory() as temporary_directory:
            try:
                runner = BenchmarkRunner(
                    directory, baseline_directory, Path(temporary_directory), args
                )
            except vasari.VasariError as error:
                print(f"Skipped {directory}. {error}", file=sys.stderr)
                continue
            result = results.setdefault(str(directory), {table: {} for table in COLUMNS_BY_TABLE})
            result["works"] = runner.placeholders["WORKS"]
            for table, label, timings in runner.iter_rows():
                result[table][label] = timings
                args.results.write_text(json.dumps(results, indent=1), encoding="utf-8")
                cells = {column: format_timing(timing) for column, timing in timings.items()}
                print(directory.name, label, cells, file=sys.stderr)
    if not args.list:
        selected = [results[key] for key in map(str, directories) if key in results]
        print(*format_tables(selected), sep="\n")


if __name__ == "__main__":
    main()
