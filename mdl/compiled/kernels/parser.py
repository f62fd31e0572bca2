"""The compiled steps of `mdl/parser.py`, and the tables that hold PARSER's state."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import NO_INDEX, Array, Record, make_record_dtype, to_unsigned
from ...core.jit import kernel
from .tables import EPSILON, TableArrays, match_symbols, write_segments

THRESHOLD = 1.0  # an entry heavier than this shapes perception
MAX_UNIT_LENGTH = 10
ENTRY_DTYPE = make_record_dtype(
    weight=np.float64,
    symbol_mask=np.int64,  # one bit for each of its symbols, to skip unrelated entries
    position=np.int32,  # of one occurrence of its symbols
    length=np.int32,
    first_symbol=np.int32,
)
STATE_DTYPE = make_record_dtype(entry_count=np.int64, heard=np.int64, step_count=np.int64)


class ParserTables(NamedTuple):
    states: Array  # STATE_DTYPE: one row
    entries: Array  # ENTRY_DTYPE: the lexicon
    positions: Array  # POSITION_DTYPE
    unit_counts: Array  # the number of units that each step reads
    symbol_counts: Array  # in the unit being read

    @property
    def state(self) -> Record:
        return self.states[0]


@kernel
def learn_percepts(
    arrays: TableArrays, checkpoint: int, forgetting: float, interference: float
) -> int:
    """Take percepts until `checkpoint` syllables have been heard."""
    tables = ParserTables(*arrays)
    state, entries = tables.state, tables.entries
    while state.heard < checkpoint:
        # 1. Forgetting.
        for entry in entries[: state.entry_count]:
            entry.weight -= forgetting

        # 2. Read one to three units.
        start, unit_count = state.heard, 0
        while (
            unit_count < tables.unit_counts[state.step_count]
            and state.heard < tables.positions[start].end
        ):
            tables.positions[state.heard].is_word_start = True
            entry_id = find_unit(tables, tables.positions, state.heard)
            if entry_id == NO_INDEX:
                reinforce_entry(tables, state.heard, 1)
                state.heard += 1
            else:
                entries[to_unsigned(entry_id)].weight += 0.5
                apply_interference(tables, entry_id, interference)
                state.heard += entries[to_unsigned(entry_id)].length
            unit_count += 1

        # 3. Several units are also learnt as a whole.
        if unit_count > 1:
            reinforce_entry(tables, start, state.heard - start)

        # 4. Entries with no weight left are deleted.
        kept_count = 0
        for entry_id in range(state.entry_count):
            if entries[to_unsigned(entry_id)].weight > EPSILON:
                if kept_count < entry_id:
                    entries[to_unsigned(kept_count)] = entries[to_unsigned(entry_id)]
                kept_count += 1
        state.entry_count = kept_count
        state.step_count += 1
    return state.heard


@kernel
def find_unit(tables: ParserTables, text: Array, i: int) -> int:
    """The longest entry above the threshold that `text` matches at `i`."""
    best, best_length, max_length = NO_INDEX, 0, min(MAX_UNIT_LENGTH, text[to_unsigned(i)].end - i)
    for entry_id in range(tables.state.entry_count):
        entry = tables.entries[to_unsigned(entry_id)]
        # One test of all three, with &, is much faster than three branches.
        is_plausible = (entry.first_symbol == text[to_unsigned(i)].symbol) & (
            entry.weight > THRESHOLD + EPSILON
        )
        is_plausible &= (best_length < entry.length) & (entry.length <= max_length)
        if is_plausible and match_symbols(text, i, tables.positions, entry.position, entry.length):
            best, best_length = entry_id, entry.length
    return best


@kernel
def find_entry(tables: ParserTables, text: Array, i: int, length: int) -> int:
    for entry_id in range(tables.state.entry_count):
        entry = tables.entries[to_unsigned(entry_id)]
        is_plausible = (entry.first_symbol == text[to_unsigned(i)].symbol) & (
            entry.length == length
        )
        if is_plausible and match_symbols(text, i, tables.positions, entry.position, length):
            return entry_id
    return NO_INDEX


@kernel
def reinforce_entry(tables: ParserTables, i: int, length: int) -> None:
    """Add 1 to the weight of these symbols, from 0 if they are new."""
    entry_id = find_entry(tables, tables.positions, i, length)
    if entry_id == NO_INDEX:
        entry_id = tables.state.entry_count
        entry = tables.entries[to_unsigned(entry_id)]
        entry.position = i
        entry.length = length
        entry.first_symbol = tables.positions[to_unsigned(i)].symbol
        entry.weight, entry.symbol_mask = 0.0, 0
        for j in range(i, i + length):
            entry.symbol_mask |= 1 << int(tables.positions[to_unsigned(j)].symbol % 63)
        tables.state.entry_count += 1
    tables.entries[to_unsigned(entry_id)].weight += 1.0


@kernel
def apply_interference(tables: ParserTables, unit_id: int, loss: float) -> None:
    """Every other entry loses weight for each pair of equal syllables with the unit."""
    unit, symbol_counts = tables.entries[unit_id], tables.symbol_counts
    unit_rows, unit_mask = tables.positions[unit.position :][: unit.length], unit.symbol_mask
    for row in unit_rows:
        symbol_counts[to_unsigned(row.symbol)] += 1
    for entry_id in range(tables.state.entry_count):
        entry = tables.entries[to_unsigned(entry_id)]
        if entry.symbol_mask & unit_mask and entry_id != unit_id:
            pair_count = 0
            for i in range(entry.position, entry.position + entry.length):
                pair_count += symbol_counts[to_unsigned(tables.positions[to_unsigned(i)].symbol)]
            entry.weight -= loss * pair_count
    for row in unit_rows:
        symbol_counts[to_unsigned(row.symbol)] = 0


@kernel
def read_utterances(
    arrays: TableArrays, text: Array, symbols: Array, ends: Array, weights: Array
) -> None:
    """Read utterances without learning: fill in their `weights`, and mark their units in `text`."""
    tables = ParserTables(*arrays)
    write_segments(text, 0, symbols, ends, len(symbols))
    i = 0
    for k in range(len(ends)):
        entry_id = find_entry(tables, text, i, ends[k] - i)
        is_above_threshold = (
            entry_id != NO_INDEX
            and tables.entries[to_unsigned(entry_id)].weight >= THRESHOLD - EPSILON
        )
        weights[k] = tables.entries[to_unsigned(entry_id)].weight if is_above_threshold else 0.0
        while i < ends[k]:
            text[to_unsigned(i)].is_word_start = True
            entry_id = find_unit(tables, text, i)
            i += 1 if entry_id == NO_INDEX else tables.entries[to_unsigned(entry_id)].length
