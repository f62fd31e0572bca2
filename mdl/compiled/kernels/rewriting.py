"""Encoding the data again, and the changes of the counts that result."""

from ...core.arrays import NO_INDEX, to_unsigned
from ...core.jit import kernel
from .encoder import encode_span
from .lexicon import add_to_count, compute_term_change, compute_total_change
from .tables import EPSILON, ChunkerTables, update_last_crossed


@kernel
def get_stored_span(tables: ChunkerTables, segment: int) -> tuple[int, int]:
    """Return the start and the end of what the data holds of a segment."""
    state = tables.state
    return max(segment, state.oldest), min(tables.positions[to_unsigned(segment)].end, state.heard)


@kernel
def rewrite_segment(
    tables: ChunkerTables, segment: int, log_total: float, candidate_id: int, commit: bool
) -> None:
    start, stop = get_stored_span(tables, segment)
    if commit:
        tables.positions[to_unsigned(segment)].last_crossed = NO_INDEX
    rewrite_span(tables, start, stop, log_total, candidate_id, commit)


@kernel
def rewrite_unstable_spans(
    tables: ChunkerTables, occurrence: int, log_total: float, margin_change: float
) -> None:
    """Record the deltas of `rewrite_segment`, for the segment whose first occurrence is given.

    Spans are independent where neither a word nor the candidate matches across their boundary. One
    that is a single word, with a margin and without the candidate, cannot change.
    """
    positions, candidate = tables.positions, tables.words[tables.state.word_count]
    start, stop = get_stored_span(tables, positions[occurrence].start)
    end, reach, is_stable = start, start, True
    while end < stop:
        word = tables.words[to_unsigned(positions[to_unsigned(end)].word)]
        end += word.length
        is_stable &= (word.length == 1) | (word.margin + margin_change > EPSILON)
        while NO_INDEX < occurrence < end:
            reach, is_stable = occurrence + candidate.length, False
            occurrence = positions[to_unsigned(occurrence)].next_occurrence
        if end < stop and (end < reach or positions[to_unsigned(end)].is_crossed):
            is_stable = False
        else:
            if not is_stable:
                rewrite_span(tables, start, end, log_total, tables.state.candidate_id, False)
            start, is_stable = end, True


@kernel
def rewrite_span(
    tables: ChunkerTables, start: int, stop: int, log_total: float, candidate_id: int, commit: bool
) -> None:
    """Encode positions[start:stop] again, and record the count deltas."""
    positions = tables.positions
    copy_count = positions[to_unsigned(positions[to_unsigned(start)].start)].copy_count
    encode_span(tables, positions, start, stop, log_total, candidate_id)
    tables.state.work_count += stop - start
    next_word = start
    for i in range(start, stop):
        row = positions[to_unsigned(i)]
        old, new = row.word, NO_INDEX
        if i == next_word:
            new = row.best_word
            next_word += tables.words[to_unsigned(new)].length
        if old != new:
            if old != NO_INDEX:
                record_count_delta(tables, old, -copy_count)
            if new != NO_INDEX:
                record_count_delta(tables, new, copy_count)
        if commit:
            row.word = new
            update_last_crossed(tables, positions, i)


@kernel
def record_count_delta(tables: ChunkerTables, word_id: int, delta: int) -> None:
    """Record a pending change of a count. Codelengths are unchanged until it is applied."""
    word = tables.words[to_unsigned(word_id)]
    word.count_delta += delta
    if not word.is_dirty:
        word.is_dirty = True
        word.next_dirty = tables.state.first_dirty
        tables.state.first_dirty = word_id


@kernel
def apply_count_deltas(tables: ChunkerTables, commit: bool) -> float:
    """Return the bits that the pending deltas save. Apply them if `commit`, else discard them."""
    state, total_delta, gain = tables.state, 0, 0.0
    word_id = state.first_dirty
    while word_id != NO_INDEX:
        word = tables.words[to_unsigned(word_id)]
        gain += compute_term_change(tables, word_id, word.count_delta)
        total_delta += word.count_delta
        if commit:
            add_to_count(tables, word_id, word.count_delta)
        word.count_delta, word.is_dirty, word_id = 0, False, word.next_dirty
    state.first_dirty = NO_INDEX
    if commit:
        state.data_word_count += total_delta
        return gain + compute_total_change(tables, -total_delta)
    return gain - compute_total_change(tables, total_delta)
