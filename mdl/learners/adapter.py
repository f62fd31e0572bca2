"""The adapter from any learner to `StreamLearner`."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from numbers import Real
from typing import Any, Self, override

import numpy as np

from .. import model, parser
from ..core.arrays import Array
from ..core.stream import Stream
from ..model import Word
from .base import BaseLearner
from .protocols import Learner, LearnerConstructor, StreamLearner

REFERENCE_CLASSES = model.Chunker, parser.Parser


def adapt_learner(construct: Callable[[], Learner], alphabet: Word) -> StreamLearner:
    """Return `construct()` as a `StreamLearner` for streams over `alphabet`."""
    learner = construct()
    if isinstance(learner, BaseLearner):
        is_intact = inherits_methods(learner, BaseLearner, "learn", "strength", "segment")
        if is_intact and learner.alphabet == alphabet:
            return learner
    elif isinstance(learner, StreamLearner):
        return learner
    return LearnerAdapter(learner, construct)


def inherits_methods(owner: object, base: type, *names: str) -> bool:
    """Return whether a class or an instance resolves each name to the method of `base`."""
    methods = {name: getattr(owner, name, None) for name in names}
    return all(getattr(methods[n], "__func__", methods[n]) is getattr(base, n) for n in names)


def is_implementation_of(constructor: LearnerConstructor, reference_class: type) -> bool:
    """Return whether `constructor` is, or derives from, the reference class or its compiled one."""
    reference = getattr(constructor, "reference_class", constructor)
    return isinstance(reference, type) and issubclass(reference, reference_class)


class LearnerAdapter(StreamLearner):
    """Calls a learner once for each utterance, or in a batch where a built-in method is intact."""

    def __init__(self, learner: Learner, construct: Callable[[], Learner]) -> None:
        self._learner, self._construct = learner, construct
        self.choice = getattr(learner, "choice", self.choice)

    @property
    @override
    def unwrapped(self) -> Learner:
        return self._learner

    @property
    @override
    def is_utterance_one_block(self) -> bool:
        is_block_model = is_implementation_of(type(self._learner), model.BlockChunker)
        return is_block_model and self._get_attribute("block") is None

    @override
    def learn_stream(self, stream: Stream) -> None:
        if builtin := self._get_builtin("learn"):
            return builtin.learn_stream(remap_symbols(stream, builtin))
        for utterance in filter(None, stream.to_utterances()):
            self._get_attribute("learn")(utterance)

    @override
    def learn_online(self, stream: Stream) -> Array:
        if builtin := self._get_builtin("learn", "segment"):
            return builtin.learn_online(remap_symbols(stream, builtin))
        starts = []
        for utterance in filter(None, stream.to_utterances()):
            starts += self._mark_word_starts(utterance)
            self._get_attribute("learn")(utterance)
        return np.array(starts, bool)

    @override
    def iterate_checkpoints(self, stream: Stream, checkpoints: Sequence[int]) -> Iterator[Self]:
        learner = self._learner
        if builtin := self._get_builtin("learn"):
            if self._get_builtin("strength") and not self._get_builtin("segment"):
                raise make_override_error(type(learner), "segment")
            states = builtin.iterate_checkpoints(remap_symbols(stream, builtin), checkpoints)
            yield from (self for _ in states)
        elif isinstance(learner, REFERENCE_CLASSES) and any(
            inherits_methods(learner, base, "learn") for base in REFERENCE_CLASSES
        ):
            steps = chain.from_iterable(map(learner.steps, stream.to_utterances()))
            for checkpoint in checkpoints:
                while learner.heard < checkpoint and next(steps, None) is not None:
                    pass
                yield self
        else:
            for index, checkpoint in enumerate(checkpoints):
                if index:  # resuming the same learner would insert a pause at the last test
                    self._learner = self._construct()
                self._learn_prefix(stream, checkpoint)
                yield self

    @override
    def compute_strengths(self, items: Stream) -> Array:
        if builtin := self._get_builtin("strength"):
            return builtin.compute_strengths(remap_symbols(items, builtin))
        strengths = []
        for item in items.to_utterances():
            strengths.append(value := self._get_attribute("strength")(item))
            is_valid = isinstance(value, Real) and 0 <= float(value) < math.inf
            model.check_value(f"strength({item})", value, is_valid, "finite and non-negative")
        return np.array(strengths, float)

    @override
    def find_word_starts(self, stream: Stream) -> Array:
        if builtin := self._get_builtin("segment"):
            return builtin.find_word_starts(remap_symbols(stream, builtin))
        return np.array([*self._mark_word_starts(each) for each in stream.to_utterances()], bool)

    @override
    def list_entries(self) -> list[dict[str, Any]]:
        if builtin := self._get_builtin():
            return builtin.list_entries()
        return [{"word": word} for word in getattr(self._learner, "words", [])]

    def _get_builtin(self, *method_names: str) -> BaseLearner | None:
        """Return the learner if it is built-in, and overrides none of the named methods."""
        learner = self._learner
        is_intact = inherits_methods(learner, BaseLearner, *method_names)
        return learner if isinstance(learner, BaseLearner) and is_intact else None

    def _get_attribute(self, name: str) -> Any:
        if not hasattr(self._learner, name):
            raise ValueError(f"{type(self._learner).__name__} must define `{name}` for this use")
        return getattr(self._learner, name)

    def _learn_prefix(self, stream: Stream, length: int) -> None:
        for utterance in filter(None, stream.to_utterances()):
            if length <= 0:
                break
            if length < len(utterance) and isinstance(
                self._learner, (BaseLearner, *REFERENCE_CLASSES)
            ):
                self._learner.continuations = {utterance[:length]: utterance[length:]}
            self._get_attribute("learn")(utterance[:length])
            length -= len(utterance)
        if isinstance(self._learner, (BaseLearner, *REFERENCE_CLASSES)):
            self._learner.continuations = {}

    def _mark_word_starts(self, utterance: Word) -> list[bool]:
        words = list(self._get_attribute("segment")(utterance)) if utterance else []
        is_valid = tuple(*word for word in words) == utterance
        model.check_value(f"segment({utterance})", words, is_valid, "words that spell its input")
        return [index == 0 for word in words for index in range(len(word))]


def make_override_error(subclass: type, method_name: str) -> TypeError:
    return TypeError(
        f"compiled code never calls {subclass.__name__}.{method_name}: make it a subclass of "
        "mdl.model.BlockChunker, mdl.model.MemoryChunker or mdl.parser.Parser"
    )


def remap_symbols(stream: Stream, learner: BaseLearner) -> Stream:
    if stream.alphabet == learner.alphabet:
        return stream
    return learner.make_stream(stream.to_utterances())
