"""Evaluation of a candidate word. Only the words whose counts change are visited."""

import math
from typing import NamedTuple

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .bounds import has_crossed_boundary, update_margins
from .lexicon import (
    compute_term_change,
    compute_total_change,
    define_word,
    mark_longest_words,
)
from .occurrences import Occurrences, get_pair_length, is_pair_at
from .rewriting import record_count_delta, rewrite_segment, rewrite_unstable_spans
from .tables import EPSILON, ChunkerTables, Pair, lookup_log2

ENTRY_AND_PARTS = 3  # what a definition adds to N


class MergedCode(NamedTuple):
    """The code if a pair's neighbours were merged."""

    log_first: float  # log2 of the counts of the two parts,
    log_second: float
    log_new: float  # of the new word's,
    log_total: float  # and of N
    saving: float  # the bits that one merge saves
    margin: float  # a lower bound on the bits that it costs to split a word of the data,
    margin_change: float  # and on the change of each word's `margin`: -inf if none is known


@kernel
def compute_merged_code(tables: ChunkerTables, pair: Pair, merge_count: int) -> MergedCode:
    first, second = tables.words[to_unsigned(pair.first)], tables.words[to_unsigned(pair.second)]

    # Each part gains a use in the definition, and loses one in each merge. A word that is both
    # parts does so twice.
    count_delta = (1 - merge_count) * (2 if pair.first == pair.second else 1)
    log_first = lookup_log2(tables, first.count + count_delta)
    log_second = lookup_log2(tables, second.count + count_delta)
    log_new = lookup_log2(tables, 1 + merge_count)  # its entry, and its uses
    log_total = lookup_log2(tables, tables.state.total_count + ENTRY_AND_PARTS - merge_count)
    saving = log_new + log_total - log_first - log_second

    # A chunk that loses uses loses as much of its margin. The margin covers neither a part that
    # gains a use, nor merges that overlap.
    first_loss = first.log_count - log_first if first.length > 1 else 0.0
    second_loss = second.log_count - log_second if second.length > 1 else 0.0
    change = (
        log_total - lookup_log2(tables, tables.state.total_count) - max(first_loss, second_loss)
    )
    margin = update_margins(tables) + change
    if merge_count == 0 or pair.first == pair.second or margin == -math.inf:
        margin = change = -math.inf
    return MergedCode(log_first, log_second, log_new, log_total, saving, margin, change)


@kernel
def may_split_word(code: MergedCode, other_count: int) -> bool:
    """Return whether it might pay to split words, for `other_count` more uses of the candidate."""
    return other_count * max(code.saving, 0.0) + EPSILON >= code.margin


@kernel
def is_merging_enough(occurrences: Occurrences, code: MergedCode) -> bool:
    """Return whether encoding again is certain to change nothing but the pair's neighbours."""
    other_count = occurrences.total - occurrences.merge_count
    return not (occurrences.is_crossed or may_split_word(code, other_count))


@kernel
def compute_merge_gain(
    tables: ChunkerTables, pair: Pair, merge_count: int, code: MergedCode
) -> float:
    """Return the bits saved by defining the new word, and merging if that is the shorter."""
    merge_count = merge_count if code.saving >= -EPSILON else 0
    return (
        compute_term_change(tables, pair.first, 1 - merge_count)
        + compute_term_change(tables, pair.second, 1 - merge_count)
        + (1 + merge_count) * lookup_log2(tables, 1 + merge_count)
        - compute_total_change(tables, ENTRY_AND_PARTS - merge_count)
    )


@kernel
def encode_with_pair(
    tables: ChunkerTables, pair: Pair, occurrences: Occurrences, code: MergedCode, commit: bool
) -> None:
    """Record the count deltas of using the pair, which is staged in the lexicon's free row."""
    first, second = tables.words[to_unsigned(pair.first)], tables.words[to_unsigned(pair.second)]
    new = tables.words[tables.state.word_count]
    new.length = get_pair_length(tables, pair)
    first.log_count, second.log_count, new.log_count = code.log_first, code.log_second, code.log_new
    merge_count = rewrite_segments(tables, pair, occurrences.first, code, commit)
    if merge_count and code.saving >= -EPSILON:
        record_count_delta(tables, tables.state.word_count, merge_count)
        record_count_delta(tables, pair.first, -merge_count)
        record_count_delta(tables, pair.second, -merge_count)
    first.log_count = lookup_log2(tables, first.count)
    second.log_count = lookup_log2(tables, second.count)


@kernel
def rewrite_segments(
    tables: ChunkerTables, pair: Pair, i: int, code: MergedCode, commit: bool
) -> int:
    """Re-encode the segments of the occurrences from `i` on, unless only merges could change them.

    Returns the number of merges in the segments that were skipped.
    """
    positions, merge_count = tables.positions, 0
    while i != NO_INDEX:
        segment, first, pair_count, other_count = positions[to_unsigned(i)].start, i, 0, 0
        while i != NO_INDEX and positions[to_unsigned(i)].start == segment:
            is_pair = is_pair_at(tables, pair, i)
            pair_count, other_count = pair_count + is_pair, other_count + (not is_pair)
            i = positions[to_unsigned(i)].next_occurrence
        if commit or code.margin == -math.inf:
            rewrite_segment(tables, segment, code.log_total, tables.state.candidate_id, commit)
        elif may_split_word(code, other_count) or has_crossed_boundary(tables, segment):
            rewrite_unstable_spans(tables, first, code.log_total, code.margin_change)
        else:
            merge_count += pair_count * positions[to_unsigned(segment)].copy_count
    return merge_count


@kernel
def add_definition_counts(tables: ChunkerTables, pair: Pair) -> None:
    for word_id in (tables.state.word_count, pair.first, pair.second):
        record_count_delta(tables, word_id, 1)


@kernel
def add_to_lexicon(
    tables: ChunkerTables, pair: Pair, occurrences: Occurrences, gain: float
) -> None:
    """Define the word, and update `longest_word` wherever it may match."""
    state = tables.state
    state.data_word_count -= ENTRY_AND_PARTS  # `apply_count_deltas` counted them as data
    tables.words[state.word_count].gain = gain
    # `pair.position` may be in input that is not heard yet, which a test can discard.
    define_word(tables, Pair(pair.first, pair.second, occurrences.first))
    i = occurrences.first
    while i != NO_INDEX:
        mark_longest_words(tables, tables.positions, i, i + 1)
        i = tables.positions[i].next_occurrence
    mark_longest_words(
        tables,
        tables.positions,
        max(state.heard - state.max_word_length, state.oldest),
        state.lookahead_end,
    )


@kernel
def record_candidate(
    tables: ChunkerTables, pair: Pair, occurrences: Occurrences, before: float, gain: float
) -> None:
    if len(tables.log):
        if tables.state.log_length == len(tables.log):
            raise ValueError("this step has too many candidates to record")
        row = tables.log[tables.state.log_length]
        row.first, row.second, row.occurrence_count = pair.first, pair.second, occurrences.total
        row.size_before, row.gain, row.word_count = before, gain, tables.state.word_count
        tables.state.log_length += 1
