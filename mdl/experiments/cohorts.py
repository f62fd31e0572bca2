"""Participants in small groups, so that each stage of a simulation runs in one tight loop."""

from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from numpy.random import Generator

from ..core.stream import Stream
from ..learners.protocols import StreamLearner
from .design import Experiment
from .plan import ExperimentPlan
from .rng import Purpose, RngFactory

MAX_COHORT_SIZE = 100
COHORT_SYMBOL_COUNT = 200_000  # so that a cohort's streams stay in the processor's cache

type Design = ExperimentPlan | Callable[[Generator], Experiment]


class Cohort(NamedTuple):
    """Participants who share a plan. Each sequence has an element for each of them."""

    plan: ExperimentPlan
    participants: Sequence[int]
    streams: list[Stream]
    checkpoints: list[list[int]]
    seeds: list[int]
    may_have_duplicates: bool  # whether two participants may learn exactly the same

    def iterate_learners(
        self, get_learner: Callable[..., StreamLearner]
    ) -> Iterator[Iterator[StreamLearner]]:
        """Yield for each participant an iterator over its learner at each checkpoint."""
        for stream, checkpoints, seed in zip(self.streams, self.checkpoints, self.seeds):
            learner = get_learner(self.plan.alphabet, seed, self.plan.seconds_per_syllable)
            check_block_length(learner, stream)
            yield learner.iterate_checkpoints(stream, checkpoints)


def draw_cohorts(
    design: Design, participants: Sequence[int], rngs: RngFactory, is_stochastic: bool
) -> Iterator[Cohort]:
    size = 1 if callable(design) else COHORT_SYMBOL_COUNT // max([1, *design.checkpoints])
    for group in batched(participants, min(max(size, 1), MAX_COHORT_SIZE), strict=False):
        plan = (
            design(rngs.create_rng(group[0], Purpose.DESIGN)).plan if callable(design) else design
        )
        streams = [plan.source.draw_seeded(rngs, participant) for participant in group]
        checkpoints = [plan.checkpoints or [len(stream.symbols)] for stream in streams]
        seeds = [
            int(rngs.get_rng(participant, Purpose.LEARNER).integers(2**32)) if is_stochastic else 0
            for participant in group
        ]
        may_have_duplicates = plan.source.can_repeat and not is_stochastic
        yield Cohort(plan, group, streams, checkpoints, seeds, may_have_duplicates)


def check_block_length(learner: StreamLearner, stream: Stream) -> None:
    if len(stream.ends) == 1 and learner.is_utterance_one_block:
        raise ValueError("block must be a length for a stream with no pauses, got None")
