import numpy as np
from sklearn.metrics import homogeneity_score

from tests.analytics.ghsom.builders import make_uniform_attributes
from vasari.analytics.ghsom.attributes import Attributes, CategoricalAttributes
from vasari.analytics.ghsom.hierarchy import assign_bounded_clusters, fit_ghsom


def get_first_level_labels(clusters, size):
    labels = np.zeros(size, dtype=int)
    for cluster in clusters:
        labels[cluster.work_indices] = cluster.path[0]
    return labels


def test_ghsom_groups_related_classes_only_with_tree_distances():
    rng = np.random.default_rng(1)
    work_families = np.arange(200) % 2
    codes = work_families[:, None] * 50 + rng.integers(50, size=(200, 1))
    class_families = np.arange(100) // 50
    nominal = 1 - np.eye(100)
    tree = np.where(class_families[:, None] == class_families, 0.01, 1) * nominal

    def compute_homogeneity(squared_distances):
        categorical = CategoricalAttributes(codes, squared_distances.astype(np.float32))
        clusters = fit_ghsom(Attributes(np.empty((200, 0)), (categorical,)))
        return homogeneity_score(work_families, get_first_level_labels(clusters, 200))

    assert compute_homogeneity(tree) == 1
    assert compute_homogeneity(nominal) < 0.3


def test_ghsom_expands_half_of_first_level_to_at_most_three_levels():
    attributes = make_uniform_attributes(1500)
    clusters = fit_ghsom(attributes)
    first_level = [cluster.work_indices for cluster in clusters if len(cluster.path) == 1]
    assert sorted(np.concatenate(first_level)) == list(range(1500))
    expanded = {cluster.path[0] for cluster in clusters if len(cluster.path) == 2}
    assert len(expanded) == len(first_level) // 2
    assert max(len(cluster.path) for cluster in fit_ghsom(attributes, tau2=0)) == 3
    for parent in clusters:
        assert (np.diff(parent.quantization_errors) >= 0).all()
        children = [child.work_indices for child in clusters if child.path[:-1] == parent.path]
        if children:
            assert sorted(np.concatenate(children)) == sorted(parent.work_indices)


def test_bounded_clusters_are_determined_by_seed():
    first, same_seed, other_seed = (
        assign_bounded_clusters(make_uniform_attributes(300), 40, seed=seed) for seed in (0, 0, 1)
    )
    assert (first == same_seed).all()
    assert (first != other_seed).any()


def test_bounded_clusters_respect_max_size_for_identical_works():
    identical = np.zeros((300, 6), dtype=np.float32)
    attributes = Attributes(np.vstack([make_uniform_attributes(700).numeric, identical]))
    sizes = np.bincount(assign_bounded_clusters(attributes, 50))
    assert sizes.min() >= 1
    assert sizes.max() <= 50
    assert len(sizes) < 150
