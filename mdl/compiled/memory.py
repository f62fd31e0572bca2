"""The compiled implementation of `model.MemoryChunker`."""

from collections.abc import Iterable, Sequence
from typing import Self, override

from .. import model
from ..core.stream import Stream
from ..learners.steps import Stages
from .chunker import Chunker
from .kernels import index, lexicon, segments
from .kernels.chunker import BUDGETS, compute_load, try_word
from .kernels.runs import StepOptions
from .kernels.tables import Pair

MAX_WORK_COUNT = 2e10  # symbols heard * symbols of one utterance in memory; above it, hours


class MemoryChunker(Chunker, reusable=True):
    """The paper's second model, whose data is a short-term memory of limited capacity.

    Its name is "memory". To change a step, subclass `mdl.model.MemoryChunker`.

    Parameters
    ----------
    alphabet : iterable of str
        The symbols. A str stands for its characters.
    capacity : float, default 150
        The limit on the load, in the unit of `budget`.
    budget : {"total", "buffer", "chunks"}, default "total"
        The load: the bits of memory and lexicon, the bits of the memory alone, or the number of
        words in memory.
    counts : {"memory", "cumulative"}, default "memory"
        Whether a word's count, and so its codelength, keeps the uses that have left the memory.
    order : {"store-first", "try-first"}, default "store-first"
        Whether the percept is stored before or after it is tried with the next word.
    perception : {"shortest", "longest"}, default "shortest"
        Whether the input is perceived as its shortest encoding, or as the longest matching words.

    Examples
    --------
    >>> chunker = mdl.MemoryChunker("abcd", capacity=80).learn("abcdababcdcdcdab" * 5)
    >>> chunker.words[4:]
    [('a', 'b'), ('c', 'd'), ('a', 'b', 'a', 'b')]
    """

    reference_class = model.MemoryChunker
    ranges = {"capacity": (60, 1000)}

    def __init__(
        self,
        alphabet: Iterable[str],
        capacity: float = 150,
        budget: str = "total",
        counts: str = "memory",
        order: str = "store-first",
        perception: str = "shortest",
    ) -> None:
        super().__init__(alphabet, capacity, budget, counts, order, perception)
        self.capacity, self.budget = capacity, budget
        self.counts, self.order, self.perception = counts, order, perception

    @property
    def load(self) -> float:
        """What counts against the capacity, in the unit of `budget`."""
        return float(compute_load(self._tables, BUDGETS.index(self.budget)))

    def assume(self, pairs: Iterable[Sequence[str]], memory: Sequence[str]) -> Self:
        """Give a new model its words and its memory, as in the paper's worked example.

        Parameters
        ----------
        pairs : iterable of (str, str)
            The two parts of each word to define, in order.
        memory : sequence of str
            The words in memory, oldest first.

        Returns
        -------
        self
        """
        if self._queued_count:
            raise ValueError(f"assume needs a new model, got one with {self.heard} symbols heard")
        stream = self.make_stream([[*word for word in memory]])
        self._enqueue_stream(stream, len(stream.symbols))
        for first, second in pairs:
            pair = self._find_pair(first, second)
            lexicon.define_word(self._tables, pair)
            for word_id in (len(self.words) - 1, pair.first, pair.second):
                lexicon.add_to_count(self._tables, word_id, 1)
        segments.extend_lookahead(self._tables, self._queued_count)
        index.update_index(self._tables, index.PAIRS, 2, self._queued_count)
        for word in memory:
            segments.take_word(self._tables, self._get_word_id(word))
        self.heard = self._queued_count
        return self

    def create(self, first: Sequence[str], second: Sequence[str]) -> Self:
        """Join two words and re-encode the memory, whether or not that saves bits.

        Parameters
        ----------
        first, second : sequence of str
            Words of the lexicon. Their concatenation must be new, and occur twice in the memory.

        Returns
        -------
        self
        """
        word_count = len(self.words)
        try_word(self._tables, self._find_pair(first, second), True)
        if len(self.words) == word_count:
            raise ValueError(f"{first!r} + {second!r} must be new, and occur twice in the data")
        return self

    def _get_word_id(self, word: Sequence[str]) -> int:
        if tuple(word) not in self.words:
            raise ValueError(f"word {word!r} is not in the lexicon")
        return self.words.index(tuple(word))

    def _find_pair(self, first: Sequence[str], second: Sequence[str]) -> Pair:
        self._reserve_positions(len(self.words))  # a word made by hand need not save bits
        pattern = self.make_stream([[*first, *second]]).symbols.tolist()
        symbols = self._tables.positions["symbol"][: self._queued_count].tolist()
        for position in range(len(symbols)):
            if symbols[position : position + len(pattern)] == pattern:
                return Pair(self._get_word_id(first), self._get_word_id(second), position)
        raise ValueError(f"{first!r} + {second!r} is not in the data")

    @override
    def _check_stream(self, stream: Stream, checkpoint: int) -> None:
        if checkpoint * min(self.capacity, checkpoint) > MAX_WORK_COUNT and (
            self.budget == "buffer" or checkpoint * stream.lengths.max(initial=0) > MAX_WORK_COUNT
        ):
            raise ValueError(
                f"capacity must be at most {MAX_WORK_COUNT / checkpoint:.0f} for {checkpoint:,} "
                f"symbols, got {self.capacity:g}: it would take too long, so try the block model"
            )

    @override
    def _get_step_options(self) -> StepOptions:
        flags = self.counts == "cumulative", self.order == "try-first", self.perception == "longest"
        return None, (float(self.capacity), BUDGETS.index(self.budget), *flags)

    @override
    def _list_stages(self) -> Stages:
        if self.order == "try-first":
            return "creating", "hearing", "forgetting"
        return "hearing", "creating", "forgetting"
