"""The base class of the two compiled chunkers. It owns the tables that the kernels modify."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, override

import numpy as np

from ..core.arrays import NO_INDEX, Array, resize_array
from ..core.display import Description
from ..core.stream import Stream, split_words
from ..core.validation import MAX_SYMBOL_COUNT
from ..learners.steps import Candidate, Stages, Step
from ..model import Word
from .kernels.candidate import ENTRY_AND_PARTS
from .kernels.chunker import compute_codelength, compute_size
from .kernels.encoder import encode_utterances
from .kernels.index import rebuild_index
from .kernels.lexicon import reset_tables
from .kernels.runs import StepOptions, run_participants, take_steps
from .kernels.tables import (
    CANDIDATE_DTYPE,
    POSITION_DTYPE,
    STATE_DTYPE,
    WORD_DTYPE,
    ChunkerTables,
    compute_log2_table,
    truncate_segments,
    write_segments,
)
from .reference import CompiledLearner

MAX_LOG_LENGTH = 1_000_000  # candidates in one recorded step
SHARED_LOG2_TABLE = compute_log2_table(2**15)  # enough for most experiments


class Entry(NamedTuple):
    """A word of the lexicon."""

    word: Word
    uses: int  # the paper's count
    bits: float
    parts: tuple[Word, ...]  # the two words that define it; none for a symbol
    created_at: int  # in symbols heard
    gain: float  # bits saved when it was created


class Chunker(CompiledLearner):
    """A lexicon, the data encoded with it, and the size of both."""

    _max_segment_length = MAX_SYMBOL_COUNT

    def __init__(self, alphabet: Iterable[str], *options: object) -> None:
        super().__init__(alphabet, *options)
        self._tables = ChunkerTables(
            states=np.zeros(1, STATE_DTYPE),
            words=np.zeros(len(self.alphabet) + 1, WORD_DTYPE),
            positions=np.zeros(0, POSITION_DTYPE),
            bucket_heads=np.zeros((3, 0), np.int32),
            bucket_links=np.zeros((0, 3), np.int32),
            log2_table=SHARED_LOG2_TABLE,
            log=np.zeros(0, CANDIDATE_DTYPE),
        )
        self._reserve_positions(0)
        self._words: list[Word] = []
        Chunker.reset(self)

    @override
    def reset(self, seed: int = 0) -> None:
        self.heard, self._queued_count, self._words = 0, 0, []
        reset_tables(self._tables[:], len(self.alphabet))

    @property
    @override
    def words(self) -> list[Word]:
        """The alphabet, then the other words in order of creation, as tuples of symbols."""
        words = self._words = self._words or [(symbol,) for symbol in self.alphabet]
        for row in self._tables.words[len(words) : self._tables.state["word_count"]]:
            words.append(words[row["first"]] + words[row["second"]])
        return list(words)

    @property
    def lexicon(self) -> list[Entry]:
        """For each word: `word`, `uses`, `bits`, `parts`, `created_at` and `gain`."""
        words, entries = self.words, []
        for word_id, (word, row) in enumerate(zip(words, self._tables.words)):
            parts = (words[row["first"]], words[row["second"]]) if len(word) > 1 else ()
            bits = float(compute_codelength(self._tables, word_id))
            count, created_at, gain = row[["count", "created_at", "gain"]].item()
            entries.append(Entry(word, count, bits, parts, created_at, gain))
        return entries

    @property
    def data(self) -> list[list[Word]]:
        """The segments in memory, oldest first, as lists of words."""
        positions, words, segments = self._tables.positions, self.words, []
        start = int(self._tables.state["oldest"])
        while start < self.heard:
            row = positions[start]
            length = min(int(row["end"]), self.heard) - start
            stored_start = row["original"] if row["start"] == start else start
            word_ids = positions["word"][stored_start : stored_start + length]
            segments.append([words[word_id] for word_id in word_ids if word_id != NO_INDEX])
            start += length
        return segments

    @property
    def size(self) -> float:
        """The bits of the lexicon and the data together."""
        return float(compute_size(self._tables))

    def codelength(self, symbols: Iterable[str]) -> float:
        """Return the length of an item's shortest encoding.

        Parameters
        ----------
        symbols : iterable of str
            The item.

        Returns
        -------
        float
            In bits. The item's strength is 2 to the power of minus this.
        """
        return self.measure_codelengths([symbols])[0]

    def measure_codelengths(self, items: Iterable[Iterable[str]]) -> list[float]:
        """Return the `codelength` of each item, in one call to compiled code."""
        return self._encode_stream(self.make_stream(items))[0].tolist()

    def steps(self, symbols: Iterable[str]) -> Iterator[Step]:
        """Learn from one utterance a step at a time.

        Symbols that remain when you stop iterating are learnt before the next utterance.

        Parameters
        ----------
        symbols : iterable of str
            The utterance.

        Yields
        ------
        Step
            `heard` counts the symbols so far. `percept`, `created` and `forgotten` are lists of
            words, and `candidates` are the pairs that were tried. `before`, `after_hearing`,
            `after_creating` and `after` are the size in bits.
        """
        stream = self.make_stream([symbols])
        self._enqueue_stream(stream, self._queued_count + len(stream.symbols))
        return self._iterate_steps()

    @override
    def list_entries(self) -> list[dict[str, Any]]:
        return [dict(zip(["word", "count", "bits", "parts"], entry)) for entry in self.lexicon]

    @override
    def get_description(self) -> Description:
        entries = sorted(self.lexicon, key=lambda entry: (not entry.parts, -entry.uses))
        parts = {entry.word: entry.parts for entry in entries}

        def build_tree(word: Word) -> tuple[Any, ...]:
            return tuple(map(build_tree, parts[word])) or word

        rows = [
            {"word": entry.word, "count": entry.uses, "bits": entry.bits}
            | {"tree": build_tree(entry.word) if entry.parts else ""}
            | {"created at": entry.created_at if entry.gain else "", "bits saved": entry.gain or ""}
            for entry in entries
        ]
        title = f"{super().get_description().title}, size {self.size:.1f} bits"
        return Description(title, rows, self.data)

    @override
    def compute_strengths(self, items: Stream) -> Array:
        return np.exp2(-self._encode_stream(items)[0])

    def simulate_streams(
        self, streams: Sequence[Stream], checkpoints: Array, items: Stream
    ) -> Array:
        """Return strengths by stream, checkpoint and item, as a new learner for each would give.

        The streams must be short, since nothing interrupts the call. It resets this learner.
        """
        symbols, ends, _ = zip(*streams)
        self._reserve_positions(max(map(len, symbols)))
        joined = np.concatenate(symbols), np.concatenate(ends), np.array(list(map(len, ends)))
        text = np.zeros(len(items.symbols) + 1, POSITION_DTYPE), items.symbols, items.ends
        bits = np.empty((*checkpoints.shape, len(items.ends)))
        options = self._get_step_options(), self._max_segment_length
        run_participants(self._tables[:], *options, joined, checkpoints, text, bits)
        self.reset()
        return np.exp2(-bits)

    @override
    def find_word_starts(self, stream: Stream) -> Array:
        return self._encode_stream(stream)[1]

    @override
    def _get_percept_starts(self) -> Array:
        return self._tables.positions["is_word_start"][: self.heard]

    @override
    def _discard_queue(self) -> None:
        truncate_segments(self._tables.positions, self.heard)
        self._tables.state["lookahead_end"] = self.heard
        rebuild_index(self._tables[:])  # it may point into the discarded input

    @override
    def _store_stream(self, stream: Stream, queued_count: int) -> None:
        self._reserve_positions(queued_count)
        positions = self._tables.positions
        write_segments(positions, self._queued_count, *stream[:2], self._max_segment_length)

    @override
    def _process_batch(self, checkpoint: int) -> int:
        return take_steps(self._tables[:], checkpoint, *self._get_step_options())

    @abstractmethod
    def _get_step_options(self) -> StepOptions:
        """Return the arguments that select this model's step in `take_steps`."""

    def _reserve_positions(self, symbol_count: int) -> None:
        tables = self._tables
        if symbol_count >= len(tables.positions):
            positions = resize_array(tables.positions, symbol_count + 1)
            # A word must save more bits than it costs, so there are fewer words than symbols.
            words = resize_array(tables.words, len(self.alphabet) + len(positions))
            max_total_count = len(self.alphabet) + (1 + ENTRY_AND_PARTS) * len(positions)
            if max_total_count >= len(tables.log2_table):
                tables = tables._replace(log2_table=compute_log2_table(max_total_count + 1))
            key_count = min(len(positions), len(self.alphabet) ** 3)
            bucket_count = 1 << min(max(key_count.bit_length(), 11), 18)
            self._tables = tables._replace(
                positions=positions,
                words=words,
                bucket_heads=np.empty((3, bucket_count), np.int32),
                bucket_links=np.zeros((len(positions), 3), np.int32),
            )
            rebuild_index(self._tables[:])

    def _encode_stream(self, stream: Stream) -> tuple[Array, Array]:
        """Return each utterance's bits, and whether a word starts at each symbol."""
        text, bits = np.zeros(len(stream.symbols) + 1, POSITION_DTYPE), np.empty(len(stream.ends))
        encode_utterances(self._tables[:], text, stream.symbols, stream.ends, bits)
        return bits, text["is_word_start"][:-1]

    def _list_stages(self) -> Stages:
        return "hearing", "creating", "encoding"

    def _iterate_steps(self) -> Iterator[Step]:
        log = np.empty(MAX_LOG_LENGTH, CANDIDATE_DTYPE)
        while self.heard < self._queued_count:
            tables, state = self._tables, self._tables.state
            start, oldest, word_count = self.heard, int(state["oldest"]), int(state["word_count"])
            size_before, state["log_length"] = self.size, 0
            self._tables = tables._replace(log=log)
            try:
                self._process_until(start + 1)
            finally:
                self._tables = tables
            words = self.words
            symbols = [self.alphabet[i] for i in tables.positions["symbol"][start : self.heard]]
            forgotten_ids = tables.positions["word"][oldest : state["oldest"]]
            yield Step(
                heard=self.heard,
                percept=split_words(symbols, self._get_percept_starts()[start:]),
                candidates=self._read_candidates(log[: state["log_length"]], word_count),
                created=words[word_count:],
                forgotten=[words[word_id] for word_id in forgotten_ids if word_id != NO_INDEX],
                before=size_before,
                after_hearing=float(state["size_after_hearing"]),
                after=self.size,
                stages=self._list_stages(),
            )

    def _read_candidates(self, log: Array, initial_word_count: int) -> list[Candidate]:
        words, rows = self.words, self._tables.words
        new_ids = range(initial_word_count, len(words))
        id_by_parts = {(rows[i]["first"], rows[i]["second"]): i for i in new_ids}
        return [
            Candidate(
                words[first],
                words[second],
                occurrence_count,
                known=words[first] + words[second] in words[:word_count],
                before=size_before,
                gain=gain,
                created=id_by_parts.get((first, second)) == word_count,  # it became the next word
                search=word_count - initial_word_count + 1,  # each new word starts a new search
            )
            for size_before, gain, first, second, occurrence_count, word_count in log.tolist()
        ]
