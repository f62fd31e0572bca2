"""Giroux & Rey's two tests over the values of one option, as a table and a figure."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import plotting
from ..core.display import GREY, PALETTE
from ..experiments.design import Experiment, load_experiment
from ..experiments.reshaping import compute_differences
from ..experiments.simulation import simulate
from ..experiments.statistics import (
    compute_contrast,
    estimate_power,
    summarise,
)
from ..learners.protocols import ModelLike

PAPER_PARTICIPANT_COUNT = 1000
EARLY_POOL_FACTOR = 5  # times the participants: telling a small effect from none takes more


def simulate_both_exposures(
    criterion: Callable[[pd.Series, pd.Series], float],
    model: ModelLike,
    participants: int,
    seed: int,
    input_fraction: float = 1,
    **options: Any,
) -> pd.DataFrame:
    """Return the scores after `input_fraction` of 400 and of 2000 syllables.

    The column `pattern` is `criterion(early, late)`, given each word minus sub-word score.
    """
    rows, differences = [], []
    for syllables, pool_factor, side in [(400, EARLY_POOL_FACTOR, "either"), (2000, 1, "above")]:
        design = _build_design(round(input_fraction * syllables))
        scores = simulate(design, model, pool_factor * participants, seed, **options)
        differences.append(compute_differences(scores)["difference"])
        difference = compute_contrast(differences[-1])
        (words, sub_words) = summarise(scores).itertuples()
        rows.append(
            {
                "syllables": syllables,
                "words": words.mean,
                "words low": words.low,
                "words high": words.high,
                "sub-words": sub_words.mean,
                "mean": difference.difference,
                "low": difference.low,
                "high": difference.high,
                "significant": estimate_power(differences[-1], PAPER_PARTICIPANT_COUNT, side),
            }
        )
    return pd.DataFrame(rows).assign(pattern=criterion(*differences))


@lru_cache(2)  # so that the values of a sweep share their streams
def _build_design(syllables: int) -> Experiment:
    return replace(load_experiment("giroux-rey-2009"), test_after=[syllables])


def sweep_values(
    name: str, values: Iterable[float], run: Callable[[float], pd.DataFrame]
) -> pd.DataFrame:
    """Concatenate the tables of `run` for all the values, which form the first column."""
    tables = pd.concat({value: run(value) for value in values}, names=[name])
    return tables.reset_index(level=0).reset_index(drop=True)


def describe_pools(participants: int) -> str:
    return (
        f"Each point has {EARLY_POOL_FACTOR * participants:,} participants at 400 syllables "
        f"and {participants:,} at 2000, in 95% bands."
    )


def list_pattern_values(swept: pd.DataFrame, format_spec: str = "g") -> str:
    """List the values at which most runs show the pattern."""
    values = swept[swept["pattern"] > 0.5].iloc[:, 0].unique()
    return ", ".join(format(value, format_spec) for value in values) or "none"


def draw_sweep(
    swept: pd.DataFrame, label: str, marks: dict[str, float], scale: float = 1
) -> Figure:
    """Draw the word score, the difference and the pattern. `scale` multiplies the x labels."""
    x = swept.columns[0]
    figure, (score, difference, runs) = plotting.create_figure(1, 3, (9.5, 3.3), sharex=True)
    table = swept.assign(after=[f"after {n} syllables" for n in swept["syllables"]])
    words = table.assign(mean=table["words"], low=table["words low"], high=table["words high"])
    plotting.draw_curves(score, words, x, "after", has_markers=True)
    plotting.draw_curves(difference, table, x, "after", has_markers=True)
    plotting.draw_chance_line(score, 0.4)
    difference.axhline(0, color=GREY, linewidth=1)
    runs.plot(table[x], table["pattern"], "o-", color="black")
    score.set(title="Words")
    difference.set(title="Words minus sub-words", ylabel="Difference (points)")
    runs.set(title="The human pattern", ylabel="Runs of 1,000 (%)", ylim=(-0.03, 1.03))
    for ax in (score, difference, runs):
        ax.set(xlabel=label, xscale="log")
        plotting.format_as_percent(ax.yaxis)
        for name, mark in marks.items():
            ax.axvline(mark, color=PALETTE[2], linewidth=1, zorder=0, label=name)
    low, high = table[x].min(), table[x].max()
    steps = [1, 1.5, 2, 3, 5, 7] if high <= 10 * low else [1, 2, 5]
    ticks = [t for t in np.outer(10.0 ** np.arange(-3, 6), steps).flat if low <= t <= high]
    score.set_xticks(ticks, [f"{scale * tick:g}" for tick in ticks])
    score.minorticks_off()
    plotting.add_legend(figure, 4)
    return figure
