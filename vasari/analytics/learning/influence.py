"""Link prediction: rank the possible sources of each artist, given the documented influences.

An array of edges has shape (2, edges). Row 0 holds the sources, and row 1 the artists they
influenced.
"""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor, nn
from torch_geometric.nn import SimpleConv

from vasari.analytics.learning.artist_features import ArtistFeatures
from vasari.analytics.learning.cross_validation import FOLD_COUNT, ModelComparison, split_by_group
from vasari.analytics.learning.training import train_model, use_seed
from vasari.records.arrays import FloatArray, IntArray

MODELS = ("blind", "linear", "linear with fame", "network")
MAX_SOURCES = 5

_TARGET_BATCH_SIZE = 64
_MASKED_LOGIT = -1e9


class SourceRanker(nn.Module):
    """Score every artist as a source of a target, as a correction to the baseline score.

    No message depends on the documented edges into the target itself.

    Parameters
    ----------
    artists : ArtistFeatures
        Features of all artists.
    edges : ndarray of shape (2, edges)
        Documented influences.
    model : str
        One of `MODELS`. ``"linear"`` adds a weighted sum of the pair's features. ``"linear with
        fame"`` also counts the source's documented followers. ``"network"`` also lets the target
        attend to similar artists, and propagates that attention back along `edges` to their
        sources. Before `fit`, every model gives the baseline score, which is ``"blind"``.
    """

    def __init__(self, artists: ArtistFeatures, edges: IntArray, model: str) -> None:
        super().__init__()
        self._artists, self._model = artists, model
        self._edges = torch.from_numpy(edges)
        self._has_source = torch.zeros(len(artists)).index_fill(0, self._edges[1], 1)
        self._baseline_weights = torch.from_numpy(artists.baseline_weights)
        self._affinity_weights = torch.from_numpy(artists.affinity_weights)
        self.feature_weights = nn.Parameter(torch.zeros(artists.feature_count))
        self.attention_weights = nn.Parameter(torch.zeros(artists.feature_count))
        self.message_weights = nn.Parameter(torch.zeros(2))
        self.reverse_conv = SimpleConv("sum", flow="target_to_source")

    def forward(self, targets: Tensor) -> Tensor:
        """Return the log probability of each source of `targets`, with shape (targets, artists)."""
        artists, indices = self._artists, targets.numpy()
        features = torch.from_numpy(artists.compute_pair_features(indices))
        logits = torch.tensordot(self._baseline_weights + self.feature_weights, features, dims=1)
        if self._model != "linear":
            peers = self._has_source * (torch.arange(len(artists)) != targets[:, None])
            logits = logits + self.message_weights[0] * self._propagate_to_sources(peers)
        if self._model == "network":
            weights = self._affinity_weights + self.attention_weights
            affinity = torch.tensordot(weights, features, dims=1)
            attention = affinity.masked_fill(peers == 0, _MASKED_LOGIT).softmax(dim=1)
            logits = logits + self.message_weights[1] * self._propagate_to_sources(
                attention * peers.sum(1, keepdim=True)
            )
        is_candidate = torch.from_numpy(artists.get_candidate_mask(indices))
        return logits.masked_fill(~is_candidate, _MASKED_LOGIT).log_softmax(dim=1)

    def fit(self, seed: int) -> Self:
        """Maximize the likelihood of the documented sources, with an L2 penalty on the weights."""
        sources, targets = self._edges

        def compute_loss(batch: Tensor) -> Tensor:
            edges, rows = torch.nonzero(targets[:, None] == batch, as_tuple=True)
            penalty = (
                4 * self.feature_weights.square().sum() + 4 * self.attention_weights.square().sum()
            )
            penalty = penalty + self.message_weights.square().sum() / 2
            return penalty / len(targets) - self(batch)[rows, sources[edges]].mean()

        # Each step alternates between NumPy and PyTorch, whose idle threads spin on the same cores.
        with use_seed(seed), threadpool_limits(1):
            train_model(
                self,
                compute_loss,
                targets.unique(),
                batch_size=_TARGET_BATCH_SIZE,
                step_count=120,
                learning_rate=0.05,
            )
        return self

    def _propagate_to_sources(self, peer_weights: Tensor) -> Tensor:
        """Return log(1 + x), where x sums `peer_weights` over each artist's followers."""
        return self.reverse_conv(peer_weights.T, self._edges).T.log1p()


def split_edges(
    edges: IntArray, artist_count: int, seed: int
) -> Iterator[tuple[IntArray, IntArray]]:
    """Split `edges` into (train, test) pairs by influenced artist, shuffled with `seed`.

    The training edges include no edge to or from a test artist.
    """
    targets = np.unique(edges[1])
    for _, test_artists in split_by_group(targets, np.arange(artist_count), FOLD_COUNT, seed):
        is_training = ~np.isin(edges, test_artists).any(axis=0)
        yield edges[:, is_training], edges[:, np.isin(edges[1], test_artists)]


def evaluate_split(
    artists: ArtistFeatures, train_edges: IntArray, test_edges: IntArray, seed: int
) -> pd.DataFrame:
    """Fit each of `MODELS` to `train_edges`, and rank the source of each of `test_edges`.

    Returns
    -------
    DataFrame
        One row per test edge, with its `target` and one column per model: the reciprocal of the
        source's rank. Tied sources get their mean rank.
    """
    ranks: dict[str, list[FloatArray]] = {model: [] for model in MODELS}
    for model in MODELS:
        is_trained = model != "blind" and train_edges.size
        ranker = SourceRanker(artists, train_edges, model)
        ranker = ranker.fit(seed) if is_trained else ranker.requires_grad_(False)
        for sources, targets in torch.from_numpy(test_edges).split(_TARGET_BATCH_SIZE, dim=1):
            scores = ranker(targets)
            true_scores = scores.gather(1, sources[:, None])
            higher, tied = (scores > true_scores).sum(1), (scores == true_scores).sum(1)
            ranks[model].append((higher + (tied + 1) / 2).numpy())
    reciprocal_ranks = {model: 1 / np.concatenate(ranks[model]) for model in MODELS}
    return pd.DataFrame(reciprocal_ranks).assign(target=test_edges[1])


def compare_models(evaluations: pd.DataFrame) -> ModelComparison:
    """Build the comparison of `MODELS` from concatenated results of `evaluate_split`."""
    results = {model: evaluations[model].to_numpy(float) for model in MODELS}
    return ModelComparison("mean reciprocal rank", results, evaluations["target"].to_numpy())


def predict_links(artists: ArtistFeatures, edges: IntArray, seed: int) -> pd.DataFrame:
    """Fit the network to all `edges`, and predict each artist's likeliest undocumented sources.

    Returns
    -------
    DataFrame
        Up to `MAX_SOURCES` rows per artist, with `source`, `target`, `rank` (from 1), `score` and
        `lift`. `score` is the source's probability among all possible sources, including the
        documented ones. An early artist has few, so `lift` is its ratio to a uniform probability.
    """
    ranker, tables = SourceRanker(artists, edges, "network").fit(seed), []
    for targets in np.array_split(np.arange(len(artists)), len(artists) // _TARGET_BATCH_SIZE + 1):
        is_candidate = artists.get_candidate_mask(targets)
        probabilities = ranker(torch.from_numpy(targets)).exp().numpy().astype(float) * is_candidate
        documented, target_rows = np.nonzero(edges[1][:, None] == targets)
        probabilities[target_rows, edges[0][documented]] = 0
        top_sources = _select_top_columns(probabilities, MAX_SOURCES)
        rows, ranks = np.nonzero(np.take_along_axis(probabilities, top_sources, axis=1))
        sources = top_sources[rows, ranks]
        table = pd.DataFrame({"source": sources, "target": targets[rows], "rank": ranks + 1})
        scores = probabilities[rows, sources]
        tables.append(table.assign(score=scores, lift=scores * is_candidate.sum(axis=1)[rows]))
    return pd.concat(tables, ignore_index=True)


def _select_top_columns(scores: FloatArray, count: int) -> IntArray:
    """Return the columns of each row's `count` highest `scores`, the first column among ties."""
    remaining, columns = scores.copy(), []
    for _ in range(min(count, scores.shape[1])):
        columns.append(remaining.argmax(axis=1))
        remaining[np.arange(len(scores)), columns[-1]] = -np.inf
    return np.column_stack(columns)
