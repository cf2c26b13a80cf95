"""The Cypher console: read-only queries from a browser, limited in time, rows and size."""

import re
import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from vasari.commands.explorer.common import View
from vasari.commands.explorer.supervised_process import SupervisedProcess
from vasari.commands.query import (
    describe_parameter,
    list_cookbook_queries,
    resolve_query_parameters,
)
from vasari.errors import NotAnalysed, VasariError
from vasari.graph.analysis import read_state
from vasari.graph.connection import Graph
from vasari.graph.cookbook import RECIPE_PARAMETERS, Recipe
from vasari.graph.read_only_check import check_read_only, split_plan_keyword
from vasari.graph.server.address import Address
from vasari.graph.user_queries import read_query_plan, run_user_query
from vasari.registry.scores import SCORES, STABILITY_PREFIX
from vasari.session.analysis_state import get_stale_reason
from vasari.session.session import Session
from vasari.table_output import format_json

QUERY_TIMEOUT_SECONDS = 15.0
MAX_ROWS = 1000
MAX_RESULT_BYTES = 8 * 2**20
MAX_MEMORY_BYTES = 400 * 2**20
MAX_QUERY_LENGTH = 20_000

_MAX_CANCEL_EVENTS = 256

_ANALYSIS_RESULT_NAMES = "|".join(
    [*SCORES, "similarity", "implication", "score", "weight", "MAY_HAVE_INFLUENCED"]
)
_ANALYSIS_RESULT_PATTERN = re.compile(
    rf"\b(?:(?:{_ANALYSIS_RESULT_NAMES})(?:_raw)?\b|SIMILAR_|{STABILITY_PREFIX})"
)


class Console:
    """Run users' queries one at a time in a child process.

    The driver reads a whole row into memory, however large it is, and only a process can be
    terminated while it does so.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._process = SupervisedProcess(_execute_query)
        # A cancellation may arrive before its query, so either one creates the event.
        self._get_cancel_event = lru_cache(_MAX_CANCEL_EVENTS)(lambda _: threading.Event())

    def close(self) -> None:
        """Terminate the child process."""
        self._process.close()

    def get_cookbook(self) -> View:
        """Return the cookbook's `recipes`, their `parameters`, and the console's `limits`."""
        self._process.start()  # The first query then does not wait for the process to start.
        return {
            "recipes": list_cookbook_queries(),
            "parameters": list(map(describe_parameter, RECIPE_PARAMETERS)),
            "limits": {"seconds": QUERY_TIMEOUT_SECONDS, "rows": MAX_ROWS},
        }

    def cancel_query(self, query_id: str) -> None:
        """Stop the call of `run_query` that has `query_id`."""
        self._get_cancel_event(query_id).set()

    def run_query(
        self, cypher: str, parameters: Mapping[str, str] | None = None, query_id: str | None = None
    ) -> View:
        """Run a read-only query.

        Parameters
        ----------
        cypher : str
            The query, of at most `MAX_QUERY_LENGTH` characters.
        parameters : mapping, optional
            The text entered for each cookbook parameter. Blank text selects the default.
        query_id : str, optional
            A unique name for `cancel_query`.

        Returns
        -------
        View
            The first `MAX_ROWS` `rows`, whether there were `more`, and the server's `warnings`. If
            the analysis is stale, its results are removed from the nodes and relationships in the
            rows. After EXPLAIN or PROFILE, the rows are the operators of the plan.

        Raises
        ------
        NotAnalysed
            If `cypher` names a result of a stale analysis.
        VasariError
            If `cypher` is invalid, is not read-only, exceeds a limit or is cancelled.
        """
        if not cypher.strip() or len(cypher) > MAX_QUERY_LENGTH:
            raise VasariError(f"Write a query of up to {MAX_QUERY_LENGTH:,} characters.")
        graph = self._session.graph
        state = read_state(graph)
        stale_reason = get_stale_reason(state) if state.run_id else None
        if stale_reason and _ANALYSIS_RESULT_PATTERN.search(cypher):
            raise NotAnalysed(f"This query asks for results that are not current. {stale_reason}")
        values = self._resolve_parameters(cypher, parameters or {})
        plan_keyword, cypher = split_plan_keyword(cypher)
        warnings = check_read_only(graph, cypher, values, QUERY_TIMEOUT_SECONDS)
        rows = self._process.call_function(
            (graph.address, cypher, values, QUERY_TIMEOUT_SECONDS, MAX_ROWS + 1, plan_keyword),
            timeout_seconds=QUERY_TIMEOUT_SECONDS + 2,
            max_memory_bytes=MAX_MEMORY_BYTES,
            cancel_event=self._get_cancel_event(query_id) if query_id else None,
        )
        first_rows = rows.head(MAX_ROWS)
        return {
            "rows": first_rows.map(_remove_analysis_results) if stale_reason else first_rows,
            "more": len(rows) > MAX_ROWS,
            "warnings": warnings,
        }

    def _resolve_parameters(self, cypher: str, inputs: Mapping[str, str]) -> dict[str, object]:
        """Convert `inputs` to values for the cookbook parameters that `cypher` uses."""
        used_names = re.findall(r"\$(\w+)", cypher)
        parameters = tuple(
            parameter for parameter in RECIPE_PARAMETERS if parameter.name in used_names
        )
        texts = {
            parameter.name: inputs.get(parameter.name, "").strip() or parameter.default
            for parameter in parameters
        }
        if missing_names := [name for name, text in texts.items() if text is None]:
            raise VasariError(f"Fill in ${missing_names[0]}, under the query.")
        recipe = Recipe("console", "", parameters, cypher)
        return resolve_query_parameters(self._session, recipe, texts)


def _execute_query(
    address: Address,
    cypher: str,
    parameters: Mapping[str, object],
    timeout_seconds: float,
    max_rows: int,
    plan_keyword: str | None,
) -> pd.DataFrame:
    """Run `cypher` on a new connection to `address`. This runs in the child process."""
    graph = Graph(address)
    try:
        if plan_keyword:
            return read_query_plan(
                graph, cypher, parameters, keyword=plan_keyword, timeout_seconds=timeout_seconds
            )
        rows = run_user_query(
            graph, cypher, parameters, timeout_seconds=timeout_seconds, max_rows=max_rows
        )
    finally:
        graph.close()
    if len(format_json(rows)) > MAX_RESULT_BYTES:
        raise VasariError(
            f"The result is over {MAX_RESULT_BYTES >> 20} MB. Return less data, or use `query()`."
        )
    return rows


def _remove_analysis_results(value: Any) -> Any:
    """Return `value` without the keys that name analysis results, at any depth."""
    if isinstance(value, dict):
        return {
            key: _remove_analysis_results(item)
            for key, item in value.items()
            if not _ANALYSIS_RESULT_PATTERN.search(key)
        }
    return list(map(_remove_analysis_results, value)) if isinstance(value, list) else value
