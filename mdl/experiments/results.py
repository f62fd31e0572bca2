"""Assembly of the cohorts' measurements into a tidy table."""

import hashlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.arrays import Array
from .cohorts import Cohort

type Columns = dict[str, list[Any]]


class Measurements(NamedTuple):
    """A cohort's rows, in the order of its participants and their checkpoints."""

    columns: Columns
    row_counts: list[int]  # for each participant and checkpoint
    final_strengths: Iterable[Array]  # for each participant, if `may_have_duplicates`


class RunIdentity(NamedTuple):
    participant: int
    exposure: tuple[object, ...]  # the stream's digest, and the checkpoints
    final_strengths: bytes


class CohortResult(NamedTuple):
    labels: Array  # a row of participant, test point and checkpoint for each row of `columns`
    columns: Columns
    identities: list[RunIdentity]  # empty unless runs may be duplicates


def label_measurements(cohort: Cohort, measurements: Measurements) -> CohortResult:
    checkpoints = np.array(cohort.checkpoints)
    participants, test_points = np.array(cohort.participants), np.arange(checkpoints.shape[1]) + 1
    labels = np.dstack(np.broadcast_arrays(participants[:, None], test_points, checkpoints))
    identities = [
        RunIdentity(participant, (digest, *points), strengths.tobytes())
        for strengths, participant, points, (symbols, ends, _) in zip(
            measurements.final_strengths, cohort.participants, cohort.checkpoints, cohort.streams
        )
        for digest in [hashlib.sha256(symbols.tobytes() + ends.tobytes()).digest()]
    ]
    labels = np.repeat(labels.reshape(-1, 3), measurements.row_counts, axis=0)
    return CohortResult(labels, measurements.columns, identities)


def build_table(results: list[CohortResult], model_name: str) -> pd.DataFrame:
    participant, test_point, syllables = np.concatenate([result.labels for result in results]).T
    table = pd.DataFrame(
        {"participant": participant, "model": model_name, "syllables": syllables}
        | {name: [*result.columns[name] for result in results] for name in results[0].columns}
    )
    checkpoint_by_point = np.zeros(test_point.max() + 1, np.int64)
    checkpoint_by_point[test_point] = syllables
    if (checkpoint_by_point[test_point] != syllables).any():  # exposures vary by participant
        table["test_point"] = test_point
    return merge_duplicate_runs(table, [*result.identities for result in results])


def merge_duplicate_runs(table: pd.DataFrame, identities: list[RunIdentity]) -> pd.DataFrame:
    """Merge the runs of a deterministic learner on one stream, which differ only in tie breaks.

    They become one participant with their mean score.
    """
    originals: dict[tuple[object, ...], RunIdentity] = {}
    original_by_participant = {}
    for run in identities:
        original = originals.setdefault(run.exposure, run)
        if run.final_strengths != original.final_strengths:
            return table  # the learner has randomness that no seed declares
        original_by_participant[run.participant] = original.participant
    if len(originals) == len(identities):
        return table
    first = table["participant"].map(original_by_participant).fillna(table["participant"])
    if "score" in table:
        row = table.groupby("participant").cumcount()
        table = table.assign(score=table.groupby([first, row])["score"].transform("mean"))
    return table[table["participant"] == first]
