"""The search for a pair of words in the data."""

from typing import NamedTuple

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .bounds import has_crossed_boundary, needs_four_occurrences
from .index import find_chain, skip_two_occurrences
from .tables import ChunkerTables, Pair, match_symbols


class Occurrences(NamedTuple):
    """The occurrences of a pair's symbols in the data."""

    total: int
    merge_count: int  # those that are encoded as the pair's two words, without overlaps
    first: int  # the head of the `next_occurrence` list
    is_crossed: bool  # whether `has_crossed_boundary` holds for one of their segments


@kernel
def get_pair_length(tables: ChunkerTables, pair: Pair) -> int:
    return (
        tables.words[to_unsigned(pair.first)].length + tables.words[to_unsigned(pair.second)].length
    )


@kernel
def is_worth_trying(tables: ChunkerTables, pair: Pair) -> bool:
    """Return whether a perceived pair may occur often enough to gain, or is being recorded."""
    if pair.second == NO_INDEX:
        return False
    boundary = pair.position + tables.words[to_unsigned(pair.first)].length
    second_last = skip_two_occurrences(tables, boundary - 1)
    fourth_last = skip_two_occurrences(tables, second_last)
    position = fourth_last if needs_four_occurrences(tables, pair) else second_last
    return position >= tables.state.oldest or len(tables.log) > 0


@kernel
def is_pair_at(tables: ChunkerTables, pair: Pair, i: int) -> bool:
    """Return whether the data has the pair's first word at `i`, and then its second."""
    j, positions = i + tables.words[to_unsigned(pair.first)].length, tables.positions
    return (positions[to_unsigned(i)].word == pair.first) & (
        positions[to_unsigned(j)].word == pair.second
    )


@kernel
def find_occurrences(tables: ChunkerTables, pair: Pair) -> Occurrences:
    """Mark each occurrence with a new `candidate_id`, and the pair as tried in this search."""
    positions, state, length = tables.positions, tables.state, get_pair_length(tables, pair)
    index, offset, i = find_chain(
        tables, pair.position, tables.words[to_unsigned(pair.first)].length, length
    )
    state.candidate_id += 1
    total, merge_count, merged_from, first, is_crossed = 0, 0, state.heard, NO_INDEX, False
    while i >= state.oldest:
        row = positions[to_unsigned(i)]
        if i + length <= min(row.end, state.heard):
            is_pair = is_pair_at(tables, pair, i)
            if is_pair or match_symbols(positions, i, positions, pair.position, length):
                copy_count = positions[to_unsigned(row.start)].copy_count
                row.candidate_id, row.next_occurrence = state.candidate_id, first
                total, first = total + copy_count, i
                is_crossed = is_crossed or has_crossed_boundary(tables, row.start)
                if is_pair:
                    row.search_id = state.search_id
                    if i + length <= merged_from:
                        merge_count, merged_from = merge_count + copy_count, i
        i = tables.bucket_links[to_unsigned(i + offset), index] - offset
    state.work_count += total
    return Occurrences(total, merge_count, first, is_crossed)


@kernel
def is_in_lexicon(tables: ChunkerTables, pair: Pair) -> bool:
    word = tables.words[to_unsigned(tables.positions[to_unsigned(pair.position)].longest_word)]
    length = get_pair_length(tables, pair)
    while word.length > length:
        word = tables.words[to_unsigned(word.prefix)]
    return word.length == length
