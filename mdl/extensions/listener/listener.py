"""The listener: the paper's block model behind limited attention. It is our extension."""

from collections.abc import Iterable
from typing import override

import numpy as np

from ...compiled.block import BlockChunker
from ...core.arrays import Array
from ...core.jit import kernel
from ...core.stream import Stream
from . import attention


class Listener(attention.Attention, reusable=True):
    """Our model of adults: the block model behind `Attention`.

    Its name is "listener". An item's strength is 1 plus the bits that chunks save on it, and the
    choice is in proportion to strength. The defaults were fitted to the benchmark's adults.

    Parameters
    ----------
    alphabet : iterable of str
        The symbols. A str stands for its characters.
    seed : int, default 0
        Selects the participant.
    patience : float, default 64
        The syllables after which attention has halved, as a median over participants.
    spread : float, default 2
        The standard deviation of log patience between participants.
    middle : float, default 0.35
        The attention away from pauses, relative to that next to one.
    sharpness : float, default 1
        The exponent of the strengths.
    seconds_per_syllable : float, default 0.25
        The presentation rate; more of a slow stream is attended. An experiment passes its own.

    Examples
    --------
    >>> listener = mdl.Listener("abcd", patience=1000, spread=0).learn("abcdababcdcdcdab" * 50)
    >>> listener.strength("ab") > listener.strength("ac")
    True
    """

    def __init__(
        self,
        alphabet: Iterable[str],
        seed: int = 0,
        patience: float = attention.DEFAULT_PATIENCE,
        spread: float = attention.DEFAULT_SPREAD,
        middle: float = attention.DEFAULT_MIDDLE,
        sharpness: float = 1,
        seconds_per_syllable: float = attention.DEFAULT_SECONDS_PER_SYLLABLE,
    ) -> None:
        options = patience, spread, middle, sharpness, seconds_per_syllable
        super().__init__(alphabet, SavingChunker, seed, *options)


class SavingChunker(BlockChunker, reusable=True):
    """The block model, with a strength of 1 plus the bits that chunks save on an item.

    The codelength itself would favour short items and frequent syllables.
    """

    def __init__(self, alphabet: Iterable[str]) -> None:
        super().__init__(alphabet, attention.WINDOW_LENGTH, "latest")

    @override
    def compute_strengths(self, items: Stream) -> Array:
        return 1 + np.maximum(self.compute_bits_saved(items), 0)

    def compute_bits_saved(self, items: Stream) -> Array:
        """Return each item's bits in a code with no chunks, minus its bits in the model's code."""
        counts, unigram_bits = np.zeros(len(self.alphabet), np.int64), np.zeros(len(items.ends))
        tables = self._tables.positions, self._tables.log2_table
        _compute_unigram_bits(*tables, self.heard, *items[:2], counts, unigram_bits)
        return unigram_bits - self._encode_stream(items)[0]


@kernel
def _compute_unigram_bits(
    positions: Array,
    log2_table: Array,
    heard: int,
    symbols: Array,
    ends: Array,
    counts: Array,
    bits: Array,
) -> None:
    """Fill in each item's `bits`. A syllable counts once for its entry, and once for each use."""
    for i in range(heard):
        counts[positions[i].symbol] += 1
    start = 0
    for item, end in enumerate(ends):
        for symbol in symbols[start:end]:
            bits[item] += log2_table[len(counts) + heard] - log2_table[1 + counts[symbol]]
        start = end
