from tests.assertions import query_scalar
from vasari.graph.skipped_files import SkippedFile, read_skipped_files, update_skipped_files


def test_update_skipped_files_replaces_resolved_entries(empty_workspace):
    graph = empty_workspace._session.graph
    empty = SkippedFile("/images/a.jpg", "a.jpg", "empty")
    damaged = SkippedFile("/images/b.jpg", "b.jpg", "damaged")
    update_skipped_files(graph, [], [damaged, empty])
    assert read_skipped_files(graph) == [empty, damaged]

    update_skipped_files(graph, [empty.path, damaged.path], [empty])
    assert read_skipped_files(graph) == [empty]
    assert query_scalar(empty_workspace, "MATCH (node:Skipped) RETURN properties(node)") == {
        "id": "skipped:/images/a.jpg",
        "path": "/images/a.jpg",
        "file": "a.jpg",
        "reason": "empty",
    }
