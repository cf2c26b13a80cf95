import io

import numpy as np
import pytest
from PIL import Image

from vasari.ingest.compression.lzw import compute_lzw_sizes


def compute_reference_lzw_size(symbols, symbol_bits):
    first_code = 2**symbol_bits + 2
    dictionary, code_bits = {}, symbol_bits + 1
    bit_count, prefix = code_bits, symbols[0]
    for symbol in symbols[1:]:
        if (prefix, symbol) in dictionary:
            prefix = dictionary[prefix, symbol]
            continue
        bit_count += code_bits
        next_code = first_code + len(dictionary)
        if next_code == 4096:
            bit_count += code_bits
            dictionary, code_bits = {}, symbol_bits + 1
        else:
            dictionary[prefix, symbol] = next_code
            code_bits = max(code_bits, next_code.bit_length())
        prefix = symbol
    end_code_bits = min(12, max(code_bits, (first_code + len(dictionary)).bit_length()))
    return (bit_count + code_bits + end_code_bits + 7) // 8


@pytest.mark.parametrize("symbol_bits", [2, 3, 5, 8])
@pytest.mark.parametrize("length", [1, 2, 7, 3839, 3840, 40_000])
def test_lzw_sizes_match_reference_encoder(rng, symbol_bits, length):
    noise = rng.integers(0, 2**symbol_bits, length, dtype=np.uint8)
    runs = np.repeat(noise, rng.integers(1, 9, length))[:length]
    expected = [
        compute_reference_lzw_size(stream.tolist(), symbol_bits) for stream in (noise, runs)
    ]
    assert compute_lzw_sizes(noise, runs, symbol_bits) == expected


def test_lzw_sizes_match_pillow_gif(rng):
    symbols = np.repeat(rng.integers(0, 256, (200, 100), dtype=np.uint8), 3, axis=1)
    buffer = io.BytesIO()
    Image.fromarray(symbols).save(buffer, "GIF", interlace=False, optimize=False)
    lzw_bytes = compute_lzw_sizes(symbols.ravel(), symbols.ravel(), 8)[0]
    assert len(buffer.getvalue()) == pytest.approx(lzw_bytes * 256 / 255 + 768 + 27, abs=20)


def test_lzw_sizes_reject_stream_that_would_overflow_epoch():
    symbols = np.zeros(15_000_001, np.uint8)
    with pytest.raises(ValueError, match="at most 15000000 symbols, got 15000001"):
        compute_lzw_sizes(symbols, symbols, 8)
