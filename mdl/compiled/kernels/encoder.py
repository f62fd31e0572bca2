"""The shortest encoding of some symbols, by dynamic programming."""

from ...core.arrays import NO_INDEX, Array, to_unsigned
from ...core.jit import kernel
from .lexicon import mark_longest_words
from .tables import EPSILON, ChunkerTables, TableArrays, lookup_log2, write_segments


@kernel
def encode_span(
    tables: ChunkerTables, text: Array, start: int, stop: int, log_total: float, candidate_id: int
) -> float:
    """Find the words of least total codelength for text[start:stop], and return their bits.

    Works back from the end. On a tie the longer word wins. A candidate is staged in the lexicon's
    free row, and may be used at the positions that are marked with `candidate_id`.
    """
    words = tables.words
    alphabet_size = tables.state.alphabet_size
    candidate = tables.state.word_count
    min_bits = text[to_unsigned(stop)].bits = 0.0
    for i in range(stop - 1, start - 1, -1):
        row = text[to_unsigned(i)]
        best = row.symbol
        min_bits += log_total - words[to_unsigned(best)].log_count
        word_id = row.longest_word
        while word_id >= alphabet_size:
            best, min_bits = _choose_first_word(
                tables, text, i, stop, log_total, word_id, best, min_bits
            )
            word_id = words[to_unsigned(word_id)].prefix
        if row.candidate_id == candidate_id:
            best, min_bits = _choose_first_word(
                tables, text, i, stop, log_total, candidate, best, min_bits
            )
        row.best_word, row.bits = best, min_bits
    return min_bits


@kernel
def _choose_first_word(
    tables: ChunkerTables,
    text: Array,
    i: int,
    stop: int,
    log_total: float,
    word_id: int,
    best: int,
    min_bits: float,
) -> tuple[int, float]:
    """Return `word_id` or `best`, whichever starts the shorter encoding, with its bits."""
    word = tables.words[to_unsigned(word_id)]
    if i + word.length <= stop:
        bits = log_total - word.log_count + text[to_unsigned(i + word.length)].bits
        tie = bits <= min_bits + EPSILON and word.length > tables.words[to_unsigned(best)].length
        if tie or bits < min_bits - EPSILON:
            return word_id, bits
    return best, min_bits


@kernel
def encode_utterances(
    arrays: TableArrays, text: Array, symbols: Array, ends: Array, bits: Array
) -> None:
    """Encode utterances without learning: fill in their `bits`, and mark their words in `text`."""
    tables = ChunkerTables(*arrays)
    write_segments(text, 0, symbols, ends, len(symbols))
    mark_longest_words(tables, text, 0, len(symbols))
    i = 0
    for k in range(len(ends)):
        bits[k] = encode_span(
            tables, text, i, ends[k], lookup_log2(tables, tables.state.total_count), NO_INDEX
        )
        while i < ends[k]:
            text[i].is_word_start = True
            i += tables.words[text[i].best_word].length
