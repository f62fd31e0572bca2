"""Simulated participants: each learns from a stream, and is measured along the way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from ..core.sources import REFERENCE_FILES, check_sources_unchanged
from ..learners.factory import LearnerFactory, LearnerPool
from ..learners.protocols import ModelLike
from .cohorts import Cohort, Design, draw_cohorts
from .conditions import (
    DEFAULT_MODELS,
    Condition,
    ExperimentsLike,
    ModelsLike,
    assign_options,
    get_default_model,
    label_models,
    load_conditions,
)
from .config import RunConfig
from .design import Experiment
from .metadata import build_metadata
from .parallel import map_batches
from .results import CohortResult, Measurements, build_table, label_measurements
from .rng import RngFactory
from .scoring import score_cohort

MAX_ROW_COUNT = 5_000_000

type Probe = Callable[[Any], Mapping[str, object]]  # takes a learner of the model's own class
type MeasurementFunction = Callable[[Cohort, LearnerPool, RngFactory], Measurements]


def simulate(
    experiment: ExperimentsLike,
    model: ModelLike | None = None,
    participants: int = 1000,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = True,
    by_item: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Run an experiment on simulated participants.

    Parameters
    ----------
    experiment : str, path, Experiment, callable, list or dict
        A bundled name such as "giroux-rey-2009" (`load_experiment` lists them), a TOML file, an
        `Experiment`, or a function from a NumPy generator to each participant's `Experiment`.
        A list or dict of them gives between-participant conditions.
    model : str or class, optional
        A `Scorer` class, one in a file as "FILE.py:Class", or a name below. The default is the
        experiment's, or else "listener".

        - "block" (`BlockChunker`): block, search
        - "memory" (`MemoryChunker`): capacity, budget, counts, order, perception
        - "parser" (`Parser`): forgetting, interference
        - "tp" (`TransitionalProbability`): direction
        - "listener" (`Listener`): patience, spread, middle, sharpness
        - "speech" (`SpeechSegmenter`): symbols
    participants : int, default 1000
        The number in each condition.
    seed : int, default 0
        A participant's result depends only on this and on their number.
    jobs : int, optional
        The number of processes. By default a long run uses every core.
    progress : bool, default True
        Whether a long run shows a progress bar, on a terminal or in a notebook.
    by_item : bool, default False
        Whether to return a row for each pair of items, and not for each test.
    **options
        The model's options, as listed above.

    Returns
    -------
    DataFrame
        - `participant` (from 1), `model` and `test`
        - `syllables`: the exposure, in syllables heard
        - `score`: the proportion of targets chosen, from 0 to 1
        - `condition`: with several experiments
        - `target`, `foil`, `target_strength`, `foil_strength`: with `by_item`
        - `test_point` (from 1): if exposures differ between participants

        The runs of a deterministic learner on one stream are merged into one participant.

    Examples
    --------
    >>> mdl.simulate("giroux-rey-2009", "memory", participants=1, capacity=1000)
       participant   model  syllables       test  score
    0            1  memory        400      words  1.000
    1            1  memory        400  sub-words  0.750
    2            1  memory       2000      words  1.000
    3            1  memory       2000  sub-words  0.625
    """
    config, conditions = RunConfig(participants, seed, jobs, progress), load_conditions(experiment)
    factory = LearnerFactory(model or get_default_model(conditions), **options)
    table = _run_conditions(conditions, factory, partial(score_cohort, by_item), config)
    table.attrs = build_metadata(conditions, {factory.name: factory})
    return table


def compare(
    experiment: ExperimentsLike,
    models: ModelsLike = DEFAULT_MODELS,
    participants: int = 1000,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = True,
    by_item: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Run `simulate` for several models, on the same streams.

    Parameters
    ----------
    experiment, participants, seed, jobs, progress, by_item
        As for `simulate`.
    models : list or dict of str or class
        A dict gives each model its name. The default is "listener", "block", "memory", "parser"
        and "tp".
    **options
        Each goes to the models that accept it.

    Returns
    -------
    DataFrame
        The rows of `simulate` for each model: `participant`, `model`, `syllables`, `test` and
        `score` (a proportion), and its optional columns.

    Examples
    --------
    >>> scores = mdl.compare("aslin-1998", ["block", "tp"], participants=1)
    >>> scores["model"].tolist()
    ['block', 'tp']
    """
    config, conditions = RunConfig(participants, seed, jobs, progress), load_conditions(experiment)
    models = label_models(models)
    factories = {
        name: LearnerFactory(models[name], **model_options)
        for name, model_options in assign_options(models, options).items()
    }
    measure = partial(score_cohort, by_item)
    for factory in list(factories.values())[1:]:  # fail early on an invalid option
        _run_conditions(conditions, factory, measure, replace(config, participants=1))
    tables = (
        _run_conditions(conditions, factory, measure, config).assign(model=name)
        for name, factory in factories.items()
    )
    table = pd.concat(tables, ignore_index=True)
    table.attrs = build_metadata(conditions, factories)
    return table


def observe(
    experiment: ExperimentsLike,
    model: ModelLike,
    probe: Probe,
    participants: int = 1000,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Run an experiment, and record values from each learner in place of the tests.

    Parameters
    ----------
    experiment, model, participants, seed, jobs, progress, **options
        As for `simulate`.
    probe : callable
        Takes the learner at each exposure of `test_after`, and returns a dict.

    Returns
    -------
    DataFrame
        `participant`, `model`, `syllables` (the exposure), and the dict's keys and values as
        `item` and `value`. `condition` and `test_point` are as for `simulate`.

    Examples
    --------
    >>> def count_symbols(learner):
    ...     return {"heard": learner.heard}
    >>> mdl.observe("giroux-rey-2009", "block", count_symbols, participants=1)["value"].tolist()
    [400, 2000]
    """
    config, conditions = RunConfig(participants, seed, jobs, progress), load_conditions(experiment)
    factory = LearnerFactory(model, **options)
    return _run_conditions(conditions, factory, partial(_probe_cohort, probe), config)


def _probe_cohort(
    probe: Probe, cohort: Cohort, pool: LearnerPool, rngs: RngFactory
) -> Measurements:
    items, values, row_counts, final_strengths = list[str](), list[object](), [], []
    for states in cohort.iterate_learners(pool.factory.create_learner):  # a probe may keep it
        for learner in states:
            observed = probe(learner.unwrapped)
            items += observed
            values += observed.values()
            row_counts.append(len(observed))
        if cohort.may_have_duplicates:
            final_strengths.append(learner.compute_strengths(cohort.plan.items))
    return Measurements({"item": items, "value": values}, row_counts, final_strengths)


def _run_conditions(
    conditions: Mapping[str, Condition],
    factory: LearnerFactory,
    measure: MeasurementFunction,
    config: RunConfig,
) -> pd.DataFrame:
    check_sources_unchanged(REFERENCE_FILES)
    tables = []
    for index, (name, condition) in enumerate(conditions.items()):
        design = condition.plan if isinstance(condition, Experiment) else condition
        run_batch = partial(_run_participants, design, factory, measure, config.seed, index)
        results = run_batch([1])  # alone, since it compiles the model and validates its options
        row_count = len(results[0].labels) * config.participants * len(conditions)
        if row_count > MAX_ROW_COUNT:
            raise ValueError(
                f"a table has at most {MAX_ROW_COUNT:,} rows, got {row_count:,}: lower participants"
            )
        results += map_batches(run_batch, range(2, config.participants + 1), config)
        table = build_table(results, factory.name)
        table["participant"] += index * config.participants
        if name:
            table.insert(1, "condition", name)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def _run_participants(
    design: Design,
    factory: LearnerFactory,
    measure: MeasurementFunction,
    seed: int,
    condition_index: int,
    participants: Sequence[int],
) -> list[CohortResult]:
    rngs, pool = RngFactory(seed, condition_index), LearnerPool(factory)
    cohorts = draw_cohorts(design, participants, rngs, factory.is_stochastic)
    return [label_measurements(cohort, measure(cohort, pool, rngs)) for cohort in cohorts]
