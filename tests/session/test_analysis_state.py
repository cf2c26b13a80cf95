import pandas as pd

from vasari.session.analysis_state import compute_inputs_digest, compute_signatures


def test_digests_match_those_stored_by_version_0_1():
    years = dict.fromkeys(("year", "year_from", "year_to"), pd.array([1640, None], "Int64"))
    works = pd.DataFrame(
        {
            "id": ["w1", "w2"],
            **years,
            "day": ["1640-05-12", None],
            "artists": [["aleida-brink"], []],
            "exclude": [False, True],
        }
    )
    assert compute_signatures(works) == ["008fb9f4f693cb80", "ff444b5506008203"]
    assert compute_inputs_digest(works) == compute_inputs_digest(works[::-1]) == "c2415055ff3f70bb"
