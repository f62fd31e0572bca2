"""A study's directory: each participant's stream and trials, and the design for `mdl fit`."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...core.validation import check_integer
from ...experiments.config import RunConfig
from ...experiments.design import Experiment, load_experiment
from ...experiments.foils import MAX_WORD_COUNT
from ...experiments.parallel import map_batches
from ...experiments.plan import ExperimentPlan
from ...experiments.rng import Purpose, RngFactory
from ...experiments.streams import GeneratedSource
from ...io.files import MAX_FILE_SIZE, StrPath, read_text, try_create_files
from ...io.tables import format_csv
from .order import draw_balanced_order
from .programs import export_program_files

FILE_NAMES = "streams.csv", "trials.csv", "design.toml"
MAX_PARTICIPANT_COUNT, MAX_ROW_COUNT = 5_000, 2_000_000  # so that `mdl fit` can read the files


class Study(NamedTuple):
    streams: pd.DataFrame
    trials: pd.DataFrame
    design: Experiment  # in which each participant hears their own stream

    def export_files(self) -> dict[str, bytes]:
        design = self.design.to_toml(FILE_NAMES[0])
        files = dict(zip(FILE_NAMES, [format_csv(self.streams), format_csv(self.trials), design]))
        if max(map(len, files.values())) > MAX_FILE_SIZE:
            raise ValueError(f"a file would exceed {MAX_FILE_SIZE // 10**6} MB: lower participants")
        return files | export_program_files(self.streams, self.trials)


def stimuli(
    experiment: Experiment | StrPath, participants: int, out: StrPath | None = None, seed: int = 0
) -> Study:
    """Generate a balanced stream and shuffled trials for each participant of a real study.

    Parameters
    ----------
    experiment : str, path or Experiment
        The design, as for `load_experiment`. If its `stream` is a function, that draws each
        participant's stream, which is then not balanced and has no column `word`.
    participants : int
        The number of participants.
    out : path, optional
        A directory for design.toml, streams.csv, trials.csv, psychopy/ and jspsych/. It
        may hold this same study, and no file is ever replaced.
    seed : int, default 0
        A participant's stimuli depend only on this and on their number.

    Returns
    -------
    Study
        - `streams`, a row for each syllable: `participant`, `utterance` (a pause comes where it
          changes), `position`, `word` (its number in `words`) and `syllable`
        - `trials`, a row for each trial: `participant`, `syllables` (the exposure), `trial`,
          `test`, `target`, `foil`, `first_item`, `second_item` and `target_position` (1 or 2)
        - `design`: the experiment with those streams, for `fit`

    Examples
    --------
    >>> study = mdl.stimuli("saffran-1996-2", participants=2)
    >>> len(study.streams)
    1080
    """
    check_integer("participants", participants, 1, MAX_PARTICIPANT_COUNT)
    experiment, config = load_experiment(experiment), RunConfig(participants, seed)
    plan = experiment.plan
    if plan.source.fixed_streams:
        raise ValueError("this design has its streams already: remove `stream` to draw new ones")
    is_generated = isinstance(plan.source, GeneratedSource)
    if is_generated and (len(plan.words) > MAX_WORD_COUNT or plan.checkpoints[-1] == 0):
        raise ValueError(f"stimuli need at most {MAX_WORD_COUNT} words, and a test_after above 0")

    numbers = range(1, participants + 1)
    tables = map_batches(partial(_build_tables, plan, config), numbers, config)
    stream_table, trial_table = (
        pd.concat(parts, keys=numbers, names=["participant"])
        .reset_index("participant")
        .reset_index(drop=True)
        for parts in zip(*tables)
    )
    heard = stream_table[["participant", "utterance", "syllable"]]
    design = replace(
        experiment, stream=heard, frequencies=None, repeats=False, words_per_sentence=None
    )
    study = Study(stream_table, trial_table, design)
    if out is not None:
        _write_study(study, Path(out).expanduser())
    return study


def _write_study(study: Study, directory: Path) -> None:
    """Create the missing files, unless the directory holds another study."""
    contents = {directory / name: content for name, content in study.export_files().items()}
    if _is_same_study(contents, directory):  # in which a user may have added answers to a file
        contents = {path: content for path, content in contents.items() if not path.exists()}
    if not try_create_files(contents):
        raise ValueError(
            f"{directory} holds a study with another design, seed or number of participants: "
            "choose a new directory"
        )


def _is_same_study(contents: dict[Path, bytes], directory: Path) -> bool:
    """Return whether the directory has these streams and this design, apart from [trials]."""
    streams_path, design_path = directory / "streams.csv", directory / "design.toml"
    if not (streams_path.is_file() and design_path.is_file()):
        return False
    stored = tomllib.loads(read_text(design_path)) | {"trials": None}
    design = tomllib.loads(contents[design_path].decode()) | {"trials": None}
    return stored == design and streams_path.read_bytes() == contents[streams_path]


def _build_tables(
    plan: ExperimentPlan, config: RunConfig, participants: Sequence[int]
) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """Return each participant's stream and trials."""
    rngs, tables = RngFactory(config.seed), []
    for participant in participants:
        stream = _build_stream_table(plan, rngs, participant)
        rng = rngs.get_rng(participant, Purpose.CHOICE)
        trials = _build_trial_table(plan, plan.checkpoints or [len(stream)], rng)
        if config.participants * max(len(stream), len(trials)) > MAX_ROW_COUNT:
            raise ValueError(f"the files would exceed {MAX_ROW_COUNT:,} rows: lower participants")
        tables.append((stream, trials))
    return tables


def _build_stream_table(plan: ExperimentPlan, rngs: RngFactory, participant: int) -> pd.DataFrame:
    if isinstance(plan.source, GeneratedSource):
        language, rng = plan.source.language, rngs.get_rng(participant, Purpose.STREAM)
        order = draw_balanced_order(language, plan.checkpoints[-1], rng)
        stream = language.make_stream(order)
        word_column = {"word": np.repeat(order + 1, language.lengths[order])}
    else:
        stream, word_column = plan.source.draw_seeded(rngs, participant), {}
    return pd.DataFrame(
        {
            "utterance": np.repeat(np.arange(len(stream.ends)) + 1, stream.lengths),
            "position": np.arange(len(stream.symbols)) + 1,
            **word_column,
            "syllable": np.array(stream.alphabet, object)[stream.symbols],
        }
    )


def _build_trial_table(
    plan: ExperimentPlan, checkpoints: list[int], rng: np.random.Generator
) -> pd.DataFrame:
    """Return a row for each trial, shuffled within each exposure."""
    tables = []
    for syllables in checkpoints:
        # With a pair's trials together, and a test's pairs too, the target comes first in every
        # other trial. So it does in half the trials of each pair, of each test, and of all.
        pairs = rng.permutation(plan.trials[:: plan.asked])
        trials = np.repeat(pairs[np.argsort(pairs[:, 0], kind="stable")], plan.asked, axis=0)
        is_first = (np.arange(len(trials)) + rng.integers(2)) % 2 == 0
        shuffled = rng.permutation(len(trials))
        (test, target, foil), is_first = trials[shuffled].T, is_first[shuffled]
        columns = {
            "syllables": syllables,
            "trial": np.arange(len(trials)) + 1,
            "test": np.array(plan.tests, object)[test],
            "target": plan.item_names[target],
            "foil": plan.item_names[foil],
            "first_item": plan.item_names[np.where(is_first, target, foil)],
            "second_item": plan.item_names[np.where(is_first, foil, target)],
            "target_position": np.where(is_first, 1, 2),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
