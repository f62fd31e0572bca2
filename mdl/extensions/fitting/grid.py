"""Simulation of a model at every point of a grid of parameter values."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, cast

import numpy as np

from ...core.arrays import Array
from ...core.stream import Stream
from ...core.validation import check_integer
from ...experiments.cohorts import check_block_length
from ...experiments.plan import ExperimentPlan
from ...experiments.rng import Purpose, RngFactory
from ...experiments.scoring import is_choice_proportional
from ...learners.adapter import inherits_methods, remap_symbols
from ...learners.factory import LearnerFactory, LearnerPool
from ...learners.protocols import ModelLike, StreamLearner
from ...model import Word
from ..listener.attention import Attention
from .ranges import (
    Ranges,
    build_mixtures,
    combine_mixtures,
    expand_range,
    filter_valid_values,
    shift_values,
)

STEP_COUNTS = [0, 13, 7, 4, 3]  # values simulated in a range, by the number of ranges
SHIFT_COUNT = 20  # values within a step: see `shift_values`


class Grid:
    """A model's grid points, and the candidate settings, each of which is a mixture of points.

    If the model has an option `spread`, its first parameter is log-normal across participants.
    That too is a mixture, so one grid serves every median and every spread. `settings` has a row
    for each setting, and `weights` its proportion of participants at each point.
    """

    def __init__(
        self, model: ModelLike, alphabet: Word, ranges: Ranges | None = None, **fixed: Any
    ) -> None:
        factory = LearnerFactory(model, **fixed)
        ranges = factory.ranges if ranges is None else ranges
        ranges = {name: values for name, values in ranges.items() if name not in factory.options}
        check_integer("the number of free parameters", len(ranges), 0, len(STEP_COUNTS) - 1)
        axes = {name: expand_range(name, ranges[name], STEP_COUNTS[len(ranges)]) for name in ranges}
        axes = {
            name: filter_valid_values(model, fixed, name, axes[name], alphabet) for name in axes
        }
        unset_names = set(factory.parameter_names) - factory.options.keys() - axes.keys()
        has_spread = bool(axes) and "spread" in unset_names

        self.settings, self.weights = combine_mixtures(
            [build_mixtures(*axis, has_spread and not i) for i, axis in enumerate(axes.items())]
        )
        self.is_stochastic = factory.is_stochastic
        self._model, self._fixed = model, fixed | {"spread": 0} if has_spread else fixed
        self._is_continuous = {name: isinstance(ranges[name], tuple) for name in axes}

        # Attention's sharpness acts only in the test, so one learner serves all its values.
        self._sharpness = None
        if list(axes)[-1:] == ["sharpness"] and inherits_methods(
            factory.constructor, Attention, "strength", "compute_strengths"
        ):
            self._sharpness = np.array(axes.pop("sharpness"))[:, None]
        self._axes = axes

    def count_distinct_runs(self, requested_count: int) -> int:
        """Return how many simulated participants to run on one fixed stream."""
        if self.is_stochastic:
            return requested_count
        return SHIFT_COUNT if any(self._is_continuous.values()) else 1

    def simulate_strengths(
        self,
        plan: ExperimentPlan,
        participants: Iterable[int],
        rngs: RngFactory,
        checkpoints: Sequence[int] = (),
        stream_number: int | None = None,
    ) -> tuple[Array, bool]:
        """Return strengths by point, participant, checkpoint and item, and the choice rule.

        With a `stream_number`, every participant gets that recorded stream.
        """
        pools, by_participant = self._create_pools(), []
        for participant in participants:
            if stream_number and not self.is_stochastic:
                pools = self._create_pools((participant % SHIFT_COUNT + 0.5) / SHIFT_COUNT - 0.5)
            stream = plan.source.draw_seeded(rngs, stream_number or participant)
            exposures = checkpoints or plan.checkpoints[-1:] or [len(stream.symbols)]
            seeds = rngs.get_rng(participant, Purpose.LEARNER).integers(2**32, size=len(pools))
            strengths = []
            for pool, seed in zip(pools, seeds.tolist()):
                learner = pool.get_learner(plan.alphabet, seed, plan.seconds_per_syllable)
                check_block_length(learner, stream)
                for _ in learner.iterate_checkpoints(stream, exposures):
                    strengths.append(self._compute_strengths(learner, plan.items))
            shape = len(exposures), len(plan.items.ends)
            by_sharpness = np.reshape(strengths, (len(pools), shape[0], -1, shape[1]))
            by_participant.append(by_sharpness.swapaxes(1, 2).reshape(-1, *shape))
        return np.stack(by_participant, axis=1), is_choice_proportional(learner, plan)

    def _compute_strengths(self, learner: StreamLearner, items: Stream) -> Array:
        if self._sharpness is None:
            return learner.compute_strengths(items)
        attention = cast(Attention, learner.unwrapped)
        return attention.compute_strengths(remap_symbols(items, attention), self._sharpness)

    def _create_pools(self, step_fraction: float = 0) -> list[LearnerPool]:
        axes = [
            shift_values(values, step_fraction) if self._is_continuous[name] else values
            for name, values in self._axes.items()
        ]
        points = (self._fixed | dict(zip(self._axes, values)) for values in product(*axes))
        return [LearnerPool(LearnerFactory(self._model, **point)) for point in points]
