"""The sources of participants' streams: generated from words, recorded, or drawn by a function."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import override

import pandas as pd
from numpy.random import Generator, default_rng

from ..core.stream import Stream
from ..io.recordings import SHARED_STREAM
from ..io.tables import format_csv
from .language import Language
from .rng import Purpose, RngFactory

MAX_KEPT_STREAM_COUNT, MAX_KEPT_LENGTH = 5000, 2500  # for one experiment: 50 MB of symbols


class StreamSource(ABC):
    fixed_streams: Mapping[str, Stream] = {}  # by participant id; empty if streams are drawn
    can_repeat = True  # whether two participants may get the same stream

    @abstractmethod
    def draw(self, rng: Generator, participant: int = 1) -> Stream:
        """Return a participant's stream."""

    def draw_seeded(self, rngs: RngFactory, participant: int) -> Stream:
        return self.draw(rngs.get_rng(participant, Purpose.STREAM), participant)

    def draw_example(self, rng: Generator) -> Stream:
        return self.draw(rng)

    def to_csv(self) -> bytes:
        """Return the fixed streams, or else one sample, as a table that an experiment can read."""
        streams = self.fixed_streams or {SHARED_STREAM: self.draw(default_rng(0))}
        rows = [
            (participant, number, syllable)
            for participant, stream in streams.items()
            for number, utterance in enumerate(stream.to_utterances(), 1)
            for syllable in utterance
        ]
        table = pd.DataFrame(rows, columns=["participant", "utterance", "syllable"])
        return format_csv(table.iloc[:, 1:] if SHARED_STREAM in streams else table)


class GeneratedSource(StreamSource):
    can_repeat = False

    def __init__(self, language: Language, last_checkpoint: int) -> None:
        self.language, self._last_checkpoint = language, last_checkpoint
        self._drawn: dict[tuple[int, ...], Stream] = {}  # a sweep needs the same streams again

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_drawn": {}}

    @override
    def draw_seeded(self, rngs: RngFactory, participant: int) -> Stream:
        key = (*rngs.entropy, participant)
        if (stream := self._drawn.get(key)) is None:
            stream = super().draw_seeded(rngs, participant)
            if len(self._drawn) < MAX_KEPT_STREAM_COUNT and len(stream.symbols) <= MAX_KEPT_LENGTH:
                self._drawn[key] = _copy_stream(stream)
            return stream
        return _copy_stream(stream)  # a learner may modify its input

    @override
    def draw(self, rng: Generator, participant: int = 1) -> Stream:
        return self.language.make_stream(self.language.draw_order(rng))

    @override
    def draw_example(self, rng: Generator) -> Stream:
        order = self.language.draw_order(rng)
        last_index = self.language.lengths[order].cumsum().searchsorted(self._last_checkpoint)
        return self.language.make_stream(order[: last_index + 1])


class RecordedSource(StreamSource):
    """Assigns the recorded streams to participants in rotation."""

    def __init__(self, streams: Mapping[str, Stream]) -> None:
        self.fixed_streams, self._rotation = streams, list(streams.values())

    @override
    def draw(self, rng: Generator, participant: int = 1) -> Stream:
        return self._rotation[(participant - 1) % len(self._rotation)]


class FunctionSource(StreamSource):
    def __init__(
        self, function: Callable[[Generator], object], parse: Callable[[object], Stream]
    ) -> None:
        self._function, self._parse = function, parse

    @override
    def draw(self, rng: Generator, participant: int = 1) -> Stream:
        return self._parse(self._function(rng))

    @override
    def draw_seeded(self, rngs: RngFactory, participant: int) -> Stream:
        return self.draw(rngs.create_rng(participant, Purpose.STREAM))


def _copy_stream(stream: Stream) -> Stream:
    return Stream(stream.symbols.copy(), stream.ends.copy(), stream.alphabet)
