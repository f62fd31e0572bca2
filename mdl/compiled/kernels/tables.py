"""The arrays that hold a chunker's state. A word or a position is identified by its row index."""

from typing import Any, NamedTuple

import numpy as np
from numba.core.types import NamedTuple as NamedTupleType
from numba.extending import overload_attribute

from ...core.arrays import NO_INDEX, Array, Record, make_record_dtype, to_unsigned
from ...core.jit import KERNEL_OPTIONS, kernel

EPSILON = 1e-9  # two sizes this close are equal

type TableArrays = tuple[Array, ...]  # `tables[:]`, which Python passes faster than a named tuple

WORD_DTYPE = make_record_dtype(
    log_count=np.float64,
    gain=np.float64,  # bits saved when it was created
    margin=np.float64,  # see bounds.py
    count=np.int32,  # its own entry + its uses in definitions + its uses in the data
    past_count=np.int32,  # the part of `count` that has left the memory, with cumulative counts
    lexicon_count=np.int32,  # the part of `count` that is in the lexicon
    length=np.int32,
    first=np.int32,  # the two words that define it
    second=np.int32,
    position=np.int32,  # of one occurrence of its symbols
    created_at=np.int32,  # in symbols heard
    prefix=np.int32,  # in the prefix tree: its parent,
    child=np.int32,  # its first child,
    sibling=np.int32,  # and its next sibling
    count_delta=np.int32,  # the pending change of its count
    next_dirty=np.int32,  # in the linked list of words with a pending change
    is_dirty=np.bool_,
    is_part=np.bool_,  # whether it may match within a longer word
)

POSITION_DTYPE = make_record_dtype(
    bits=np.float64,  # of the shortest encoding from here on,
    best_word=np.int32,  # and that encoding's first word
    symbol=np.int32,
    word=np.int32,  # the word of the data that starts here, if any
    longest_word=np.int32,  # the longest word of the lexicon that matches from here
    start=np.int32,  # of this position's segment
    end=np.int32,
    candidate_id=np.int32,  # the last candidate that matched from here,
    next_occurrence=np.int32,  # and that candidate's next occurrence
    search_id=np.int32,  # the last search that tried the pair of words here
    original=np.int32,  # at a segment's start: the first identical segment,
    copy_count=np.int32,  # the number of identical segments that this one represents,
    next_stored=np.int32,  # the next distinct segment,
    last_crossed=np.int32,  # and the last start of one of its words that `is_crossed`
    is_crossed=np.bool_,  # whether a word of the lexicon matches across this position's start
    is_word_start=np.bool_,  # when it was first heard
)

STATE_DTYPE = make_record_dtype(
    weighted_log_sum=np.float64,  # the sum of (count - past_count) * log2(count)
    lexicon_log_sum=np.float64,  # the sum of lexicon_count * log2(count)
    max_part_log_count=np.float64,  # that a word has had while `is_part`
    min_margin=np.float64,  # see bounds.py
    size_after_hearing=np.float64,
    total_count=np.int64,  # N, the sum of all counts
    past_total=np.int64,  # the sum of all past counts
    alphabet_size=np.int64,
    word_count=np.int64,
    max_word_length=np.int64,
    oldest=np.int64,  # the data is positions[oldest:heard]
    heard=np.int64,
    lookahead_end=np.int64,  # `longest_word` is set up to here
    index_cursors=(np.int64, 2),  # the first position that PAIRS, and FOURS, has not seen
    last_crossed=np.int64,  # the greatest that any segment has had
    last_stored=np.int64,  # the tail of the `next_stored` list
    data_word_count=np.int64,
    first_dirty=np.int64,  # the head of the `next_dirty` list
    work_count=np.int64,  # occurrences visited plus symbols re-encoded
    candidate_id=np.int64,
    search_id=np.int64,
    log_length=np.int64,
    is_margin_stale=np.bool_,
)

CANDIDATE_DTYPE = make_record_dtype(
    size_before=np.float64,
    gain=np.float64,
    first=np.int32,
    second=np.int32,
    occurrence_count=np.int32,
    word_count=np.int32,
)


class ChunkerTables(NamedTuple):
    states: Array  # STATE_DTYPE: one row
    words: Array  # WORD_DTYPE: the lexicon
    positions: Array  # POSITION_DTYPE: one row for each symbol, and a sentinel
    bucket_heads: Array  # see index.py
    bucket_links: Array
    log2_table: Array  # with a row for every count that the other tables allow
    log: Array  # CANDIDATE_DTYPE; empty unless steps are being recorded

    @property
    def state(self) -> Record:
        return self.states[0]


class Pair(NamedTuple):
    """Two adjacent words that might be joined."""

    first: Any  # always np.int64, so that numba infers one type for every Pair
    second: Any
    position: int


NO_PAIR = Pair(NO_INDEX, NO_INDEX, NO_INDEX)


@overload_attribute(NamedTupleType, "state", jit_options=KERNEL_OPTIONS, strict=False)  # type: ignore[call-arg]
def _compile_state(tables: Any) -> Any:
    """Give kernels the property `state`. A record is ten times as slow to pass as an array."""
    return tables.instance_class.state.fget if "states" in tables.fields else None


def compute_log2_table(length: int) -> Array:
    return np.log2(np.maximum(np.arange(length), 1))


@kernel
def lookup_log2(tables: ChunkerTables, count: int) -> float:
    return tables.log2_table[to_unsigned(count)]


@kernel
def write_segments(
    positions: Array, offset: int, symbols: Array, ends: Array, max_length: int
) -> None:
    """Write utterances from row `offset`, in segments of at most `max_length` symbols."""
    start = 0
    for utterance_end in ends:
        while start < utterance_end:
            end = min(start + max_length, int(utterance_end))
            row = positions[offset + start]
            row.original, row.copy_count, row.next_stored = offset + start, 1, NO_INDEX
            row.last_crossed = NO_INDEX
            for index in range(start, end):
                row = positions[to_unsigned(offset + index)]
                row.symbol, row.word = symbols[to_unsigned(index)], NO_INDEX
                row.start, row.end = offset + start, offset + end
                row.candidate_id = row.search_id = 0
                row.is_crossed = row.is_word_start = False
            start = end


@kernel
def update_last_crossed(tables: ChunkerTables, text: Array, i: int) -> None:
    """Update `last_crossed` after a change of `word` or `is_crossed` at position `i`."""
    row = text[to_unsigned(i)]
    if row.is_crossed and row.word != NO_INDEX:
        segment = text[to_unsigned(row.start)]
        segment.last_crossed = max(segment.last_crossed, i)
        tables.state.last_crossed = max(tables.state.last_crossed, i)


def truncate_segments(positions: Array, end: int) -> None:
    """End the last segment that has started at `end`."""
    np.minimum(positions["end"][:end], end, out=positions["end"][:end])


@kernel
def match_symbols(left: Array, i: int, right: Array, j: int, length: int) -> bool:
    """Return whether `length` symbols from left[i] equal those from right[j]."""
    k = 0
    while k < length and left[to_unsigned(i + k)].symbol == right[to_unsigned(j + k)].symbol:
        k += 1
    return k == length
