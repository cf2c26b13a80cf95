import struct

import numpy as np
import pytest

from vasari.graph.server.deleted_data import (
    PAGE_BYTES,
    erase_dynamic_records,
    erase_property_records,
    find_page_filters,
    is_log_checkpointed,
)


def test_erase_dynamic_records_keeps_headers_and_live_bytes():
    headers = ["00000080", "10000078", "90000005", "00000078"] * 16
    lengths = [0, 120, 5, 0] * 16
    pages = b"".join(bytes.fromhex(header) + b"link" + b"x" * 120 for header in headers)
    assert erase_dynamic_records(pages) == b"".join(
        bytes.fromhex(header) + b"link" + (b"x" * length).ljust(120, b"\0")
        for header, length in zip(headers, lengths, strict=True)
    )


def test_erase_property_records_matches_naive_loop():
    rng = np.random.default_rng(0)
    pages = bytearray(rng.integers(1, 256, 2 * PAGE_BYTES, dtype=np.uint8).tobytes())
    expected = pages.copy()
    for page, record in ((0, 0), (0, 198), (1, 0), (1, 77)):
        start = page * PAGE_BYTES + record * 41 + 9
        pages[start : start + 8] = bytes(8)
        expected[start : start + 32] = bytes(32)
    assert erase_property_records(bytes(pages)) == expected


def test_find_page_filters_skips_unknown_store_format(tmp_path):
    (tmp_path / "neostore.propertystore.db").write_bytes(bytes(PAGE_BYTES))
    for version, expected_count in ((b"\x01\x01", 1), (b"\x01\x02", 0)):
        (tmp_path / "neostore").write_bytes(b"\x06record\x01\x07aligned\x01" + version)
        assert len(find_page_filters(tmp_path)) == expected_count


@pytest.mark.parametrize(
    ("position", "expected"), [((10, 7), True), ((10, 6), False), ((9, 7), False)]
)
def test_is_log_checkpointed_requires_checkpoint_at_end_of_last_file(tmp_path, position, expected):
    for number in (9, 10):
        (tmp_path / f"neostore.transaction.db.{number}").write_bytes(bytes(7))
    (tmp_path / "checkpoint.0").write_bytes(b"header" + struct.pack("<qq", *position))
    assert is_log_checkpointed(tmp_path) == expected
