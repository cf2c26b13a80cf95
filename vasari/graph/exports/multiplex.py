"""Export of the multiplex as muxViz and pymnet edge lists. Works and layers are numbered from 1."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from vasari.graph.exports.column_types import INTEGER, STRING, build_record_batch
from vasari.graph.exports.source import ExportSource
from vasari.graph.exports.tabular import TableStream, write_csv
from vasari.progress import create_progress_bar
from vasari.records.works import WORK_COLUMNS

_PYMNET_EDGES_FILENAME = "pymnet.edges"
_MUXVIZ_EDGES_FILENAME = "muxviz.edges"
_LAYERS_FILENAME = "layers.txt"
_LAYOUT_FILENAME = "layout.txt"
_CONFIG_FILENAME = "muxviz_config.txt"
_NODES_FILENAME = "nodes.csv"

MULTIPLEX_FILENAMES = (
    _PYMNET_EDGES_FILENAME,
    _MUXVIZ_EDGES_FILENAME,
    _LAYERS_FILENAME,
    _LAYOUT_FILENAME,
    _CONFIG_FILENAME,
    _NODES_FILENAME,
)


def write_multiplex(source: ExportSource, directory: Path) -> Counter[str]:
    """Write `MULTIPLEX_FILENAMES` into `directory`.

    The edges are the echoes, from the earlier work to the later, weighted by their implication.

    Returns
    -------
    Counter
        The counts of `works`, `layers` and `edges`.
    """
    edge_count = 0
    with (
        (directory / _PYMNET_EDGES_FILENAME).open("wb") as pymnet_file,
        (directory / _MUXVIZ_EDGES_FILENAME).open("wb") as muxviz_file,
        create_progress_bar("Exporting", len(source.layers), "layers") as progress,
    ):
        for layer_number, name in enumerate(source.layers, 1):
            network = source.networks[name]
            earlier, later = network.earlier[network.echoes] + 1, network.later[network.echoes] + 1
            layer, weight = np.full(len(later), layer_number), network.implication[network.echoes]
            for file, columns, delimiter in (
                (pymnet_file, [layer, earlier, later, weight], "\t"),
                (muxviz_file, [earlier, layer, later, layer, weight], " "),
            ):
                table = pa.table(columns, names=[str(index) for index in range(len(columns))])
                options = csv.WriteOptions(include_header=False, delimiter=delimiter)
                csv.write_csv(table, file, options)
            edge_count += len(later)
            progress.update()
    _write_numbered_labels(directory / _LAYERS_FILENAME, "layerID layerLabel", source.layers)
    _write_numbered_labels(directory / _LAYOUT_FILENAME, "nodeID nodeLabel", source.ids)
    config = f"{_MUXVIZ_EDGES_FILENAME};{_LAYERS_FILENAME};{_LAYOUT_FILENAME}\n"
    (directory / _CONFIG_FILENAME).write_text(config, encoding="utf-8", newline="\n")
    _write_node_table(source, directory / _NODES_FILENAME)
    return Counter(works=len(source.ids), layers=len(source.layers), edges=edge_count)


def _write_numbered_labels(path: Path, header: str, labels: Sequence[str]) -> None:
    lines = (f"{number} {'_'.join(label.split())}\n" for number, label in enumerate(labels, 1))
    path.write_text(f"{header}\n{''.join(lines)}", encoding="utf-8", newline="\n")


def _write_node_table(source: ExportSource, path: Path) -> None:
    """Write each node's `WORK_COLUMNS` as CSV, since muxViz's files cannot hold spaces."""
    columns = {"nodeID": INTEGER} | dict.fromkeys(WORK_COLUMNS, STRING) | {"year": INTEGER}
    works_by_id = {
        row["id"]: {key: row.get(key) for key in columns}
        for row in source.stream_properties("works")
    }
    rows = [
        works_by_id[work_id] | {"nodeID": number} for number, work_id in enumerate(source.ids, 1)
    ]
    write_csv(TableStream(columns, [build_record_batch(rows, columns)]), path)
