"""The loops over steps and over participants, through which Python calls the chunkers."""

from typing import Any

from ...core.arrays import Array
from ...core.jit import kernel
from .chunker import MemoryOptions, take_block_step, take_memory_step
from .encoder import encode_utterances
from .lexicon import reset_tables
from .tables import ChunkerTables, TableArrays, write_segments

# `search_all` for the block model, and the values of `MemoryOptions`. One of the two is None.
type StepOptions = tuple[bool | None, tuple[Any, ...] | None]


@kernel
def take_steps(arrays: TableArrays, checkpoint: int, search_all: Any, values: Any) -> int:
    """Take steps until `checkpoint`. numba does not compile the branch whose argument is None."""
    tables = ChunkerTables(*arrays)
    while tables.state.heard < checkpoint:
        if search_all is not None:
            take_block_step(tables, search_all)
        if values is not None:
            take_memory_step(tables, MemoryOptions(*values))
    return tables.state.heard


@kernel
def run_participants(
    arrays: TableArrays,
    options: StepOptions,
    max_segment_length: int,
    streams: tuple[Array, Array, Array],
    checkpoints: Array,
    items: tuple[Array, Array, Array],
    bits: Array,
) -> None:
    """Learn each stream afresh, and fill in the items' `bits` by stream, checkpoint and item.

    `streams` holds their concatenated symbols and ends, and the number of ends in each. `items`
    holds the `text`, `symbols` and `ends` of `encode_utterances`.
    """
    tables, (symbols, ends, end_counts) = ChunkerTables(*arrays), streams
    for index, count in enumerate(end_counts):
        length = ends[count - 1]
        reset_tables(arrays, tables.state.alphabet_size)
        write_segments(tables.positions, 0, symbols, ends[:count], max_segment_length)
        for point, checkpoint in enumerate(checkpoints[index]):
            take_steps(arrays, min(checkpoint, length), options[0], options[1])
            encode_utterances(arrays, items[0], items[1], items[2], bits[index, point])
        symbols, ends = symbols[length:], ends[count:]
