"""An analysis reports approximate neighbours for as long as it has them."""

from vasari.analytics import neighbours
from vasari.analytics.neighbour_search import approximate
from vasari.analytics.neighbour_search.exact import search_exactly


def test_analysis_reports_approximate_neighbours(ingested_workspace, monkeypatch):
    def search_as_if_approximately(problem):  # The workspace is too small for a real index.
        approximate._sample_recalls.get().append(0.995)
        return search_exactly(problem)

    def find_reports():
        status = ingested_workspace.status().to_csv()
        return "approximate neighbours" in status, "Faiss" in ingested_workspace.cite().paragraph

    with monkeypatch.context() as patch:
        patch.setattr(neighbours, "search_exactly", search_as_if_approximately)
        ingested_workspace.analyze(neighbours=3)
    assert find_reports() == (True, True)
    ingested_workspace.analyze(update=True)
    assert find_reports() == (True, True)
    ingested_workspace.analyze(neighbours=3)
    assert find_reports() == (False, False)
