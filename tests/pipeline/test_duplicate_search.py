import numpy as np

from tests.analytics.duplicates.test_detection import FINGERPRINTS, TRANSFORMS, make_variant
from vasari.analytics.duplicates.descriptors import VIEWS
from vasari.analytics.duplicates.detection import find_duplicates
from vasari.analytics.duplicates.sketches import find_nearest_works
from vasari.graph.analysis_inputs import read_fingerprints, read_works
from vasari.pipeline import duplicate_search
from vasari.session.cache import ArrayCache


def test_find_nearest_works_finds_original_and_variant_from_either_side():
    variants = [make_variant(transform, index) for index, transform in enumerate(TRANSFORMS)]
    sketches = np.zeros((len(FINGERPRINTS) + len(variants), len(VIEWS), 2), np.uint64)
    find_duplicates(FINGERPRINTS + variants, sketches_out=sketches)
    pairs = np.arange(len(variants))[:, None] + [0, len(FINGERPRINTS)]
    for queries in pairs.T:
        assert np.sort(find_nearest_works(sketches, queries, 2)).tolist() == pairs.tolist()


def test_update_reads_only_shortlist_and_finds_same_pairs(demo_workspace, tmp_path, monkeypatch):
    graph, read_counts = demo_workspace._session.graph, []
    works = read_works(graph)

    pair = FINGERPRINTS[3], make_variant("crop", 3)
    replacements = dict(zip(works["id"][[5, 90]], pair, strict=True))

    def read_with_duplicate(graph, ids, **options):
        read_counts.append(len(ids))
        stored = read_fingerprints(graph, ids, **options)
        return list(map(replacements.get, ids, stored, strict=True))

    monkeypatch.setattr(duplicate_search, "_MIN_CACHED_WORKS", 0)
    monkeypatch.setattr(duplicate_search, "_SHORTLIST_SIZE", 4)
    monkeypatch.setattr(duplicate_search, "read_fingerprints", read_with_duplicate)
    expected, _ = duplicate_search.match_fingerprints(graph, works, None, tmp_path / "full")
    assert expected[["a", "b"]].to_numpy().tolist() == [[5, 90]]

    is_new = works.index.isin(expected["b"])
    duplicate_search.match_fingerprints(graph, works[~is_new], None, tmp_path)
    ArrayCache(tmp_path, "next").delete_other_runs()
    read_counts.clear()
    actual, is_complete = duplicate_search.match_fingerprints(graph, works, is_new, tmp_path)
    assert actual.equals(expected)
    assert is_complete
    assert sum(read_counts) <= 5 * is_new.sum()

    no_pairs, _ = duplicate_search.match_fingerprints(graph, works, is_new & False, tmp_path)
    assert no_pairs.empty
