"""Chained hash indexes from symbol sequences to their positions in the data.

`bucket_heads` holds each bucket's newest position, and `bucket_links` each position's predecessor.
"""

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .tables import ChunkerTables, TableArrays

PAIRS, FOURS, SEGMENTS = range(3)  # one index each for runs of 2, of 4, and whole segments


@kernel
def compute_bucket(tables: ChunkerTables, i: int, length: int) -> int:
    key = 0
    for j in range(i, i + length):
        key = (key * 40503 + int(tables.positions[to_unsigned(j)].symbol)) & (
            tables.bucket_heads.shape[1] - 1
        )
    return to_unsigned(key)


@kernel
def link_position(tables: ChunkerTables, index: int, i: int, length: int) -> None:
    key = compute_bucket(tables, i, length)
    tables.bucket_links[to_unsigned(i), index] = tables.bucket_heads[index, key]
    tables.bucket_heads[index, key] = i


@kernel
def update_index(tables: ChunkerTables, index: int, length: int, stop: int) -> None:
    """Index the runs of `length` symbols that end by `stop`, from where the last call stopped."""
    positions, state = tables.positions, tables.state
    i = max(state.index_cursors[index], state.oldest)
    while i + length <= stop:
        row = positions[to_unsigned(i)]
        if i + length <= row.end and positions[to_unsigned(row.start)].copy_count:
            link_position(tables, index, i, length)
        i += 1
    state.index_cursors[index] = i


@kernel
def rebuild_index(arrays: TableArrays) -> None:
    """Empty the buckets, and fill PAIRS again.

    FOURS is filled when it is next needed. SEGMENTS is not, so a segment may be stored once more.
    """
    tables = ChunkerTables(*arrays)
    for index in range(len(tables.bucket_heads)):
        for key in range(tables.bucket_heads.shape[1]):
            tables.bucket_heads[index, key] = NO_INDEX
    tables.state.index_cursors[PAIRS] = tables.state.index_cursors[FOURS] = 0
    update_index(tables, PAIRS, 2, tables.state.lookahead_end)


@kernel
def skip_two_occurrences(tables: ChunkerTables, i: int) -> int:
    """Go back two links in PAIRS. At most one earlier copy of the run at `i` follows the result."""
    for _ in range(2):  # NO_INDEX leads to position 0, which has no predecessor
        i = tables.bucket_links[to_unsigned(max(i, 0)), PAIRS]
    return i


@kernel
def find_chain(
    tables: ChunkerTables, start: int, split_offset: int, length: int
) -> tuple[int, int, int]:
    """Find the chain that has every occurrence of positions[start:start + length].

    Returns its index, the key's offset from `start`, and the newest position minus that offset.
    The key spans `split_offset`, the boundary between two words, since that run tends to be rarest.
    """
    if length < 4:
        index, offset = PAIRS, split_offset - 1
        key = compute_bucket(tables, start + offset, 2)
    else:
        update_index(tables, FOURS, 4, tables.state.heard)
        index, offset = FOURS, min(max(split_offset - 2, 0), length - 4)
        key = compute_bucket(tables, start + offset, 4)
    return index, offset, tables.bucket_heads[index, key] - offset


@kernel
def find_identical_segment(tables: ChunkerTables, start: int, end: int) -> int:
    """Return the start of an earlier segment with the same words, or else `start`."""
    positions = tables.positions
    i = tables.bucket_heads[SEGMENTS, compute_bucket(tables, start, end - start)]
    while i != NO_INDEX:
        if positions[i].end - i == end - start:
            k = 0
            while start + k < end and positions[i + k].word == positions[start + k].word:
                k += 1
            if start + k == end:
                return i
        i = tables.bucket_links[i, SEGMENTS]
    return start
