"""The forced choice between a target and a foil, and the participants' scores."""

from typing import cast

import numpy as np

from ..compiled.block import BlockChunker
from ..compiled.chunker import Chunker
from ..compiled.memory import MemoryChunker
from ..core.arrays import Array
from ..core.jit import kernel
from ..learners.base import BATCH_LENGTH
from ..learners.factory import LearnerPool
from ..learners.protocols import StreamLearner
from .cohorts import Cohort, check_block_length
from .plan import ExperimentPlan
from .results import Columns, Measurements
from .rng import Purpose, RngFactory

RELATIVE_TOLERANCE = 1e-9  # two strengths this close are a tie


def is_choice_proportional(learner: StreamLearner, plan: ExperimentPlan) -> bool:
    return (plan.choice or learner.choice) == "proportional"


def score_cohort(
    by_item: bool, cohort: Cohort, pool: LearnerPool, rngs: RngFactory
) -> Measurements:
    """Return a row for each test, or if `by_item` for each pair, at each checkpoint."""
    plan = cohort.plan
    strengths, is_proportional = _simulate_strengths(cohort, pool)
    uniforms = np.empty((len(strengths), len(plan.trials)))
    rows = iter(uniforms)
    for participant, checkpoints in zip(cohort.participants, cohort.checkpoints):
        for checkpoint in checkpoints:
            rngs.get_rng(participant, Purpose.CHOICE, checkpoint).random(out=next(rows))
    is_correct = uniforms < compute_choice_probabilities(strengths, is_proportional, plan.trials)
    columns = (_score_items if by_item else _score_tests)(plan, strengths, is_correct)
    row_counts = [len(columns["score"]) // len(strengths)] * len(strengths)
    step = len(cohort.checkpoints[0])
    final_strengths = strengths[step - 1 :: step] if cohort.may_have_duplicates else ()
    return Measurements(columns, row_counts, final_strengths)


def _simulate_strengths(cohort: Cohort, pool: LearnerPool) -> tuple[Array, bool]:
    """Return the items' strengths, a row for each participant and checkpoint, and the rule."""
    plan = cohort.plan
    is_short = all(len(stream.symbols) <= BATCH_LENGTH for stream in cohort.streams)
    if is_short and pool.factory.constructor in (BlockChunker, MemoryChunker):  # not a subclass
        chunker = cast(Chunker, pool.get_learner(plan.alphabet, 0))
        check_block_length(chunker, min(cohort.streams, key=lambda stream: len(stream.ends)))
        strengths = chunker.simulate_streams(
            cohort.streams, np.array(cohort.checkpoints), plan.items
        )
        return strengths.reshape(-1, strengths.shape[2]), is_choice_proportional(chunker, plan)

    strengths = np.empty((sum(map(len, cohort.checkpoints)), len(plan.items.ends)))
    rows = iter(strengths)
    for states in cohort.iterate_learners(pool.get_learner):
        for learner in states:
            next(rows)[:] = learner.compute_strengths(plan.items)
    return strengths, is_choice_proportional(learner, plan)


def _score_tests(plan: ExperimentPlan, strengths: Array, is_correct: Array) -> Columns:
    cells = (plan.trials[:, 0] + len(plan.tests) * np.arange(len(strengths))[:, None]).ravel()
    scores = np.bincount(cells, is_correct.ravel()) / np.bincount(cells)
    return {"test": plan.tests * len(strengths), "score": scores.tolist()}


def _score_items(plan: ExperimentPlan, strengths: Array, is_correct: Array) -> Columns:
    tests, targets, foils = plan.trials[:: plan.asked].T
    return {
        "test": [plan.tests[test] for test in tests] * len(strengths),
        "target": plan.item_names[targets].tolist() * len(strengths),
        "foil": plan.item_names[foils].tolist() * len(strengths),
        "target_strength": strengths[:, targets].ravel().tolist(),
        "foil_strength": strengths[:, foils].ravel().tolist(),
        "score": is_correct.reshape(-1, plan.asked).mean(axis=1).tolist(),
    }


def compute_choice_probabilities(strengths: Array, is_proportional: bool, trials: Array) -> Array:
    """Return the probabilities of a correct answer, with trials for items on the last axis."""
    rows = strengths.reshape(-1, strengths.shape[-1])
    probabilities = np.empty((len(rows), len(trials)))
    _fill_probabilities(rows, is_proportional, np.ascontiguousarray(trials), probabilities)
    return probabilities.reshape(*strengths.shape[:-1], len(trials))


@kernel
def _fill_probabilities(strengths: Array, is_proportional: bool, trials: Array, out: Array) -> None:
    for row in range(len(strengths)):
        for i in range(len(trials)):
            target, foil = strengths[row, trials[i, 1]], strengths[row, trials[i, 2]]
            if abs(target - foil) <= RELATIVE_TOLERANCE * target:
                out[row, i] = 0.5
            elif is_proportional:
                out[row, i] = target / (target + foil)
            else:
                out[row, i] = target > foil
