import numpy as np
import pandas as pd
import pytest

from tests.analytics.builders import make_compositions
from vasari.analytics.formal_layers import compute_formal_vectors
from vasari.analytics.ghsom.slots import SlotEncoder
from vasari.analytics.multiplex import Multiplex, fit_layers
from vasari.analytics.neighbour_joining import compute_tree_distances
from vasari.analytics.vocabulary import fit_vocabulary
from vasari.concepts.relations import binary_relations
from vasari.records.analysis import AnalysisSettings
from vasari.records.image_features import RELATIONS
from vasari.registry.layers import COMBINED_LAYER, COMPRESSION_LAYER

SLOT_COUNT = 7  # the maximum number of regions in `make_compositions`


@pytest.fixture(scope="module")
def encoder():
    compositions = make_compositions(40)
    vocabulary = fit_vocabulary(compositions.table)
    vectors = dict(compute_formal_vectors(compositions, vocabulary))
    vectors[COMPRESSION_LAYER] = np.random.default_rng(0).random((40, 8))
    multiplex = Multiplex(pd.DataFrame(), AnalysisSettings(), fit_layers(vectors, {}), vectors, {})
    indices = np.arange(5, 40)
    return SlotEncoder(multiplex, indices, compositions.take(indices), vocabulary)


def test_encode_layer_scales_and_pads_region_measure(encoder):
    areas, offsets = encoder.compositions.table["area"], encoder.compositions.offsets
    scaled = (areas - areas.min()) / np.ptp(areas)
    for row, slots in enumerate(encoder.encode_layer("area").numeric):
        values = scaled[offsets[row] : offsets[row + 1]]
        np.testing.assert_allclose(slots, np.pad(values, (0, SLOT_COUNT - len(values))), atol=1e-3)


def test_encode_layer_stores_relation_per_pair_of_slots(encoder):
    compositions, column = encoder.compositions, RELATIONS.index("lightness_contrast")
    slots = encoder.encode_layer("lightness_contrast").numeric
    for row, region_count in enumerate(np.diff(compositions.offsets)):
        for pair, (i, j) in enumerate(zip(*np.triu_indices(SLOT_COUNT, 1), strict=True)):
            regions = compositions.offsets[row] + np.array([[i], [j]])
            is_occupied = j < region_count
            expected = (
                binary_relations(compositions.table, *regions)[0, column] if is_occupied else 0
            )
            assert slots[row, pair] == pytest.approx(expected, abs=1e-3)


def test_encode_layer_uses_tree_distances_for_shape_classes(encoder):
    [shapes] = encoder.encode_layer("shape").categorical
    distances = compute_tree_distances(encoder.vocabulary.tree)
    expected = (distances / distances.max()) ** 2
    np.testing.assert_allclose(shapes.squared_distances[:-1, :-1], expected, atol=1e-6)
    empty_counts = (shapes.codes == len(distances)).sum(axis=1)
    assert (empty_counts == SLOT_COUNT - np.diff(encoder.compositions.offsets)).all()


def test_encode_layer_weights_members_of_aggregate_equally(encoder):
    combined = encoder.encode_layer(COMBINED_LAYER)
    assert len(combined) == 35
    assert combined.compute_variance() == pytest.approx(3, rel=0.01)
