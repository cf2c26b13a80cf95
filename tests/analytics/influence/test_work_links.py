import numpy as np
import pandas as pd

from tests.analytics.influence.builders import (
    LAYER_WIDTHS,
    make_multiplex,
    make_style,
    make_unrelated_works,
    make_works,
)
from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.influence.echo_links import collect_echo_links
from vasari.analytics.influence.period_baseline import PeriodBaseline
from vasari.analytics.influence.pruning import MIN_LIFT
from vasari.analytics.influence.work_links import (
    MAX_SOURCES,
    MIN_SUPPORTING_LAYERS,
    find_best_matches,
    find_work_links,
    list_supporting_layers,
    match_artist_pairs,
    rank_source_work,
)
from vasari.records.analysis import Network
from vasari.registry.layers import RELATION_LAYERS


def find_links(rows):
    """Return the links of `rows`, with their artists and the years between their date ranges."""
    multiplex = make_multiplex(rows)
    links = find_work_links(DiscriminantSpace.from_multiplex(multiplex))
    sources, targets = (
        multiplex.works.loc[links[column]].reset_index(drop=True) for column in ("source", "target")
    )
    return links.reset_index(drop=True).assign(
        source_artist=sources["artists"].map("".join),
        target_artist=targets["artists"].map("".join),
        gap_years=targets["year_from"] - sources["year_to"],
    )


def select_artist_pair(links, source_artist, target_artist):
    return links[
        (links["source_artist"] == source_artist) & (links["target_artist"] == target_artist)
    ]


def test_work_links_rank_copy_first_and_satisfy_constraints():
    master = make_works("master", make_style(1), 1900)
    copy = {"artists": ["copyist"], "year": 1950, "vector": master[3]["vector"] + 0.01}
    links = find_links([*make_unrelated_works(), *master, copy])
    strongest = links.loc[links["score"].idxmax()]
    assert (strongest["source_artist"], strongest["target_artist"]) == ("master", "copyist")
    assert strongest["gap_years"] == 47
    assert strongest["score"] > 0.95
    assert strongest["lift"] > 5
    assert links["lift"].min() >= MIN_LIFT
    assert sorted(strongest["layers"]) == sorted(LAYER_WIDTHS)
    assert (links["gap_years"] > 0).all()
    assert (links["source_artist"] != links["target_artist"]).all()
    assert links["layers"].map(len).min() >= MIN_SUPPORTING_LAYERS
    assert links["target"].value_counts().max() <= MAX_SOURCES


def test_work_links_skip_nearer_works_by_same_artist():
    master = make_works("master", make_style(1), 1900)
    follower = make_works("follower", make_style(1) + 0.4 * make_style(2), 1920, 40, noise=0.2)
    links = find_links([*make_unrelated_works(), *master, *follower])
    incoming = links[links["target_artist"] == "follower"]
    assert set(incoming["source_artist"]) == {"master"}
    assert incoming["target"].nunique() > 30


def test_work_links_are_not_supported_by_layers_with_identical_vectors():
    rows = [
        *make_works("master", make_style(1), 1900, 1),
        *make_works("pupil", make_style(1), 1950, 1, noise=0.1),
    ]
    column_layers = np.repeat(list(LAYER_WIDTHS), list(LAYER_WIDTHS.values()))
    for row in rows:
        row["vector"][np.isin(column_layers, RELATION_LAYERS)] = 0  # as for a single region
    links = find_links([*make_unrelated_works(), *rows])
    [layers] = select_artist_pair(links, "master", "pupil")["layers"]
    assert not set(layers) & set(RELATION_LAYERS)


def test_work_links_include_anonymous_works():
    [original] = make_works("master", make_style(1), 1900, 1)
    copy = original | {"year": 1950, "vector": original["vector"] + 0.01}
    links = find_links([row | {"artists": []} for row in [*make_unrelated_works(), original, copy]])
    assert links.loc[links["score"].idxmax(), "gap_years"] == 50


def test_work_links_exclude_copy_with_overlapping_dates():
    [original] = make_works("master", make_style(1), 1900, 1)
    copy = original | {"artists": ["copyist"], "year": 1905, "year_from": 1900, "year_to": 1910}
    links = find_links([*make_unrelated_works(), original, copy])
    assert select_artist_pair(links, "master", "copyist").empty


def test_lifts_of_random_pairs_average_one():
    space = DiscriminantSpace.from_multiplex(make_multiplex(make_unrelated_works()))
    artists = space.timeline.artist_indices
    earlier, later = np.nonzero(np.triu(artists != artists.T))
    lifts = PeriodBaseline(space.timeline).compute_lifts(space.points, earlier, later)
    assert 0.95 < lifts.mean() < 1.05
    assert lifts.std() > 0.2


def test_best_matches_agree_with_brute_force():
    space = DiscriminantSpace.from_multiplex(make_multiplex(make_unrelated_works()))
    times = space.timeline.time
    distances = np.linalg.norm(space.points[:, None] - space.points, axis=2)
    sources, targets = np.arange(20, 200, 3), np.arange(1, 240, 3)
    nearest = [
        min((distances[i, j], i, j) for i in sources if times[i] < times[j])
        for j in targets
        if times[j] > times[sources].min()
    ]
    actual = np.transpose(find_best_matches(space, sources, targets)).tolist()
    assert actual == [[source, target] for _, source, target in sorted(nearest)]


def test_artist_pairs_match_like_single_pairs():
    space = DiscriminantSpace.from_multiplex(make_multiplex(make_unrelated_works()))
    works = [np.arange(start, stop, 3) for start, stop in ((0, 120), (61, 180), (122, 240))]
    sources, targets = np.array([1, 0, 2, 0, 1]), np.array([2, 2, 0, 1, 0])
    pair_indices, *matches = match_artist_pairs(space, works, sources, targets)
    for index, (source, target) in enumerate(zip(sources, targets, strict=True)):
        expected = find_best_matches(space, works[source], works[target])
        np.testing.assert_array_equal(np.array(matches)[:, pair_indices == index], expected)


def test_rank_source_work_agrees_with_brute_force():
    space = DiscriminantSpace.from_multiplex(make_multiplex(make_unrelated_works()))
    times, artists = space.timeline.time, space.timeline.artist_indices[:, 0]
    distances = np.linalg.norm(space.points - space.points[200], axis=1)
    candidates = distances[(times < times[200]) & (artists != artists[200])]
    assert rank_source_work(space, 5, 200) == ((candidates <= distances[5]).sum(), len(candidates))


def test_supporting_layers_are_sorted_by_descending_percentile():
    percentiles = pd.DataFrame({"a": [0.96, 0.1], "b": [0.5, 0.2], "c": [0.99, 0.94]})
    assert list_supporting_layers(percentiles, 0.95) == [["c", "a"], []]


def test_echo_links_exclude_departures_and_keep_most_similar_layer():
    endpoints = np.array([0, 1, 0]), np.array([1, 2, 2])
    implication = np.array([0.1, 0.1, -0.1])
    networks = {
        "a": Network.from_edges(3, *endpoints, np.array([0.9, 0.5, 0.4]), implication),
        "b": Network.from_edges(3, *endpoints, np.array([0.7, 0.8, 0.3]), implication),
    }
    links = collect_echo_links(networks, list(networks), np.array([0]), np.array([2]))
    assert links.to_numpy().tolist() == [[0, 1, 0.9, "a"], [1, 2, 0.8, "b"]]
