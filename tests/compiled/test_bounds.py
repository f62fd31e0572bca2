import json

import pytest

import mdl
from mdl.compiled.kernels.bounds import needs_four_occurrences
from mdl.compiled.kernels.tables import Pair
from tests.helpers import DATA_DIRECTORY

# Random inputs whose result changes if one condition of a bound is removed.
CASES = list(map(json.loads, (DATA_DIRECTORY / "bound-cases.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_chunker_matches_reference_where_bound_does_not_hold(case):
    compiled, reference = (x.MemoryChunker("abcd", **case["options"]) for x in (mdl, mdl.model))
    for utterance in case["utterances"]:
        compiled.learn(utterance)
        reference.learn(utterance)
    assert compiled.words == reference.words
    assert compiled.size == pytest.approx(reference.size, abs=1e-8)


@pytest.mark.parametrize(
    ("pairs", "memory", "first", "expected"),
    [
        ([("a", "b")], "ab c d", "c", True),
        ([("a", "b")], "ab c d", "ab", True),
        ([("a", "b")], "a b c d", "c", False),  # `ab` crosses a boundary
        ([("a", "b")], "ab c d", "a", False),  # `a` is a part
        ([("a", "b"), ("ab", "c"), ("b", "c")], "abc d", "bc", False),  # and so is the newer `bc`
        ([("a", "b")], "ab a a a c d", "c", True),  # 2 * N = 26 exceeds the count of `a`, squared
        ([("a", "b")], "ab a a a a c d", "c", False),  # 28 does not exceed 36
    ],
)
def test_needs_four_occurrences_only_if_encoding_can_only_merge(pairs, memory, first, expected):
    model = mdl.MemoryChunker("abcd").assume(pairs, memory.split())
    pair = Pair(model.words.index(tuple(first)), model.words.index(("d",)), 0)
    assert needs_four_occurrences(model._tables, pair) == expected
