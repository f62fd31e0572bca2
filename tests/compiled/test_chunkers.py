import json
import math
import pickle
import random
from itertools import chain

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import mdl
from tests.helpers import DATA_DIRECTORY

CASES = list(map(json.loads, (DATA_DIRECTORY / "chunker-cases.jsonl").read_text().splitlines()))
ALPHABET = "abcd"
# Here it matters that a candidate is used where another word must be split for it.
SPLITTING_STREAM = "babaabbabababaabbaabbababababaababbaabbabaababababbaabbabaababbaabbaabab"


def create_example(end="", start="", **options):
    memory = f"{start} ab c ab c ab c ab cc b c b ab cc b ab c ab c ab c {end}"
    return mdl.MemoryChunker("abc", **options).assume([("a", "b"), ("c", "c")], memory.split())


@st.composite
def speech(draw):
    """Utterances over a few words that may overlap, repeat letters and contain each other."""
    words = draw(st.lists(st.text(ALPHABET, min_size=1, max_size=5), min_size=1, max_size=4))
    rng = draw(st.randoms(use_true_random=True))
    longest = draw(st.sampled_from([2, 5, 40]))
    lengths = [rng.randint(0, longest) for _ in range(80 // longest)]
    return ["".join(rng.choices(words, k=length)) for length in lengths]


block_options = st.fixed_dictionaries(
    {"block": st.sampled_from([1, 2, 5, 9, None]), "search": st.sampled_from(["all", "latest"])}
)


memory_options = st.fixed_dictionaries(
    {
        "capacity": st.integers(8, 200),
        "budget": st.sampled_from(["total", "buffer", "chunks"]),
        "counts": st.sampled_from(["memory", "cumulative"]),
        "order": st.sampled_from(["store-first", "try-first"]),
        "perception": st.sampled_from(["shortest", "longest"]),
    }
)


chunkers = st.one_of(
    st.tuples(st.just("BlockChunker"), block_options),
    st.tuples(st.just("MemoryChunker"), memory_options),
)


def train_chunker(module, chunker, utterances):
    model = getattr(module, chunker[0])(ALPHABET, **chunker[1])
    for utterance in utterances:
        model.learn(utterance)
    return model


def test_create_reproduces_worked_example():
    without, with_abc = create_example("ab c ab"), create_example("ab c ab").create("ab", "c")
    assert without.size == pytest.approx(65.53, abs=0.005)
    assert with_abc.size == pytest.approx(63.37, abs=0.005)
    assert (
        " ".join(map("".join, with_abc.data[0]))
        == "abc abc abc abc c b c b abc c b abc abc abc abc ab"
    )


def test_steps_reproduce_figure_4():
    step = next(create_example(start="ab c").steps("abcabccb"))
    (candidate,) = step.candidates
    assert step.percept == [("a", "b")]
    assert step.created == [candidate.word] == [("a", "b", "c")]
    assert (round(candidate.before, 1), round(step.after, 1)) == (65.5, 63.4)


@pytest.mark.parametrize("module", [mdl, mdl.model])
@pytest.mark.parametrize("case", CASES)
def test_chunker_matches_separate_implementation(module, case):
    model = getattr(module, case["model"])(case["alphabet"], **case["options"])
    for utterance in case["utterances"]:
        model.learn(utterance)
    assert list(map("".join, model.words)) == [*case["alphabet"], *case["created"]]
    assert model.size == pytest.approx(case["size"], abs=1e-5)


@settings(max_examples=400)
@example(("BlockChunker", {"block": 20}), [SPLITTING_STREAM], "")
@given(chunkers, speech(), st.text(ALPHABET, max_size=12))
def test_chunker_matches_reference(chunker, utterances, item):
    compiled, reference = (
        train_chunker(mdl, chunker, utterances),
        train_chunker(mdl.model, chunker, utterances),
    )
    assert compiled.words == reference.words
    assert compiled.data == [segment for segment in reference.data if segment]
    assert compiled.size == pytest.approx(reference.size, abs=1e-8)
    assert compiled.segment(item) == reference.segment(item)
    assert compiled.codelength(item) == pytest.approx(reference.codelength(item), abs=1e-8)


@settings(max_examples=100)
@example(("MemoryChunker", {}), ["ab" * 8, "cdabac"], 1)  # `ab` is created across the test
@given(chunkers, speech(), st.integers(1, 9))
def test_interrupted_utterances_match_reference(chunker, utterances, unheard_count):
    compiled, reference = (train_chunker(module, chunker, []) for module in (mdl, mdl.model))
    for model in (compiled, reference):
        for utterance in filter(None, map(tuple, utterances)):
            prefix = utterance[:-unheard_count] or utterance
            model.continuations = {prefix: utterance[len(prefix) :]}
            model.learn(prefix)
    assert compiled.words == reference.words
    assert compiled.data == [segment for segment in reference.data if segment]


@given(chunkers, speech(), st.text(ALPHABET))
def test_segment_spells_input_without_side_effect(chunker, utterances, item):
    model = train_chunker(mdl, chunker, utterances)
    before = model.lexicon, model.data
    words = model.segment(item)
    assert "".join(chain(*words)) == item
    assert set(words) <= set(model.words)
    assert (model.lexicon, model.data) == before


@given(chunkers, speech())
def test_steps_agree_with_learn(chunker, utterances):
    model = train_chunker(mdl, chunker, [])
    steps = [step for utterance in utterances for step in model.steps(utterance)]
    learnt = train_chunker(mdl, chunker, utterances)
    assert model.lexicon == learnt.lexicon
    assert [word for step in steps for word in step.created] == learnt.words[len(ALPHABET) :]
    assert "".join(s for step in steps for word in step.percept for s in word) == "".join(
        utterances
    )
    forgotten = [word for step in steps for word in step.forgotten]
    assert "".join(chain(*forgotten, *chain(*model.data))) == "".join(utterances)
    for step in steps:
        assert [c.word for c in step.candidates if c.created] == step.created


@given(chunkers, speech())
def test_steps_create_best_candidate(chunker, utterances):
    model = train_chunker(mdl, chunker, [])
    for step in chain.from_iterable(map(model.steps, utterances)):
        for made in (c for c in step.candidates if c.created):
            assert made.gain > 0
            assert all(
                c.gain < made.gain + 1e-8 for c in step.candidates if c.search == made.search
            )


@given(chunkers, speech())
def test_steps_report_size_after_each_stage(chunker, utterances):
    model = train_chunker(mdl, chunker, [])
    for step in chain.from_iterable(map(model.steps, utterances)):
        sizes = [step.before, step.after_hearing, step.after_creating]
        if getattr(model, "order", "") == "try-first":
            sizes = [step.before, step.after_creating, step.after_hearing]
            assert step.before >= step.after_creating < step.after_hearing
        else:
            assert step.before < step.after_hearing >= step.after_creating
        assert sizes[2] >= step.after - 1e-8
        if step.candidates:
            assert step.candidates[0].before == pytest.approx(sizes[step.stages.index("creating")])
        if chunker[0] == "MemoryChunker" and not step.forgotten:
            assert step.after == pytest.approx(sizes[2])
        if step.forgotten and model.budget == "total":
            assert sizes[2] > model.capacity
        assert f"size {sizes[0]:.1f} → {sizes[1]:.1f} bits" in repr(step)


@pytest.mark.parametrize("learner", [mdl.BlockChunker, mdl.MemoryChunker])
def test_pickled_chunker_repeats_same_steps(learner):
    model = learner("abc")
    list(model.steps("abcab" * 9))
    copies = [pickle.loads(pickle.dumps(model, protocol)) for protocol in (2, 5)]
    expected = list(model.steps("cbcab" * 20))
    for item in copies:
        assert list(item.steps("cbcab" * 20)) == expected


def test_description_lists_chunks_first():
    model = mdl.BlockChunker("abcd").learn("abcdababcdcdcdab" * 5)
    lengths = [len(row["word"]) for row in model.get_description().rows]
    assert min(lengths[:-4]) > 1


@given(memory_options, speech())
def test_memory_load_stays_within_capacity(options, utterances):
    model = mdl.MemoryChunker(ALPHABET, **options)
    for _ in chain.from_iterable(map(model.steps, utterances)):
        assert model.load <= model.capacity + 1e-9 or not model.data


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: mdl.MemoryChunker("ab", 1e9).learn("ab" * 100_000), "too long"),
        (lambda: mdl.BlockChunker("ab").learn("ab" * 10_001), 'use search="latest"'),
        (lambda: mdl.BlockChunker("ab", None).learn("ab" * 2501), "give a block length"),
        (lambda: mdl.Parser("ab", forgetting=0).learn("ab" * 100_000), "too long"),
    ],
)
def test_learner_rejects_input_above_limit(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_block_chunker_raises_above_work_limit(monkeypatch):
    monkeypatch.setattr("mdl.compiled.block.MAX_WORK_COUNT", 1e8)
    model = mdl.BlockChunker("abcd", 50, "latest")
    with pytest.raises(ValueError, match="too long"):
        model.learn(random.Random(0).choices("abcd", k=1_000_000))
    assert model.heard < 50_000


def test_try_first_gives_other_sizes_for_figure_4():
    step = next(create_example(start="ab c", order="try-first").steps("abcabccb"))
    assert (round(step.before, 1), round(step.after_creating, 1)) == (63.9, 59.9)


@pytest.mark.parametrize("module", [mdl, mdl.model])
@pytest.mark.parametrize(
    ("counts", "count_of_a", "total"), [("memory", 1, 3), ("cumulative", 3, 5)]
)
def test_counts_option_matches_manual_values(module, counts, count_of_a, total):
    """The memory keeps only the last b of aab. The size covers both entries and that b."""
    model = module.MemoryChunker("ab", 1, "chunks", counts).learn("aab")
    bits_of_a, bits_of_b = math.log2(total / count_of_a), math.log2(total / 2)
    assert (model.codelength("a"), model.size) == pytest.approx(
        (bits_of_a, bits_of_a + 2 * bits_of_b)
    )


@pytest.mark.parametrize(("perception", "expected"), [("shortest", "c c b"), ("longest", "cc b")])
def test_perception_option_decides_percepts(perception, expected):
    steps = create_example(start="ab c", perception=perception).steps("ccb")
    assert " ".join("".join(*step.percept) for step in steps) == expected


def test_steps_number_searches_from_one():
    model = mdl.BlockChunker("abcd", block=24)
    first, second = model.steps("abc" * 8 + "dd" * 12)
    assert [c.search for c in first.candidates if c.created] == [1, 2][: len(first.created)]
    assert min(c.search for c in second.candidates) == 1


def test_data_ends_at_last_step():
    model = mdl.MemoryChunker("abc")
    next(model.steps("abc"))
    assert model.data == [[("a",)]]


def test_steps_check_limit_with_queued_symbols(monkeypatch):
    monkeypatch.setattr("mdl.compiled.block.MAX_SEARCHED_SYMBOL_COUNT", 5)
    model = mdl.BlockChunker("ab").learn("abab")
    for start in (
        lambda: model.steps("ab"),
        lambda: model.learn_stream(model.make_stream(["ab"])),
        lambda: next(model.iterate_checkpoints(model.make_stream(["ab"]), [2])),
    ):
        with pytest.raises(ValueError, match="at most 5 symbols, got 6"):
            start()


def test_reference_tries_pair_that_occurs_twice():
    model = mdl.model.Chunker("ab").assume([], "abab")
    size_after = 3 * math.log2(7 / 3) + 4 * math.log2(7 / 2)  # ab counts 3, and a and b 2 each
    assert model.compute_gain(("a",), ("b",)) == pytest.approx(6 - size_after)


@settings(max_examples=50)
@given(chunkers, st.lists(speech(), min_size=1, max_size=3), st.integers(0, 60))
def test_simulate_streams_matches_new_learners(chunker, inputs, checkpoint):
    model, checkpoints = train_chunker(mdl, chunker, ["abab"]), [checkpoint, checkpoint + 30]
    streams, items = list(map(model.make_stream, inputs)), model.make_stream(["ab", "c", "dda"])
    expected = [
        [
            state.compute_strengths(items).tolist()
            for state in train_chunker(mdl, chunker, []).iterate_checkpoints(stream, checkpoints)
        ]
        for stream in streams
    ]
    strengths = model.simulate_streams(streams, np.tile(checkpoints, (len(streams), 1)), items)
    assert strengths.tolist() == expected
    assert (model.heard, model.data, len(model.words)) == (0, [], len(ALPHABET))


def test_codelength_has_logarithm_of_large_total():
    model = mdl.MemoryChunker("ab", capacity=1, budget="chunks", counts="cumulative")
    assert model.learn("a" * 40_000).codelength("b") == pytest.approx(math.log2(40_002))
    assert mdl.BlockChunker(map(str, range(40_000))).codelength("7") == pytest.approx(
        math.log2(40_000)
    )
