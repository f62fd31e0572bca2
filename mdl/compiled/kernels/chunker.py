"""The compiled steps of `mdl/model.py`, which explains them."""

from typing import NamedTuple

from ...core.arrays import NO_INDEX
from ...core.jit import kernel
from .candidate import (
    add_definition_counts,
    add_to_lexicon,
    compute_merge_gain,
    compute_merged_code,
    encode_with_pair,
    is_merging_enough,
    record_candidate,
)
from .occurrences import find_occurrences, is_in_lexicon, is_worth_trying
from .rewriting import apply_count_deltas
from .segments import (
    compute_data_bits,
    evict_oldest_word,
    find_first_pair,
    find_next_pair,
    perceive_pair,
    reencode_data,
    store_next_block,
    take_word,
)
from .tables import EPSILON, NO_PAIR, ChunkerTables, Pair, lookup_log2

BUDGETS = ("total", "buffer", "chunks")
TOTAL, BUFFER, CHUNKS = range(3)


class MemoryOptions(NamedTuple):
    capacity: float
    budget: int  # an index into BUDGETS
    is_cumulative: bool
    tries_first: bool
    is_greedy: bool


@kernel
def compute_codelength(tables: ChunkerTables, word: int) -> float:
    """Shannon's formula: a word takes log2(N / count) bits, so frequent words are short.

    A word's count is 1 for its own entry, plus its uses in definitions and in the data.
    N is the sum of all counts.
    """
    return lookup_log2(tables, tables.state.total_count) - lookup_log2(
        tables, tables.words[word].count
    )


@kernel
def compute_size(tables: ChunkerTables) -> float:
    """The bits of lexicon and data together: the sum of uses * codelength over all words.

    That is all uses * log2(N) minus the sum of uses * log2(count), which is kept up to date.
    """
    state = tables.state
    use_count = state.total_count - state.past_total
    return use_count * lookup_log2(tables, state.total_count) - state.weighted_log_sum


@kernel
def record_size_after_hearing(tables: ChunkerTables) -> None:
    if len(tables.log):  # for `steps()`
        tables.state.size_after_hearing = compute_size(tables)


@kernel
def try_word(tables: ChunkerTables, pair: Pair, commit: bool) -> float:
    """Figure 1: the bits saved by joining a pair of words into one.

    If `commit` is true the word is created. Otherwise the model stays as it was.
    """
    occurrences = find_occurrences(tables, pair)  # wherever the data has the pair's symbols
    gain = 0.0
    if occurrences.total >= 2 and not is_in_lexicon(tables, pair):
        # Give every word the codelength that it would have if the two neighbours were merged.
        code = compute_merged_code(tables, pair, occurrences.merge_count)
        if not commit and is_merging_enough(occurrences, code):
            gain = compute_merge_gain(tables, pair, occurrences.merge_count, code)
        else:
            # Encode again each segment that has the symbols. This turns `ab cc` into `abc c`.
            encode_with_pair(tables, pair, occurrences, code, commit)
            # The new word costs an entry, and one use of each of its two parts.
            add_definition_counts(tables, pair)
            gain = apply_count_deltas(tables, commit)  # the size before minus the size after
        if commit:
            add_to_lexicon(tables, pair, occurrences, gain)
    if not commit:
        record_candidate(tables, pair, occurrences, compute_size(tables), gain)  # for `steps()`
    return gain


@kernel
def take_block_step(tables: ChunkerTables, search_all: bool) -> None:
    """The first version, which hears a block of symbols at each step and forgets nothing.

    The paper searches all the data. For long corpora we search only the latest block.
    """
    # 1. Encode the block with the words that exist, and add it to the data as a segment.
    block = store_next_block(tables)
    record_size_after_hearing(tables)

    # 2. Create the word that saves most, again and again, until none saves anything.
    while True:
        pair = find_best_pair(tables, block, search_all)
        if pair.second == NO_INDEX:
            break
        try_word(tables, pair, commit=True)

    # 3. The codelengths have changed, so encode all the data again.
    if search_all:
        reencode_data(tables)


@kernel
def find_best_pair(tables: ChunkerTables, block: int, search_all: bool) -> Pair:
    """The two neighbouring words that save most as one word. On a tie the earliest pair wins."""
    best, max_gain = NO_PAIR, 0.0
    pair = find_first_pair(tables, block, search_all)
    while pair.second != NO_INDEX:
        gain = try_word(tables, pair, commit=False)
        if gain > max_gain + EPSILON:
            best, max_gain = pair, gain
        pair = find_next_pair(tables, pair.position, search_all)
    return best


@kernel
def take_memory_step(tables: ChunkerTables, options: MemoryOptions) -> None:
    """Figure 4: the second version, whose data is a short-term memory of limited capacity."""
    # 1. Encode the beginning of the input, and take its first two words.
    pair = perceive_pair(tables, options.is_greedy)

    # 2. The first word, the *percept*, enters the memory. The second stays in the input.
    #    The paper lists this after step 3, but its sizes for Figure 4 need it here.
    if not options.tries_first:
        take_word(tables, pair.first)
        record_size_after_hearing(tables)

    # 3. The two words become one if that makes the size smaller.
    if is_worth_trying(tables, pair) and try_word(tables, pair, commit=False) > EPSILON:
        try_word(tables, pair, commit=True)
    if options.tries_first:
        take_word(tables, pair.first)
        record_size_after_hearing(tables)

    # 4. The oldest words leave the memory until the rest fit. They stay in the lexicon.
    limit = options.capacity + EPSILON
    while tables.state.data_word_count > 0 and compute_load(tables, options.budget) > limit:
        evict_oldest_word(tables, options.is_cumulative)


@kernel
def compute_load(tables: ChunkerTables, budget: int) -> float:
    """What must fit in the capacity. The paper's results need the total."""
    if budget == TOTAL:
        return compute_size(tables)
    if budget == BUFFER:
        return compute_data_bits(tables)
    return float(tables.state.data_word_count)
