"""The compiled implementation of `model.BlockChunker`."""

from collections.abc import Iterable
from typing import override

from .. import model
from ..core.stream import Stream
from ..model import MAX_BLOCK_LENGTH
from .chunker import Chunker
from .kernels.runs import StepOptions

# Above these limits the time is quadratic in the input, and soon reaches hours.
MAX_SEARCHED_SYMBOL_COUNT = 20_000  # with search="all"
MAX_WORK_COUNT = 3e11  # symbols re-encoded, over all candidates


class BlockChunker(Chunker, reusable=True):
    """The paper's first model, which learns from blocks of symbols and forgets nothing.

    Its name is "block". To change a step, subclass `mdl.model.BlockChunker`.

    Parameters
    ----------
    alphabet : iterable of str
        The symbols. A str stands for its characters.
    block : int or None, default 5
        The block length in symbols. With None, each utterance is one block.
    search : {"all", "latest"}, default "all"
        Where adjacent words are tried as a new word: in all the data, or in the latest block.
        "latest" also skips re-encoding the data after a step, and suits long corpora.

    Examples
    --------
    >>> chunker = mdl.BlockChunker("abcd").learn("abcdababcdcdcdab" * 5)
    >>> chunker.segment("cdab")
    [('c', 'd'), ('a', 'b')]
    """

    reference_class = model.BlockChunker

    def __init__(self, alphabet: Iterable[str], block: int | None = 5, search: str = "all") -> None:
        super().__init__(alphabet, block, search)
        self.block, self.search = block and int(block), search
        self._max_segment_length = self.block or MAX_BLOCK_LENGTH

    @property
    @override
    def is_utterance_one_block(self) -> bool:
        return self.block is None

    @override
    def _check_stream(self, stream: Stream, checkpoint: int) -> None:
        if self.search == "all" and checkpoint > MAX_SEARCHED_SYMBOL_COUNT:
            raise ValueError(
                f'search="all" takes at most {MAX_SEARCHED_SYMBOL_COUNT:,} symbols, got '
                f'{checkpoint:,}: use search="latest"'
            )
        if self.block is None and (length := stream.lengths.max(initial=0)) > MAX_BLOCK_LENGTH:
            raise ValueError(
                f"one block holds at most {MAX_BLOCK_LENGTH:,} symbols, got an utterance of "
                f"{length:,}: give a block length"
            )

    @override
    def _process_batch(self, checkpoint: int) -> int:
        # If frequent pairs never gain, each block re-encodes most of the data. Extrapolate that.
        work_count = self._tables.state["work_count"] if self.heard > 5000 else 0
        scale = (self._queued_count / max(self.heard, 1)) ** 2
        if work_count > MAX_WORK_COUNT / min(scale or 1, 200):
            raise ValueError(
                f"{self._queued_count:,} symbols this repetitive would take the block model "
                "too long: use fewer, or the memory model"
            )
        return super()._process_batch(checkpoint)

    @override
    def _get_step_options(self) -> StepOptions:
        return self.search == "all", None
