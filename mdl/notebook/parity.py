"""The check that the compiled models give the results of `model.py` and `parser.py`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import model, parser
from ..experiments.design import Experiment, load_experiment
from ..experiments.simulation import observe
from ..learners.protocols import LearnerConstructor
from .directories import SCRATCH_VARIABLE

REFERENCE_CLASSES: dict[str, LearnerConstructor] = {
    "block": model.BlockChunker,
    "memory": model.MemoryChunker,
    "parser": parser.Parser,
}
OPTION_SETS: dict[str, list[dict[str, Any]]] = {
    "block": [{}, {"block": 20}, {"search": "latest"}],
    "memory": [
        {},
        {"capacity": 60, "budget": "buffer"},
        {"capacity": 20, "budget": "chunks"},
        {"counts": "cumulative", "order": "try-first", "perception": "longest"},
    ],
    "parser": [{}],
}
CHECKPOINTS = {"block": [12, 75], "memory": [50, 400], "parser": [50, 400]}
# Some rules seldom matter in the paper's language. In these streams they do: ties between
# encodings, encoding the data again, and looking ahead.
EDGE_CASE_STREAMS = [
    "ddbddbddddddbbbbddbddddbddddddbbbddbbbddddddbddbddbddbbbbbddbbddbddbddbddddddbbbddddddddddddbddbdddd",  # noqa: E501
    "caacdcacaacdacdcacacaacdcaacdacdacdacdacdcacacaacdacdcacaacdcaacdcaacdacdcaacdcaacdacdacdacdacdacdca",  # noqa: E501
    "dcbdcbdcbdbcdcbdcbddcbdcbddcbddcbddcbdbccbdcbdbccbddcbddcbdbccbdcbdbcdcbddcbdcbddcbdcbdcbdcbddcbdcbd",  # noqa: E501
    "bcddddddddddbcddddddbcddbcbcddddddbcddbcddbcddbcbcbcddddddddbcddbcddbcddbcbcddbcbcddddbcbcbcddddbcdd",  # noqa: E501
]


def check_parity(*names: str) -> None:
    """Run a few participants on both implementations, and raise `RuntimeError` if they differ.

    Under `mdl paper`, which stops if the source changes, each model is checked only once.
    """
    scratch = os.environ.get(SCRATCH_VARIABLE)
    for name in names:
        if not (scratch and Path(scratch, name).exists()):
            _check_model(name)
        if scratch:
            Path(scratch, name).touch()


def _check_model(name: str) -> None:
    streams = {index: list(stream) for index, stream in enumerate(EDGE_CASE_STREAMS)}
    edge_cases = Experiment(list("abcd"), tests={"pairs": [["a b", "b c"]]}, stream=streams)
    paper_design = replace(load_experiment("giroux-rey-2009"), test_after=CHECKPOINTS[name])
    for design, participants in [(paper_design, 2), (edge_cases, len(streams))]:
        if not all(
            _has_parity(name, design, participants, options) for options in OPTION_SETS[name]
        ):
            raise RuntimeError(
                f"mdl/{'parser' if name == 'parser' else 'model'}.py differs from the compiled "
                f"{name} model, so these results would ignore your edit. To run Figure 3 and "
                "the ANOVAs on the reference, use `make paper NOTEBOOK=anova PLAIN=True`, "
                "or set `plain = True` in those two notebooks."
            )


def _has_parity(name: str, design: Experiment, participants: int, options: dict[str, Any]) -> bool:
    items = [*design.plan.words, *design.plan.items.to_utterances()]

    def get_state(learner: Any) -> dict[str, float]:
        strengths = {f"strength of {item}": learner.strength(item) for item in items}
        contents = sorted(learner.words), list(filter(None, getattr(learner, "data", [])))
        return {f"size of {contents}": getattr(learner, "size", 0.0), **strengths}

    compiled, reference = (
        observe(design, x, get_state, participants, jobs=1, **options)
        for x in (name, REFERENCE_CLASSES[name])
    )
    return compiled["item"].equals(reference["item"]) and np.allclose(
        compiled["value"], reference["value"], 1e-7, 0
    )
