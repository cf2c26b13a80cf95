"""A graph neural network for labels: classify each work, then propagate along the graph.

It predicts and then propagates, as APPNP does, but it learns a weight for each relation.

References
----------
Gasteiger, Bojchevski and Günnemann (2019), arXiv:1810.05997.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch_geometric.data import HeteroData
from torch_geometric.nn import MLP, SimpleConv

from vasari.analytics.authorship import build_authorship_matrix
from vasari.analytics.learning.cross_validation import split_by_group
from vasari.analytics.learning.label_encoding import LabelEncoder, YearEncoder
from vasari.analytics.learning.training import train_model, use_seed
from vasari.analytics.neighbours import find_neighbours_by_other_artists
from vasari.records.arrays import FloatArray, IntArray

type FitPredict = Callable[[IntArray], FloatArray]
"""Maps the indices of the training works to class probabilities of shape (works, classes)."""

_RESEMBLES = ("artwork", "resembles", "artwork")
_SAME_ARTIST = ("artwork", "same_artist", "artwork")
_CREATED = ("artist", "created", "artwork")

_OTHER_ARTIST_NEIGHBOUR_COUNT = 15
_SAME_ARTIST_NEIGHBOUR_COUNT = 6
_CLASSIFIER_COUNT = 4
_ARTIST_LABEL_KIND_COUNT = 2  # the last kinds of evidence: labels of the artist's other works
_WORK_BATCH_SIZE = 4096


def build_label_graph(
    visual_features: FloatArray, date_features: FloatArray, artist_indices: IntArray
) -> HeteroData:
    """Build a graph with edges to each work from its artists and from its nearest neighbours.

    Neighbours by the same artist and by other artists are separate relations. The edges of the
    multiplex are unsuitable: their direction leaks dates, and undated works have none.

    Parameters
    ----------
    visual_features, date_features : ndarray of shape (works, features)
        Node features. Neighbours are found on their concatenation.
    artist_indices : ndarray of shape (works, max_artists)
        The artists of each work, padded with -1.
    """
    graph, features = HeteroData(), np.hstack([visual_features, date_features])
    graph["artwork"].x = torch.from_numpy(visual_features)
    graph["artwork"].date = torch.from_numpy(date_features)
    authorship = build_authorship_matrix(artist_indices)
    graph["artist"].num_nodes = authorship.shape[0]
    graph[_CREATED].edge_index = torch.from_numpy(np.array(authorship.nonzero(), dtype=np.int64))
    neighbours, _ = find_neighbours_by_other_artists(
        features, artist_indices, _OTHER_ARTIST_NEIGHBOUR_COUNT
    )
    graph[_RESEMBLES].edge_index = _build_edge_index(np.arange(len(features)), neighbours)
    same_artist_edges = [torch.empty(2, 0, dtype=torch.long)]
    for work_indices in np.split(authorship.indices, authorship.indptr[1:-1]):
        if len(work_indices) > 1:
            no_artists = np.full((len(work_indices), 1), -1)
            neighbours, _ = find_neighbours_by_other_artists(
                features[work_indices], no_artists, _SAME_ARTIST_NEIGHBOUR_COUNT
            )
            same_artist_edges.append(_build_edge_index(work_indices, neighbours))
    graph[_SAME_ARTIST].edge_index = torch.cat(same_artist_edges, dim=1)
    return graph


def predict_probabilities(
    graph: HeteroData,
    train_indices: IntArray,
    encoder: LabelEncoder,
    groups: IntArray,
    linear_model: FitPredict,
    seed: int,
) -> FloatArray:
    """Train the network, and predict the class probabilities of every work.

    Parameters
    ----------
    graph : HeteroData
        From `build_label_graph`.
    train_indices : ndarray of int
        The only works whose labels are used.
    encoder : LabelEncoder
        Fitted to the labels of `train_indices`, in that order.
    groups : ndarray of shape (works,)
        Artist groups, for out-of-fold predictions.
    linear_model : callable
        Its predictions are averaged with those of `NodeClassifier`.
    seed : int
        Seed for folds, initialization, dropout and batches.

    Returns
    -------
    ndarray of shape (works, classes)
    """
    codes = torch.full((graph["artwork"].num_nodes,), -1)
    codes[train_indices] = torch.from_numpy(encoder.codes)
    targets = torch.from_numpy(encoder.targets)[codes] * (codes >= 0)[:, None]
    with use_seed(seed):
        log_probabilities = _predict_out_of_fold(
            graph, targets, train_indices, groups, linear_model, seed
        )
        evidence = _collect_evidence(graph, log_probabilities, targets)
        combiner = EvidenceCombiner(evidence.shape[-1])
        loss_function = (
            _compute_ranked_probability_score if isinstance(encoder, YearEncoder) else cross_entropy
        )

        def compute_loss(batch: Tensor) -> Tensor:
            masked = evidence[batch]
            masked[::2, :, -_ARTIST_LABEL_KIND_COUNT:] = 0  # treat half as by an unseen artist
            return loss_function(combiner(masked), codes[batch])

        train_model(
            combiner,
            compute_loss,
            torch.from_numpy(train_indices),
            batch_size=512,
            step_count=80,
            learning_rate=0.1,
        )
    return torch.cat(
        [combiner(batch).softmax(dim=1) for batch in evidence.split(_WORK_BATCH_SIZE)]
    ).numpy()


class NodeClassifier(nn.Module):
    """Compute class logits from one work's features: an MLP with a linear skip connection."""

    def __init__(self, feature_count: int, class_count: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.4)
        self.linear = nn.Linear(feature_count, class_count)
        self.mlp = MLP([feature_count, 128, class_count], dropout=0.5, norm=None, act="gelu")

    def forward(self, visual_features: Tensor, date_features: Tensor) -> Tensor:
        features = torch.cat([self.dropout(visual_features), date_features], dim=1)
        return self.linear(features) * 0.3 + self.mlp(features)


class EvidenceCombiner(nn.Module):
    """Combine `evidence` of shape (works, classes, kinds) with one positive weight per kind.

    A larger model overfits to the training artists. Works whose artist has other labelled works use
    a second set of weights.
    """

    def __init__(self, kind_count: int) -> None:
        super().__init__()
        self.log_weights = nn.Parameter(torch.zeros(2, kind_count))

    def forward(self, evidence: Tensor) -> Tensor:
        has_artist_labels = evidence[..., -_ARTIST_LABEL_KIND_COUNT:].sum(dim=(1, 2)) > 0
        weights = self.log_weights.exp()[has_artist_labels.long()]
        return torch.einsum("wck,wk->wc", evidence, weights)


def _predict_out_of_fold(
    graph: HeteroData,
    targets: Tensor,
    train_indices: IntArray,
    groups: IntArray,
    linear_model: FitPredict,
    seed: int,
) -> Tensor:
    """Average the log probabilities of `linear_model` and `NodeClassifier` for every work.

    Works by a training artist are predicted by models that were trained without that artist, so
    that `EvidenceCombiner` learns how reliable a prediction for an unseen artist is.
    """

    def predict_linear(indices: IntArray) -> Tensor:
        return torch.from_numpy(linear_model(indices)).add(1e-4).log().float()

    splits = list(split_by_group(train_indices, groups, _CLASSIFIER_COUNT, seed))
    fold_predictions = torch.stack(
        [_predict_log_probabilities(graph, targets, train) for train, _ in splits]
    )
    logits = (fold_predictions.mean(dim=0) + predict_linear(train_indices)) / 2
    for (train, test), predictions in zip(splits, fold_predictions, strict=True):
        is_held_out = torch.from_numpy(np.isin(groups, groups[test]))
        logits[is_held_out] = ((predictions + predict_linear(train)) / 2)[is_held_out]
    return logits.log_softmax(dim=1)


def _predict_log_probabilities(
    graph: HeteroData, targets: Tensor, train_indices: IntArray
) -> Tensor:
    """Train a `NodeClassifier` on ``targets[train_indices]``, and apply it to every work."""
    visual, dates = graph["artwork"].x, graph["artwork"].date
    classifier = NodeClassifier(visual.shape[1] + dates.shape[1], targets.shape[1])

    def compute_loss(batch: Tensor) -> Tensor:
        logits = classifier(visual[batch], dates[batch])
        return cross_entropy(logits, targets[batch], label_smoothing=0.05)

    train_model(
        classifier,
        compute_loss,
        torch.from_numpy(train_indices),
        batch_size=128,
        step_count=int(np.clip(len(train_indices) // 10, 100, 2500)),
        learning_rate=0.005,
        weight_decay=0.5,
    )
    return classifier(visual, dates).log_softmax(dim=1)


def _collect_evidence(graph: HeteroData, predictions: Tensor, targets: Tensor) -> Tensor:
    """Aggregate the log probabilities `predictions` and the labels `targets` along each relation.

    The result has shape (works, classes, kinds). No kind includes the work's own label.
    """
    sum_conv, ones = SimpleConv("sum"), torch.ones(len(predictions), 1)
    created, artist_count = graph[_CREATED].edge_index, graph["artist"].num_nodes
    resembles, same_artist = graph[_RESEMBLES].edge_index, graph[_SAME_ARTIST].edge_index

    def sum_other_works(values: Tensor) -> Tensor:
        """Sum `values` over the other works by each work's artists."""
        artist_sums = sum_conv((values, None), created.flip(0), size=(len(values), artist_count))
        artists_per_work = torch.bincount(created[1], minlength=len(values))[:, None]
        work_sums = sum_conv((artist_sums, None), created, size=(artist_count, len(values)))
        return (work_sums - artists_per_work * values).round(decimals=3)

    def normalize_counts(counts: Tensor) -> Tensor:
        return counts / counts.sum(dim=1, keepdim=True).clamp(min=1)

    kinds = [
        predictions / 3,
        (sum_other_works(predictions) + predictions) / (sum_other_works(ones) + 1) / 3,
        (sum_conv(predictions, same_artist) + predictions) / (sum_conv(ones, same_artist) + 1) / 3,
        normalize_counts(sum_conv(targets, resembles)) / 3,
        normalize_counts(sum_other_works(targets).clamp(min=0)).sqrt() * 2,
        normalize_counts(sum_conv(targets, same_artist)) * 2,
    ]
    return torch.stack(kinds, dim=-1)


def _compute_ranked_probability_score(logits: Tensor, codes: Tensor) -> Tensor:
    """Compute an ordinal loss: the squared difference of the predicted and the true CDF."""
    true_cdf = torch.arange(logits.shape[1]) >= codes[:, None]
    return (logits.softmax(dim=1).cumsum(dim=1) - true_cdf.float()).square().sum(dim=1).mean()


def _build_edge_index(work_indices: IntArray, neighbours: IntArray) -> Tensor:
    """Build edges from each neighbour to its work. `neighbours` index `work_indices`, or are -1."""
    rows, slots = np.nonzero(neighbours >= 0)
    return torch.from_numpy(
        np.array([work_indices[neighbours[rows, slots]], work_indices[rows]], dtype=np.int64)
    )
