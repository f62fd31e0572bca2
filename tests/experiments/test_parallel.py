from unittest.mock import MagicMock

import pytest

from mdl.experiments import parallel
from mdl.experiments.config import RunConfig


@pytest.mark.parametrize(("task_seconds", "batch_size"), [(0.001, 80), (0.025, 10), (0.1, 2)])
def test_map_batches_sizes_batches_and_counts_progress(monkeypatch, task_seconds, batch_size):
    bar, sizes = MagicMock(), []
    monkeypatch.setattr(parallel, "create_progress_bar", lambda *_: bar)
    monkeypatch.setattr(
        parallel, "time", MagicMock(perf_counter=iter([0, 4 * task_seconds]).__next__)
    )

    def run_batch(tasks):
        sizes.append(len(tasks))
        return list(tasks)

    assert parallel.map_batches(run_batch, range(84), RunConfig(jobs=1)) == list(range(84))
    assert sizes == [4] + [batch_size] * (80 // batch_size)  # a copy of run_batch would not add
    assert [call.args[0] for call in bar.__enter__().update.call_args_list] == sizes
