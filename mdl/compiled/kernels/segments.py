"""The data: how words enter it from the input, are searched in it, and leave it."""

import numpy as np

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .bounds import has_crossed_boundary, is_longest_word_best, update_margins
from .encoder import encode_span
from .index import PAIRS, SEGMENTS, find_identical_segment, link_position, update_index
from .lexicon import add_to_count, mark_longest_words
from .rewriting import apply_count_deltas, rewrite_segment
from .tables import EPSILON, NO_PAIR, ChunkerTables, Pair, lookup_log2, update_last_crossed

LOOKAHEAD_BATCH_LENGTH = 25  # symbols


@kernel
def extend_lookahead(tables: ChunkerTables, stop: int) -> None:
    mark_longest_words(tables, tables.positions, tables.state.lookahead_end, stop)
    tables.state.lookahead_end = stop


@kernel
def encode_input(tables: ChunkerTables, stop: int) -> None:
    """Encode the symbols that are not yet heard, up to `stop`."""
    log_total = lookup_log2(tables, tables.state.total_count)
    encode_span(tables, tables.positions, tables.state.heard, stop, log_total, NO_INDEX)


@kernel
def perceive_pair(tables: ChunkerTables, is_greedy: bool) -> Pair:
    """Return the input's first two words, looking ahead by three of the longest words."""
    positions, state, start = tables.positions, tables.state, tables.state.heard
    end = positions[to_unsigned(start)].end
    stop = start + 3 * state.max_word_length
    if stop > state.lookahead_end and end > state.lookahead_end:
        extend_lookahead(tables, min(stop + LOOKAHEAD_BATCH_LENGTH, end))
        update_index(tables, PAIRS, 2, state.lookahead_end)
    first = np.int64(positions[to_unsigned(start)].longest_word)
    boundary = start + tables.words[to_unsigned(first)].length
    second = np.int64(positions[to_unsigned(boundary)].longest_word)
    if not is_greedy and not (
        is_longest_word_best(tables, start)
        and (boundary == end or is_longest_word_best(tables, boundary))
    ):
        encode_input(tables, min(stop, end))
        first = np.int64(positions[to_unsigned(start)].best_word)
        boundary = start + tables.words[to_unsigned(first)].length
        second = np.int64(positions[to_unsigned(boundary)].best_word)
    return Pair(first, second if boundary < end else NO_INDEX, start)


@kernel
def take_word(tables: ChunkerTables, word_id: int) -> None:
    """Move a word from the input into the data."""
    row = tables.positions[to_unsigned(tables.state.heard)]
    row.word, row.is_word_start = word_id, True
    update_last_crossed(tables, tables.positions, tables.state.heard)
    add_to_count(tables, word_id, 1)
    tables.state.heard += tables.words[to_unsigned(word_id)].length
    tables.state.data_word_count += 1


@kernel
def store_next_block(tables: ChunkerTables) -> int:
    """Return the stored block's position. Identical segments are stored once, with a count."""
    positions, state = tables.positions, tables.state
    start, end = state.heard, positions[state.heard].end
    extend_lookahead(tables, end)
    encode_input(tables, end)
    while state.heard < end:
        take_word(tables, positions[state.heard].best_word)
    original = positions[start].original = find_identical_segment(tables, start, end)
    if original == start:
        link_position(tables, SEGMENTS, start, end - start)
        if start:
            positions[state.last_stored].next_stored, state.last_stored = start, start
    else:
        positions[start].copy_count = 0
        positions[original].copy_count += 1
    update_index(tables, PAIRS, 2, end)
    return original


@kernel
def find_first_pair(tables: ChunkerTables, block: int, search_all: bool) -> Pair:
    """Begin a search for neighbours, in all the data or in one block."""
    tables.state.search_id += 1
    return find_next_pair(tables, 0 if search_all else block, search_all)


@kernel
def find_next_pair(tables: ChunkerTables, i: int, search_all: bool) -> Pair:
    """Return the first adjacent pair from `i` on that this search has not tried."""
    while i != NO_INDEX:
        row = tables.positions[to_unsigned(i)]
        j = i + tables.words[to_unsigned(row.word)].length
        if j == row.end:
            i = tables.positions[to_unsigned(row.start)].next_stored if search_all else NO_INDEX
        elif row.search_id == tables.state.search_id:
            i = j
        else:
            return Pair(np.int64(row.word), np.int64(tables.positions[j].word), i)
    return NO_PAIR


@kernel
def reencode_data(tables: ChunkerTables) -> None:
    segment, may_split = 0, update_margins(tables) <= EPSILON
    while segment != NO_INDEX:
        if may_split or has_crossed_boundary(tables, segment):
            rewrite_segment(
                tables, segment, lookup_log2(tables, tables.state.total_count), NO_INDEX, True
            )
        segment = tables.positions[segment].next_stored
    apply_count_deltas(tables, True)


@kernel
def evict_oldest_word(tables: ChunkerTables, keeps_count: bool) -> None:
    state = tables.state
    word_id = tables.positions[to_unsigned(state.oldest)].word
    word = tables.words[to_unsigned(word_id)]
    if keeps_count:
        word.past_count += 1
        state.past_total += 1
        state.weighted_log_sum -= word.log_count
    else:
        add_to_count(tables, word_id, -1)
    state.oldest += word.length
    state.data_word_count -= 1


@kernel
def compute_data_bits(tables: ChunkerTables) -> float:
    """The sum of the codelengths of the words in memory."""
    state = tables.state
    log_sum = state.weighted_log_sum - state.lexicon_log_sum
    return state.data_word_count * lookup_log2(tables, state.total_count) - log_sum
