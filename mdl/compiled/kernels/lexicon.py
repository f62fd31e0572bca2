"""The lexicon: the words' counts, and a prefix tree for lookup."""

from ...core.arrays import NO_INDEX, Array, to_unsigned
from ...core.jit import kernel
from .index import rebuild_index
from .tables import (
    ChunkerTables,
    Pair,
    TableArrays,
    lookup_log2,
    match_symbols,
    update_last_crossed,
)


@kernel
def compute_term_change(tables: ChunkerTables, word_id: int, delta: int) -> float:
    """Return the change of a word's uses * log2(count), if `delta` were added to its count."""
    word = tables.words[to_unsigned(word_id)]
    log_count = lookup_log2(tables, word.count + delta)
    return (word.count - word.past_count) * (log_count - word.log_count) + delta * log_count


@kernel
def compute_total_change(tables: ChunkerTables, delta: int) -> float:
    """Return the change of all uses * log2(N), if `delta` were added to N."""
    total = tables.state.total_count
    use_count = total - tables.state.past_total
    return (use_count + delta) * lookup_log2(tables, total + delta) - use_count * lookup_log2(
        tables, total
    )


@kernel
def add_to_count(tables: ChunkerTables, word_id: int, delta: int) -> None:
    state, word = tables.state, tables.words[to_unsigned(word_id)]
    count, log_count = word.count + delta, lookup_log2(tables, word.count + delta)
    lexicon_change = word.lexicon_count * (log_count - word.log_count)
    state.weighted_log_sum += compute_term_change(tables, word_id, delta)
    state.lexicon_log_sum += lexicon_change
    if delta > 0 and word.is_part:
        state.max_part_log_count = max(state.max_part_log_count, log_count)
    state.is_margin_stale = True
    state.total_count += delta
    word.count, word.log_count = count, log_count


@kernel
def reset_tables(arrays: TableArrays, alphabet_size: int) -> None:
    """One word for each symbol, and no data. The tables may have been used before."""
    tables = ChunkerTables(*arrays)
    state = tables.state
    for word_id in range(state.word_count + 1):  # the last row is the candidate's
        word = tables.words[word_id]
        word.count = word.past_count = word.lexicon_count = 0
        word.log_count = word.gain = 0.0
        word.is_part = False
    for word_id in range(alphabet_size):
        word = tables.words[word_id]
        word.length = word.count = word.lexicon_count = 1
        word.first = word.second = word.prefix = word.child = NO_INDEX
    state.alphabet_size = state.word_count = state.total_count = alphabet_size
    state.max_word_length, state.first_dirty, state.is_margin_stale = 1, NO_INDEX, True
    state.weighted_log_sum = state.lexicon_log_sum = state.max_part_log_count = 0.0
    state.oldest = state.heard = state.lookahead_end = state.last_stored = state.data_word_count = 0
    state.work_count = state.candidate_id = state.search_id = state.past_total = 0
    state.last_crossed = 0
    rebuild_index(arrays)


@kernel
def find_longest_word(tables: ChunkerTables, text: Array, i: int, stop: int) -> int:
    """The longest word that text[i:stop] starts with. Other matches are its prefixes."""
    word_id = text[to_unsigned(i)].symbol
    child = tables.words[to_unsigned(word_id)].child
    while child != NO_INDEX:
        word = tables.words[to_unsigned(child)]
        matched_length = tables.words[to_unsigned(word_id)].length
        if i + word.length <= stop and match_symbols(
            text,
            i + matched_length,
            tables.positions,
            word.position + matched_length,
            word.length - matched_length,
        ):
            word_id, child = child, word.child
        else:
            child = word.sibling
    return word_id


@kernel
def mark_longest_words(tables: ChunkerTables, text: Array, start: int, stop: int) -> None:
    """Set `longest_word` at each position, and `is_crossed` within those words."""
    for i in range(start, stop):
        row = text[to_unsigned(i)]
        row.longest_word = word_id = find_longest_word(tables, text, i, row.end)
        if word_id != row.symbol:
            for j in range(i + 1, i + tables.words[to_unsigned(word_id)].length):
                text[to_unsigned(j)].is_crossed = True
                update_last_crossed(tables, text, j)


@kernel
def define_word(tables: ChunkerTables, pair: Pair) -> None:
    """Insert a new word into the prefix tree."""
    first, second, i = pair
    new_id, word = tables.state.word_count, tables.words[tables.state.word_count]
    word.first = first
    word.second = second
    word.position = i
    word.created_at = tables.state.heard
    word.length = tables.words[first].length + tables.words[second].length
    word.prefix = find_longest_word(tables, tables.positions, i, i + word.length)
    word.child = word.sibling = NO_INDEX
    if tables.words[first].is_part and tables.words[second].is_part:
        mark_as_part(tables, new_id)
    mark_parts(tables, i, i + word.length)
    link_to_prefix(tables, new_id)
    for word_id in (new_id, first, second):
        tables.words[word_id].lexicon_count += 1
        tables.state.lexicon_log_sum += tables.words[word_id].log_count
    tables.state.word_count += 1
    tables.state.max_word_length = max(tables.state.max_word_length, word.length)


@kernel
def mark_as_part(tables: ChunkerTables, word_id: int) -> None:
    state, word = tables.state, tables.words[word_id]
    word.is_part, state.max_part_log_count = True, max(state.max_part_log_count, word.log_count)


@kernel
def mark_parts(tables: ChunkerTables, start: int, stop: int) -> None:
    """Mark every word that matches within positions[start:stop]."""
    for i in range(start, stop):
        word_id = find_longest_word(tables, tables.positions, i, stop)
        while word_id != NO_INDEX:
            mark_as_part(tables, word_id)
            word_id = tables.words[word_id].prefix


@kernel
def link_to_prefix(tables: ChunkerTables, new_id: int) -> None:
    """Attach the new word to its prefix, and reparent the siblings that start with it."""
    word, positions = tables.words[new_id], tables.positions
    prefix = tables.words[word.prefix]
    word_id = prefix.child
    prefix.child = new_id
    while word_id != NO_INDEX:
        other, next_child = tables.words[word_id], tables.words[word_id].sibling
        if other.length > word.length and match_symbols(
            positions, other.position, positions, word.position, word.length
        ):
            other.prefix, other.sibling = new_id, word.child
            word.child = word_id
        else:
            other.sibling = word.sibling
            word.sibling = word_id
        word_id = next_child
