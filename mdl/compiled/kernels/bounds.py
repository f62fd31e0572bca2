"""Bounds that prove an encoding to be the shortest, so that it need not be searched for.

If no word of the lexicon matches across a boundary of an encoding, any other encoding splits some
of its words. If each word is also shorter than any split of it, the encoding is the shortest.
"""

import math

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .tables import EPSILON, ChunkerTables, Pair, lookup_log2

MAX_CHECKED_CHUNK_COUNT = 40


@kernel
def has_crossed_boundary(tables: ChunkerTables, segment: int) -> bool:
    """Return whether a word of the lexicon matches across a boundary between a segment's words."""
    return tables.positions[to_unsigned(segment)].last_crossed > tables.state.oldest


@kernel
def compute_split_margin(tables: ChunkerTables, word_id: int) -> float:
    """Return a lower bound on the bits that any split of a word takes more than the word.

    A split starts with a prefix. The rest is the last symbol, or else it takes at least the bits
    of the most frequent part.
    """
    word, max_log_product = tables.words[to_unsigned(word_id)], -math.inf
    last_symbol = tables.positions[to_unsigned(word.position + word.length - 1)].symbol
    prefix_id = word.prefix
    while prefix_id != NO_INDEX:
        prefix = tables.words[to_unsigned(prefix_id)]
        rest_log_count = tables.state.max_part_log_count
        if prefix.length == word.length - 1:
            rest_log_count = tables.words[to_unsigned(last_symbol)].log_count
        max_log_product = max(max_log_product, prefix.log_count + rest_log_count)
        prefix_id = prefix.prefix
    return word.log_count + lookup_log2(tables, tables.state.total_count) - max_log_product


@kernel
def update_margins(tables: ChunkerTables) -> float:
    """Set the `margin` of each chunk in the data. Return the least, or -inf in a large lexicon."""
    state = tables.state
    if state.word_count - state.alphabet_size > MAX_CHECKED_CHUNK_COUNT:
        return -math.inf
    if state.is_margin_stale:
        state.min_margin, state.is_margin_stale = math.inf, False
        for word_id in range(state.alphabet_size, state.word_count):
            word = tables.words[to_unsigned(word_id)]
            if word.count > word.lexicon_count + word.past_count:
                word.margin = compute_split_margin(tables, word_id)
                state.min_margin = min(state.min_margin, word.margin)
    return state.min_margin


@kernel
def is_longest_word_best(tables: ChunkerTables, i: int) -> bool:
    """Return whether the shortest encoding from position `i` must start with the longest word."""
    word_id = tables.positions[to_unsigned(i)].longest_word
    return word_id < tables.state.alphabet_size or (
        not tables.positions[to_unsigned(i + tables.words[to_unsigned(word_id)].length)].is_crossed
        and compute_split_margin(tables, word_id) > EPSILON
    )


@kernel
def needs_four_occurrences(tables: ChunkerTables, pair: Pair) -> bool:
    """Return whether it is certain that a pair with fewer than four occurrences cannot gain.

    That holds if encoding again can only merge the pair. Up to three merges leave N no smaller,
    and the two parts lose more of the sum of uses * log2(count) than the new word brings.
    """
    state, words = tables.state, tables.words
    is_part = words[to_unsigned(pair.first)].is_part | words[to_unsigned(pair.second)].is_part
    # A chunk in the data has a count of two or more, and a split of it has two parts or more.
    margin = 1 + lookup_log2(tables, state.total_count) - 2 * state.max_part_log_count
    return (state.last_crossed <= state.oldest) & (not is_part) & (margin > EPSILON)
