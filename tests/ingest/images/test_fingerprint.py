import numpy as np
import pytest

from tests.ingest.images.samples import make_solid_image
from vasari.ingest.images.fingerprint import compute_fingerprint
from vasari.records.fingerprints import FINGERPRINT_DTYPE


def compute_record(rgb):
    (record,) = np.frombuffer(compute_fingerprint(rgb), FINGERPRINT_DTYPE)
    return record


def test_fingerprint_stretches_faint_detail():
    rgb = make_solid_image((40, 40, 40), 300, 600)
    rgb[:, 300:] = 44
    record = compute_record(rgb)
    assert record["aspect"] == 2
    assert (record["darkest"], record["lightest"]) == pytest.approx((40, 44), abs=0.5)
    assert record["grey"][:, :30].max() < 20
    assert record["grey"][:, 34:].min() > 235


def test_fingerprint_of_solid_colour_has_only_chroma():
    record = compute_record(make_solid_image((255, 0, 0)))
    assert not record["grey"].any()
    assert record["chroma"][8, 8] == pytest.approx((85, 255), abs=1)
