"""The exact length of the LZW stream of a GIF.

The code width follows a fixed schedule that restarts whenever the dictionary is full, so counting
codes is enough. Each dictionary lookup depends on the previous one, and whether it hits is
unpredictable. The inner loop is therefore branchless on hits and misses, and interleaves two
streams to hide the latency.

An entry of the hash table is a code XOR a *tag*. A tag packs the *epoch* (the count of dictionary
resets, from 1), a symbol and a hash of that symbol in 12, 8 and 12 bits. The slot and the tag
determine the prefix, so the prefix is not stored. An entry of an earlier epoch counts as empty, so
a reset does not clear the table. A string whose slot is occupied goes to an overflow table.
"""

from functools import cache

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from vasari.compiler_hints import (
    mark_unlikely,
    njit_without_allocation,
    select_unpredictable,
)
from vasari.records.arrays import IntArray, PixelArray

type Memory = NDArray[np.uint32]

_MAX_CODES = 4096
_MAX_STREAM_LENGTH = 15_000_000  # keeps the epoch within 12 bits
_EPOCH_INCREMENT = 1 << 20

# The memory of one stream: a hash table, an overflow table and a tag per symbol.
_HASH_TABLE_SIZE = 2**15  # large enough for few collisions, small enough for the CPU cache
_OVERFLOW_OFFSET = _HASH_TABLE_SIZE
_TAG_OFFSET = _OVERFLOW_OFFSET + _MAX_CODES
_MEMORY_SIZE = _TAG_OFFSET + 256


def compute_lzw_sizes(first: PixelArray, second: PixelArray, symbol_bits: int) -> list[int]:
    """Return the compressed size in bytes of each of two streams.

    Parameters
    ----------
    first, second : ndarray of uint8, shape (length,)
        Streams of equal length, with symbols below `2 ** symbol_bits`.
    symbol_bits : int
        GIF's minimum code size, from 2 to 8.
    """
    if first.size > _MAX_STREAM_LENGTH:
        raise ValueError(
            f"`first` must have at most {_MAX_STREAM_LENGTH} symbols, got {first.size}."
        )
    cumulative_bits = _compute_cumulative_bits(symbol_bits)
    sizes = []
    for code_count in _count_codes(first, second, symbol_bits):
        reset_count, remainder = divmod(code_count - 1, len(cumulative_bits) - 2)
        bit_count = symbol_bits + 1 + reset_count * int(cumulative_bits[-1])
        bit_count += int(cumulative_bits[remainder + 2])
        sizes.append((bit_count + 7) // 8)
    return sizes


@cache
def _compute_cumulative_bits(symbol_bits: int) -> IntArray:
    """Tabulate the total bits of the first n codes after a clear code, through the next clear."""
    highest_codes = np.arange(2**symbol_bits + 1, _MAX_CODES + 1)
    return np.cumsum(np.r_[0, np.minimum(np.frexp(highest_codes)[1], 12)])


@njit(cache=True)
def _count_codes(a: PixelArray, b: PixelArray, symbol_bits: int) -> tuple[int, int]:
    """Count the data codes that LZW emits for each of the streams `a` and `b`."""
    memory = np.zeros(2 * _MEMORY_SIZE, np.uint32)
    prefixes, next_codes = np.empty(2, np.int64), np.empty(2, np.int64)
    first_code = 2**symbol_bits + 2
    for stream, symbols in enumerate((a, b)):
        prefixes[stream], next_codes[stream] = symbols[0], first_code
        for symbol in range(256):
            tag = _EPOCH_INCREMENT | symbol << 12 | symbol * 2531 % _MAX_CODES
            memory[stream * _MEMORY_SIZE + _TAG_OFFSET + symbol] = tag
    count_a = count_b = start = 1
    while start < a.size:
        stop = min(a.size, start + _MAX_CODES + 1 - max(next_codes[0], next_codes[1]))
        count_a, count_b = count_a - next_codes[0], count_b - next_codes[1]
        _consume_symbols(memory, a[start:stop], b[start:stop], prefixes, next_codes)
        count_a, count_b = count_a + next_codes[0], count_b + next_codes[1]
        start = stop
        for stream in range(2):
            if next_codes[stream] > _MAX_CODES:
                next_codes[stream] = first_code
                stream_memory = memory[stream * _MEMORY_SIZE :]
                for i in range(_OVERFLOW_OFFSET, _TAG_OFFSET):
                    stream_memory[i] = 0
                for i in range(_TAG_OFFSET, _MEMORY_SIZE):
                    stream_memory[i] += _EPOCH_INCREMENT
    return count_a, count_b


@njit_without_allocation
def _consume_symbols(
    memory: Memory, a: PixelArray, b: PixelArray, prefixes: IntArray, next_codes: IntArray
) -> None:
    """Consume `a` and `b`, which must fit their dictionaries, updating the other arguments.

    This loop is a separate function so that its variables stay in registers.
    """
    prefix_a, prefix_b, code_a, code_b = prefixes[0], prefixes[1], next_codes[0], next_codes[1]
    epoch_a, epoch_b = memory[_TAG_OFFSET], memory[_MEMORY_SIZE + _TAG_OFFSET]  # tags of symbol 0
    for i in range(a.size):
        prefix_a, code_a = _extend_prefix(memory, 0, epoch_a, prefix_a, np.int64(a[i]), code_a)
        prefix_b, code_b = _extend_prefix(memory, 1, epoch_b, prefix_b, np.int64(b[i]), code_b)
    prefixes[0], prefixes[1], next_codes[0], next_codes[1] = prefix_a, prefix_b, code_a, code_b


@njit(inline="always")
def _extend_prefix(
    memory: Memory,
    stream: int,
    epoch_tag: np.uint32,
    prefix: np.int64,
    symbol: np.int64,
    next_code: np.int64,
) -> tuple[np.int64, np.int64]:
    """Consume `symbol` of `stream`, and return the updated `prefix` and `next_code`."""
    offset = stream * _MEMORY_SIZE
    tag = np.int64(memory[uint64(offset + _TAG_OFFSET + symbol)])
    slot = uint64(offset + ((prefix ^ tag) & (_HASH_TABLE_SIZE - 1)))
    entry = np.int64(memory[slot])
    is_miss = memory[slot] < epoch_tag
    memory[slot] = select_unpredictable(is_miss, next_code ^ tag, entry)
    new_prefix = select_unpredictable(is_miss, symbol, entry ^ tag)
    next_code += is_miss
    if mark_unlikely(new_prefix >= _MAX_CODES):  # the entry has another symbol's tag
        # An overflow entry packs a symbol, a prefix and a code in 8, 12 and 12 bits, or is 0.
        key = (symbol << 12 | prefix) << 12
        probe = key * 2654435761 >> 32
        while True:
            slot = uint64(offset + _OVERFLOW_OFFSET + (probe & (_MAX_CODES - 1)))
            entry = np.int64(memory[slot])
            new_prefix = select_unpredictable(entry == 0, symbol, entry ^ key)
            if new_prefix < _MAX_CODES:
                break
            probe += 1
        memory[slot] = select_unpredictable(entry == 0, next_code ^ key, entry)
        next_code += entry == 0
    return new_prefix, next_code
