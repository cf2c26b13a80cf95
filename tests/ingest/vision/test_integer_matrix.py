import numpy as np
import pytest

from vasari.ingest.vision.integer_matrix import HAS_INTEGER_PRODUCT, IntegerMatrix, pack_matrix

pytestmark = pytest.mark.skipif(not HAS_INTEGER_PRODUCT, reason="the processor has no AVX2")


def quantize_weight(weight):
    return IntegerMatrix.from_buffer(np.frombuffer(pack_matrix(weight), np.uint8), weight.shape)


@pytest.mark.parametrize(
    ("row_count", "input_count", "output_count"),
    [(1, 1, 1), (5, 7, 17), (28, 64, 32), (197, 768, 40), (3, 3072, 70)],
)
def test_multiply_matches_float_product(row_count, input_count, output_count):
    rng = np.random.default_rng(0)
    inputs, weight = (
        (rng.normal(size=(count, input_count)) * rng.lognormal(0, 3, (count, 1))).astype("f4")
        for count in (row_count, output_count)
    )
    bias = weight[:, 0] * np.abs(inputs).min()
    errors = quantize_weight(weight).multiply(inputs, bias) - (
        inputs.astype(float) @ weight.T + bias
    )
    norm_products = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(weight, axis=1))
    assert np.abs(errors / norm_products).max() < 1e-4


def test_multiply_does_not_overflow_on_parallel_rows():
    rows = np.zeros((4, 3072), dtype=np.float32)  # the last row stays zero
    rows[0], rows[1], rows[2, 9] = 3, -1e4, 7
    actual = quantize_weight(rows).multiply(rows, np.zeros(4, dtype=np.float32))
    np.testing.assert_allclose(actual, rows.astype(float) @ rows.T, rtol=2e-3)


def test_multiply_keeps_rows_independent():
    rng = np.random.default_rng(0)
    inputs, weight = rng.standard_normal((2, 9, 50), dtype=np.float32)
    inputs[2, 3], inputs[4, 0] = np.nan, np.inf
    matrix, bias = quantize_weight(weight), weight[:, 0]
    outputs = matrix.multiply(inputs, bias)
    assert np.flatnonzero(~np.isfinite(outputs).all(axis=1)).tolist() == [2, 4]
    assert np.array_equal(outputs[5:6], matrix.multiply(inputs[5:6], bias))
