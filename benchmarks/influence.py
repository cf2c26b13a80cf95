"""Evaluate the computed influence scores against a table of documented influences.

python benchmarks/influence.py WORKSPACE influences.csv
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from artist_split import is_held_out

import vasari
from vasari.analytics.influence.artist_links import ArtistInfluenceModel
from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.multiplex import Multiplex
from vasari.pipeline.influence.artist_facts import collect_artist_facts
from vasari.records.arrays import BoolArray
from vasari.session.stored_analysis import StoredAnalysis

BOOTSTRAP_SAMPLE_COUNT = 2000
SPLIT_COUNT = 10


def compute_reciprocal_ranks(
    multiplex: Multiplex, artists: pd.DataFrame, documented: pd.DataFrame
) -> pd.DataFrame:
    """Rank each documented source among the artists whose first work precedes the target's last.

    Parameters
    ----------
    multiplex
        The analyzed collection.
    artists
        The result of `collect_artist_facts`.
    documented
        Artists' names in the columns `influencer` and `influenced`.

    Returns
    -------
    DataFrame
        One row per documented pair that the dates allow, indexed by the target's name. The
        columns are the reciprocal ranks by `prior`, `resemblance`, `score` and `baseline`, which
        favours many works and a career about ten years earlier. Ties get their mean rank.
    """
    space = DiscriminantSpace.from_multiplex(multiplex)
    pairs = ArtistInfluenceModel(space, artists).score_pairs()
    names = pd.Index(artists["name"][space.artist_ids])
    years_by_artist = [
        np.floor(space.timeline.time[space.get_work_indices(index)]) for index in range(len(names))
    ]
    first_years = np.array([years.min() for years in years_by_artist])
    last_years = np.array([years.max() for years in years_by_artist])
    median_years = np.array([np.median(years) for years in years_by_artist])
    work_counts = np.array([len(years) for years in years_by_artist])

    # Every matrix is indexed by [source, target].
    is_candidate = (first_years[:, None] < last_years) & ~np.eye(len(names), dtype=bool)
    sources = names.get_indexer(documented["influencer"])
    targets = names.get_indexer(documented["influenced"])
    is_valid = (sources >= 0) & (targets >= 0) & is_candidate[sources, targets]
    sources, targets = sources[is_valid], targets[is_valid]

    year_gaps = median_years - median_years[:, None]
    scores = {"baseline": np.sqrt(work_counts)[:, None] / (10 + np.abs(year_gaps - 10))}
    for column in ("prior", "resemblance", "score"):
        scores[column] = np.full(is_candidate.shape, -np.inf)
        scores[column][pairs["source"], pairs["target"]] = pairs[column]
    reciprocal_ranks = {}
    for column, matrix in scores.items():
        true_scores, candidate_scores = matrix[sources, targets], matrix[:, targets]
        higher_counts = ((candidate_scores > true_scores) & is_candidate[:, targets]).sum(axis=0)
        tied_counts = ((candidate_scores == true_scores) & is_candidate[:, targets]).sum(axis=0)
        reciprocal_ranks[column] = 1 / (higher_counts + (tied_counts + 1) / 2)
    return pd.DataFrame(reciprocal_ranks, index=names[targets])


def select_works(multiplex: Multiplex, mask: BoolArray) -> Multiplex:
    """Return `multiplex` with only the works and vectors where `mask` is true."""
    vectors = {layer: rows[mask] for layer, rows in multiplex.vectors.items()}
    return replace(multiplex, works=multiplex.works[mask], vectors=vectors)


def print_rank_metrics(reciprocal_ranks: pd.DataFrame, rng: np.random.Generator) -> None:
    """Print each column's mean, and its ratio to the baseline's with a bootstrap interval."""
    # The ranks of one target's sources are correlated, so targets are resampled instead of pairs.
    sums = reciprocal_ranks.groupby(level=0).sum()
    weights = rng.multinomial(len(sums), np.full(len(sums), 1 / len(sums)), BOOTSTRAP_SAMPLE_COUNT)
    for column, values in reciprocal_ranks.items():
        ratio = values.mean() / reciprocal_ranks["baseline"].mean()
        resampled_ratios = weights @ sums[column] / (weights @ sums["baseline"])
        low, high = np.percentile(resampled_ratios, [2.5, 97.5])
        print(
            f"{column}: MRR {values.mean():.3f}, top 10 {np.mean(values >= 0.1):.0%}, "
            f"ratio {ratio:.2f} (95% interval {low:.2f} to {high:.2f})"
        )


def print_development_and_test_ratios(reciprocal_ranks: pd.DataFrame) -> None:
    """Print the ratio of `score` to the baseline on the two fixed halves of the targets.

    The weights were chosen on the artists whose name has an even first byte of SHA-256.
    """
    parities = [int(is_held_out(name)) for name in reciprocal_ranks.index]
    for parity, half in reciprocal_ranks.groupby(np.array(parities)):
        ratio = half["score"].mean() / half["baseline"].mean()
        print(f"{('development', 'test')[parity]} half, {len(half)} pairs: ratio {ratio:.2f}")


def print_split_half_ratios(
    multiplex: Multiplex, artists: pd.DataFrame, documented: pd.DataFrame, rng: np.random.Generator
) -> None:
    """Print the ratio of `score` to the baseline on random halves of the works and the artists."""
    works = multiplex.works
    for unit, labels in {"works": works["id"], "artists": works["artist"]}.items():
        group_indices = pd.factorize(labels)[0]
        masks = [(rng.random(len(works)) < 0.5)[group_indices] for _ in range(SPLIT_COUNT)]
        halves = [select_works(multiplex, half) for mask in masks for half in (mask, ~mask)]
        means = pd.DataFrame(
            [compute_reciprocal_ranks(half, artists, documented).mean() for half in halves]
        )
        ratio = means["score"].sum() / means["baseline"].sum()
        deviation = (means["score"] / means["baseline"]).std()
        print(f"halves of the {unit}: ratio {ratio:.2f}, standard deviation {deviation:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="an analysed workspace")
    parser.add_argument("table", type=Path, help="CSV file with influencer and influenced columns")
    args = parser.parse_args()

    documented = pd.read_csv(args.table)[["influencer", "influenced"]].drop_duplicates()
    with vasari.open(args.workspace) as workspace:
        links = workspace.influences()
        pair_count = len(workspace.influences(all_pairs=True))
        artists = collect_artist_facts(workspace._session.graph)
        analysis = StoredAnalysis(workspace._session)
        multiplex = replace(analysis.multiplex, vectors=dict(analysis.vectors))

    rng = np.random.default_rng(0)
    reciprocal_ranks = compute_reciprocal_ranks(multiplex, artists, documented)
    print_rank_metrics(reciprocal_ranks, rng)
    print_development_and_test_ratios(reciprocal_ranks)
    expected_hits = len(reciprocal_ranks) * len(links) / pair_count
    print(
        f"{len(links):,} links of {pair_count:,} pairs include {len(links.merge(documented))} of "
        f"{len(reciprocal_ranks)} documented ones; random pairs would include {expected_hits:.1f}"
    )
    print_split_half_ratios(multiplex, artists, documented, rng)


if __name__ == "__main__":
    main()
