"""Finding the deleted data that a stopped database's files still hold, so that a backup omits it.

Neo4j deletes a value by marking its record as unused, and its transaction log keeps a copy. The
functions here only read the database. Where they do not recognise a file, it is copied unchanged.
"""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

PAGE_BYTES = 8192

# The storage engine, format family and version (1.1) whose record layout is described below.
_KNOWN_STORE_FORMAT = b"\x06record\x01\x07aligned\x01\x01\x01"
# A property record has 9 bytes of links and four 8-byte blocks. It is unused if the first is zero.
_PROPERTY_RECORD_BYTES = 41
_PROPERTY_HEADER_BYTES = 9
_PROPERTY_BLOCK_BYTES = 8
# A dynamic record holds part of a long string or array, after a byte of flags, a 3-byte length and
# a 4-byte link. The first record of the file holds only the record size.
_DYNAMIC_RECORD_BYTES = 128
_DYNAMIC_HEADER_BYTES = 8
_DYNAMIC_IN_USE_FLAG = 0x10

type PageFilter = Callable[[bytes], bytes]
"""Maps whole pages of a store file to the same pages without deleted values."""


def is_log_checkpointed(log_directory: Path) -> bool:
    """Return whether the store files hold every transaction in `log_directory`.

    That is so after a clean stop, whose checkpoint records the position of the end of the log: the
    number of its last file, and that file's size.
    """
    log_paths = {
        int(path.suffix[1:]): path
        for path in log_directory.glob("neostore.transaction.db.*")
        if path.suffix[1:].isdecimal()
    }
    if not log_paths:
        return False
    last_number = max(log_paths)
    end_position = struct.pack("<qq", last_number, log_paths[last_number].stat().st_size)
    return any(end_position in path.read_bytes() for path in log_directory.glob("checkpoint.*"))


def find_page_filters(store_directory: Path) -> dict[Path, PageFilter]:
    """Return the filter of each property file in `store_directory` whose layout is known."""
    if _KNOWN_STORE_FORMAT not in _read_first_page(store_directory / "neostore"):
        return {}
    page_filters = {store_directory / "neostore.propertystore.db": erase_property_records}
    for suffix in ("strings", "arrays"):
        path = store_directory / f"neostore.propertystore.db.{suffix}"
        if _read_first_page(path).startswith(_DYNAMIC_RECORD_BYTES.to_bytes(4)):
            page_filters[path] = erase_dynamic_records
    return {
        path: page_filter
        for path, page_filter in page_filters.items()
        if path.is_file() and path.stat().st_size % PAGE_BYTES == 0
    }


def erase_property_records(pages: bytes) -> bytes:
    """Return `pages` of the property store, with zeros for the values of unused records."""
    table = np.frombuffer(pages, np.uint8).reshape(-1, PAGE_BYTES).copy()
    used_bytes = PAGE_BYTES - PAGE_BYTES % _PROPERTY_RECORD_BYTES
    records = table[:, :used_bytes].reshape(len(table), -1, _PROPERTY_RECORD_BYTES, copy=False)
    blocks = records[..., _PROPERTY_HEADER_BYTES:]
    blocks[~blocks[..., :_PROPERTY_BLOCK_BYTES].any(axis=-1)] = 0
    return table.tobytes()


def erase_dynamic_records(pages: bytes) -> bytes:
    """Return `pages` of a dynamic store, with zeros for each byte that is not part of a value."""
    records = np.frombuffer(pages, np.uint8).reshape(-1, _DYNAMIC_RECORD_BYTES).copy()
    headers = records.view(">u4")[:, 0]
    lengths = np.where(records[:, 0] & _DYNAMIC_IN_USE_FLAG, headers & 0xFFFFFF, 0)
    values = records[:, _DYNAMIC_HEADER_BYTES:]
    values[np.arange(values.shape[1]) >= lengths[:, np.newaxis]] = 0
    return records.tobytes()


def _read_first_page(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(PAGE_BYTES)
