"""Validation of an experiment's design, and its conversion to the arrays that a simulation uses."""

from collections.abc import Iterable
from copy import copy
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Self

import numpy as np

from ..core.stream import Stream, index_symbols, make_stream
from ..core.validation import check_choice, check_integer, check_list
from ..io.durations import MAX_SYLLABLE_COUNT, check_seconds_per_syllable, parse_exposure
from ..io.layout import TrialLayout
from ..io.pairs import ItemPair, read_pairs
from ..io.recordings import Recording, read_recordings
from ..io.syllables import parse_item, parse_words, split_nothing, split_word_list
from ..model import Word, check_value
from ..names import MODELS
from .foils import build_standard_pairs
from .language import Language
from .streams import FunctionSource, GeneratedSource, RecordedSource, StreamSource

if TYPE_CHECKING:
    from .design import Experiment


class ExperimentPlan:
    source: StreamSource

    def __init__(self, design: Experiment) -> None:
        _check_scalar_fields(design)
        self.trial_layout = TrialLayout.parse(design.trials)
        self.choice, rate = design.choice, design.seconds_per_syllable
        self.seconds_per_syllable = None if rate is None else check_seconds_per_syllable(rate)
        min_length = int(design.stream is None)  # of words and test_after
        self._parse_exposures(design.test_after, min_length)

        pairs = read_pairs(design.tests, design.__dataclass_fields__)
        if not pairs and not design.foils:
            raise ValueError('tests is missing or empty: add foils = ["part-words"], or [tests]')
        texts = split_word_list(design.words) if type(design.words) is str else design.words
        texts = check_list("words", texts, min_length)
        extra_texts = check_list("extra_syllables", design.extra_syllables, 0)
        extra_items = [parse_item("extra_syllables", text) for text in extra_texts]
        test_items = [*(pair.target, pair.foil) for pair in pairs]
        self.word_texts = [" ".join(parse_item("words", text)) for text in texts]
        self.words, self._split_rule = (
            parse_words(texts, test_items, extra_items) if texts else ([], split_nothing)
        )
        extra_items = [parse_item("extra_syllables", x, self._split_rule) for x in extra_items]

        sample = (
            design.stream(np.random.default_rng(0)) if callable(design.stream) else design.stream
        )
        recordings = {} if design.stream is None else read_recordings(sample)
        utterances = (utterance for _, utterance in chain(*recordings.values()))
        self._symbol_indices = index_symbols(chain(*(self.words or utterances), *extra_items))
        self.alphabet: Word = tuple(self._symbol_indices)
        streams = {name: self._encode_recording(each) for name, each in recordings.items()}
        if design.stream is None:
            self.source = GeneratedSource(self._build_language(design), self.checkpoints[-1])
        elif callable(design.stream):
            self.source = FunctionSource(design.stream, self._parse_drawn_stream)
        else:
            self.source = RecordedSource(streams)
        pairs = build_standard_pairs(design.foils, self.words, pairs) + pairs
        self._index_trials(pairs, check_integer("asked", design.asked, 1, 100))

    def replace_pairs(self, pairs: Iterable[tuple[str, str]]) -> Self:
        """Return a copy with one test, which asks each pair of a target and a foil once."""
        plan = copy(self)
        plan._index_trials([ItemPair("", "trials", (a,), (b,)) for a, b in pairs], asked=1)
        return plan

    def parse_item(self, location: str, text: object) -> Word:
        return self._check_syllables(location, parse_item(location, text, self._split_rule))

    def _parse_exposures(self, test_after: object, min_length: int) -> None:
        exposures = [test_after] if isinstance(test_after, Integral | str) else test_after
        by_checkpoint = {
            parse_exposure(exposure, self.seconds_per_syllable): exposure
            for exposure in check_list("test_after", exposures, min_length)
        }
        self.checkpoints = sorted(by_checkpoint)  # in syllables
        # A time stays a time, so that it follows a change of seconds_per_syllable.
        self.test_after = [x if type(x) is str else n for n, x in sorted(by_checkpoint.items())]

    def _check_syllables(self, location: str, item: Word) -> Word:
        if not self._symbol_indices.keys() >= set(item):
            unknown = next(syllable for syllable in item if syllable not in self._symbol_indices)
            raise ValueError(
                f"{location}: unknown syllable {unknown!r}. Put spaces between syllables, and "
                "list any that are in no word under extra_syllables"
            )
        return item

    def _parse_drawn_stream(self, sample: object) -> Stream:
        (recording,) = read_recordings(sample).values()
        return self._encode_recording(recording)

    def _encode_recording(self, recording: Recording) -> Stream:
        utterances = (self._check_syllables(*utterance) for utterance in recording)
        stream = make_stream(utterances, self._symbol_indices)
        length = check_integer("a stream's length", len(stream.symbols), 1, MAX_SYLLABLE_COUNT)
        if self.checkpoints and length < self.checkpoints[-1]:
            raise ValueError(
                f"test_after is {self.checkpoints[-1]}, but the stream at {recording[0][0]} has "
                f"only {length} syllables"
            )
        return stream

    def _build_language(self, design: Experiment) -> Language:
        sentence_length, counts = design.words_per_sentence, design.frequencies
        if sentence_length is not None:
            check_integer("words_per_sentence", sentence_length, 1, MAX_SYLLABLE_COUNT)
        words = make_stream(self.words, self._symbol_indices)
        if counts is not None:
            counts = check_list("frequencies", counts, 1)
            counts = [check_integer("frequencies", n, 1, MAX_SYLLABLE_COUNT) for n in counts]
            constraint = f"{len(self.words)} numbers, one for each word"
            check_value("frequencies", counts, len(counts) == len(self.words), constraint)
            length = int(words.lengths @ counts)
            check_integer("the syllables that frequencies give", length, 1, MAX_SYLLABLE_COUNT)
        return Language(words, self.checkpoints[-1], counts, design.repeats, sentence_length)

    def _index_trials(self, pairs: list[ItemPair], asked: int) -> None:
        self.pairs: dict[str, list[list[str]]] = {}  # for each test, its targets and foils
        test_indices, item_indices, trials = dict[str, int](), dict[Word, int](), []
        for location, test, *items in pairs:
            target, foil = (self.parse_item(location, item) for item in items)
            if target == foil:
                raise ValueError(f"{location}: {' '.join(target)!r} is both target and foil")
            self.pairs.setdefault(test, []).append([" ".join(target), " ".join(foil)])
            indices = [item_indices.setdefault(item, len(item_indices)) for item in (target, foil)]
            trials.append([test_indices.setdefault(test, len(test_indices)), *indices])
        self.tests, self.asked = list(test_indices), asked
        self.items = make_stream(item_indices, self._symbol_indices)
        self.item_names = np.array([" ".join(item) for item in item_indices], object)
        self.trials = np.repeat(np.array(trials, np.int64), asked, axis=0)  # (test, target, foil)


def _check_scalar_fields(design: Experiment) -> None:
    if design.choice is not None:
        check_choice("choice", design.choice, ("shorter", "proportional"))
    if design.model is not None:
        check_choice("model", design.model, MODELS)
    check_value("repeats", design.repeats, isinstance(design.repeats, bool), "true or false")
    for key, text in {"title": design.title, "source": design.source}.items():
        check_value(key, text, isinstance(text, str), "text in quotes")
    for key in () if design.stream is None else ("frequencies", "repeats", "words_per_sentence"):
        if getattr(design, key) is not None and getattr(design, key) is not False:
            raise ValueError(f"{key} has no effect on a given stream: remove one of the two")
