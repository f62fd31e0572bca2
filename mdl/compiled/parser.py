"""The compiled implementation of `mdl/parser.py`."""

from collections.abc import Iterable
from typing import Any, override

import numpy as np

from .. import parser
from ..core.arrays import Array, resize_array
from ..core.stream import Stream
from ..core.validation import MAX_SYMBOL_COUNT
from ..model import Word
from .kernels.parser import ENTRY_DTYPE, STATE_DTYPE, ParserTables, learn_percepts, read_utterances
from .kernels.tables import POSITION_DTYPE, truncate_segments, write_segments
from .reference import CompiledLearner

MAX_WORK_COUNT = 1e10  # symbols heard * entries kept


class Parser(CompiledLearner, reusable=True):
    """PARSER (Perruchet & Vinter, 1998), which reads random groups of units and weights them.

    Its name is "parser". An item's strength is its weight, or 0 below 1. To change a step,
    subclass `mdl.parser.Parser`.

    Parameters
    ----------
    alphabet : iterable of str
        The symbols. A str stands for its characters.
    seed : int, default 0
        Seeds the number of units that each step reads.
    forgetting : float, default 0.05
        The weight that every entry loses at each step.
    interference : float, default 0.005
        The weight that an entry loses for each syllable that it shares with a unit that is read.

    Examples
    --------
    >>> learner = mdl.Parser("abc", seed=1).learn("abc" * 30)
    >>> learner.strength("abc") > learner.strength("acb")
    True
    """

    reference_class = parser.Parser
    ranges = {"forgetting": [0.02, 0.05, 0.14, 0.37, 1.0], "interference": [0.001, 0.005, 0.1]}

    def __init__(
        self,
        alphabet: Iterable[str],
        seed: int = 0,
        forgetting: float = 0.05,
        interference: float = 0.005,
    ) -> None:
        super().__init__(alphabet, seed, forgetting, interference)
        self.forgetting, self.interference = float(forgetting), float(interference)
        self._tables = ParserTables(
            states=np.zeros(1, STATE_DTYPE),
            entries=np.zeros(0, ENTRY_DTYPE),
            positions=np.zeros(0, POSITION_DTYPE),
            unit_counts=np.zeros(0, np.int8),
            symbol_counts=np.zeros(len(self.alphabet), np.int64),
        )
        Parser.reset(self, seed)

    @override
    def reset(self, seed: int = 0) -> None:
        self._rng, state = np.random.default_rng(seed), self._tables.state
        self._symbols: list[str] = []  # those heard, once `words` needs them
        self.heard = self._queued_count = self._draw_count = 0
        state["entry_count"] = state["heard"] = state["step_count"] = 0

    @property
    def weights(self) -> dict[Word, float]:
        """Each entry's weight, heaviest first."""
        weights = sorted(self._get_entries()["weight"].tolist(), reverse=True)
        return dict(zip(self.words, weights))

    @property
    @override
    def words(self) -> list[Word]:
        """The entries, heaviest first."""
        entries, symbols = self._get_entries(), self._symbols
        new_indices = self._tables.positions["symbol"][len(symbols) : self.heard].tolist()
        symbols += [self.alphabet[index] for index in new_indices]
        order = (-entries["weight"]).argsort(kind="stable")
        spans = zip(entries["position"][order].tolist(), entries["length"][order].tolist())
        return [tuple(symbols[start : start + length]) for start, length in spans]

    def _get_entries(self) -> Array:
        return self._tables.entries[: self._tables.state["entry_count"]]

    @override
    def list_entries(self) -> list[dict[str, Any]]:
        return [{"word": word, "weight": weight} for word, weight in self.weights.items()]

    @override
    def compute_strengths(self, items: Stream) -> Array:
        return self._read_stream(items)[0]

    @override
    def find_word_starts(self, stream: Stream) -> Array:
        return self._read_stream(stream)[1]

    def _read_stream(self, stream: Stream) -> tuple[Array, Array]:
        text = np.zeros(len(stream.symbols) + 1, POSITION_DTYPE)
        weights = np.empty(len(stream.ends))
        read_utterances(self._tables[:], text, stream.symbols, stream.ends, weights)
        return weights, text["is_word_start"][:-1]

    @override
    def _get_percept_starts(self) -> Array:
        return self._tables.positions["is_word_start"][: self.heard]

    @override
    def _discard_queue(self) -> None:
        truncate_segments(self._tables.positions, self.heard)

    @override
    def _check_stream(self, stream: Stream, checkpoint: int) -> None:
        if checkpoint**2 > MAX_WORK_COUNT and self.forgetting < checkpoint / MAX_WORK_COUNT:
            raise ValueError(
                f"forgetting must be at least {checkpoint / MAX_WORK_COUNT:.2g} for "
                f"{checkpoint:,} symbols, got {self.forgetting:g}: it would take too long"
            )

    @override
    def _store_stream(self, stream: Stream, queued_count: int) -> None:
        tables = self._tables
        if queued_count >= len(tables.positions):
            positions = resize_array(tables.positions, queued_count + 1)
            self._tables = tables = tables._replace(
                entries=resize_array(tables.entries, 3 * len(positions) // 2),
                positions=positions,
                unit_counts=resize_array(tables.unit_counts, len(positions)),
            )
        undrawn = tables.unit_counts[self._draw_count : queued_count]  # at most a step a symbol
        undrawn[:] = 1 + 3 * self._rng.random(len(undrawn))
        self._draw_count += len(undrawn)
        write_segments(tables.positions, self._queued_count, *stream[:2], MAX_SYMBOL_COUNT)

    @override
    def _process_batch(self, checkpoint: int) -> int:
        return learn_percepts(self._tables[:], checkpoint, self.forgetting, self.interference)
