"""The likelihood of each participant's answers under each setting of a model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaln

from ...core.arrays import Array
from ...experiments.config import RunConfig
from ...experiments.parallel import map_batches
from ...experiments.rng import RngFactory
from ...experiments.scoring import compute_choice_probabilities
from .grid import Grid
from .trials import TrialGroup, Trials

# A lapse rate of 0 would allow log(0).
LAPSE_RATES = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1])
GUESSER_RATES = np.array([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9])
DEFAULT_PARTICIPANT_COUNT = 500  # simulated at each point of a grid
MIN_PARTICIPANTS_PER_STREAM = 80  # where each real participant has their own stream
BATCH_COUNT = 10  # the variation between batches gives the simulation's error


class LikelihoodTable(NamedTuple):
    """A model's likelihoods for the trials."""

    settings: pd.DataFrame
    weights: Array  # by setting and grid point
    log_likelihoods: Array  # by batch, lapse, grid point and participant
    probabilities: list[Array]  # for each group: by grid point, and by checkpoint and pair


def simulate_likelihoods(grid: Grid, trials: Trials, config: RunConfig) -> LikelihoodTable:
    """Treat each real participant as a draw from the simulated ones."""
    tasks = []
    for index, group in enumerate(trials.groups):
        count = config.participants
        if len(group.participant_indices) == 1:
            min_count = max(count * MIN_PARTICIPANTS_PER_STREAM // DEFAULT_PARTICIPANT_COUNT, 1)
            count = max(min_count, count // trials.participant_count)
        count = grid.count_distinct_runs(count) if group.stream_number else count
        batches = np.array_split(range(1, count + 1), min(count, BATCH_COUNT))
        tasks += [(index, batch) for batch in batches]

    shape = BATCH_COUNT, len(LAPSE_RATES), grid.weights.shape[1], trials.participant_count
    logs, means = np.empty(shape, np.float32), [list[Array]() for _ in trials.groups]
    run_batches = partial(_simulate_batches, grid, trials.groups, config.seed)
    for (index, _), (batch_logs, mean) in zip(tasks, map_batches(run_batches, tasks, config)):
        columns = trials.groups[index].participant_indices
        logs[len(means[index]) :, ..., columns] = batch_logs  # a single run fills every batch
        means[index].append(mean)
    return LikelihoodTable(grid.settings, grid.weights, logs, [np.mean(x, axis=0) for x in means])


def _simulate_batches(
    grid: Grid, groups: Sequence[TrialGroup], seed: int, tasks: Sequence[tuple[int, Array]]
) -> list[tuple[Array, Array]]:
    results = []
    for index, batch in tasks:
        plan, stream_number, checkpoints, _, correct_counts, error_counts = groups[index]
        strengths, is_proportional = grid.simulate_strengths(
            plan, batch.tolist(), RngFactory(seed, index), checkpoints, stream_number
        )
        probabilities = compute_choice_probabilities(strengths, is_proportional, plan.trials)
        probabilities = probabilities.reshape(-1, len(batch), correct_counts.shape[1])
        logs = np.empty((len(LAPSE_RATES), len(probabilities), len(correct_counts)), np.float32)
        step = max(1_000_000 // (len(batch) * logs[:, 0].size), 1)  # bounds the memory used
        for start in range(0, len(probabilities), step):
            p = apply_lapse(probabilities[start : start + step], LAPSE_RATES[:, None, None, None])
            p = p.astype(np.float32)
            run_logs = np.log(p) @ correct_counts.T + np.log1p(-p) @ error_counts.T
            logs[:, start : start + step] = compute_log_mean(run_logs, axis=2)
        results.append((logs, probabilities.mean(axis=1)))
    return results


def compute_constant_likelihoods(trials: Trials) -> LikelihoodTable:
    """Model each participant as one success probability, drawn from a beta distribution.

    Its mean is `score`. `correlation` is that between two answers of one participant.
    """
    points = list(
        product(np.arange(1, 100) / 100, [0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.45, 0.6, 0.8])
    )
    settings = pd.DataFrame(points, columns=["score", "correlation"])
    score, correlation = np.array(points).T[..., None]
    size = 1 / np.maximum(correlation, 1e-7) - 1
    a, b = score * size, (1 - score) * size
    by_participant = trials.answers.groupby("participant_index")["correct"]
    correct_counts, trial_counts = by_participant.sum().to_numpy(), by_participant.size().to_numpy()
    logs = betaln(a + correct_counts, b + trial_counts - correct_counts) - betaln(a, b)
    return LikelihoodTable(
        settings, np.eye(len(points), dtype=np.float32), logs[None, None], probabilities=[]
    )


def iterate_mixtures(
    logs: Array, weights: Array, chance_logs: Array
) -> Iterator[tuple[int, int, Array, Array]]:
    """Yield each participant's log-likelihood by lapse, guesser proportion and settings.

    `logs` has log-likelihoods by lapse, grid point and participant, and `chance_logs` a guesser's.
    """
    for lapse, lapse_logs in enumerate(logs):
        maximum = np.maximum(lapse_logs.max(axis=0), chance_logs)  # so that exp() stays in range
        learner, guesser = (
            np.exp(np.maximum(x - maximum, -60)).astype(np.float32)
            for x in (lapse_logs, chance_logs)
        )
        for rows in np.array_split(
            range(len(weights)), len(weights) * len(maximum) // 1_000_000 + 1
        ):
            mixed = weights[rows].astype(np.float32) @ learner
            for index, proportion in enumerate(GUESSER_RATES.tolist()):
                yield (
                    lapse,
                    index,
                    rows,
                    np.log((1 - proportion) * mixed + proportion * guesser)
                    + maximum.astype(np.float32),
                )


def apply_lapse(probability: Array, lapse: Array | float) -> Array:
    return lapse / 2 + (1 - lapse) * probability


def compute_log_mean(logs: Array, axis: int) -> Array:
    """Return the log of the mean likelihood along `axis`."""
    maximum = logs.max(axis=axis, keepdims=True)
    return np.log(np.exp(np.maximum(logs - maximum, -60)).mean(axis=axis)) + maximum.squeeze(axis)
