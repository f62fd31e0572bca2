"""Parallel execution of participants through joblib."""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext

import joblib
from joblib.externals.loky.backend import resource_tracker as loky_tracker
from joblib.parallel import LokyBackend

from ..core.interrupts import defer_sigint
from ..core.progress import create_progress_bar
from .config import RunConfig
from .pickling import serialise_function

TIMED_TASK_COUNT = 4
BATCH_SECONDS = 0.25
MIN_PARALLEL_SECONDS = 3  # workers take about a second to start


def map_batches[T, R](
    run: Callable[[Sequence[T]], list[R]], tasks: Sequence[T], config: RunConfig
) -> list[R]:
    """Return `run(tasks)`, computed in batches: on every core if the run is long enough."""
    with create_progress_bar(len(tasks), config.progress) as bar:
        start_time, results = time.perf_counter(), run(tasks[:TIMED_TASK_COUNT])
        task_seconds = (time.perf_counter() - start_time) / TIMED_TASK_COUNT
        remaining = tasks[TIMED_TASK_COUNT:]
        bar.update(len(tasks) - len(remaining))
        jobs = _choose_job_count(config.jobs, task_seconds * len(remaining))
        min_batch_count = 8 if joblib.effective_n_jobs(jobs) > 1 else 1
        size = max(1, min(int(BATCH_SECONDS / task_seconds), len(remaining) // min_batch_count))
        batches = [remaining[index : index + size] for index in range(0, len(remaining), size)]
        with _start_batches(run, batches, jobs) as batch_results:
            for index, result in enumerate(batch_results):
                results += result
                bar.update(len(batches[index]))
    return results


def _choose_job_count(requested: int | None, seconds: float) -> int | None:
    """Return -1, for every core, if the run is long and no job count is configured."""
    is_unset = requested is None and joblib.parallel.get_active_backend()[1] is None
    return -1 if is_unset and seconds > MIN_PARALLEL_SECONDS else requested


@contextmanager
def _start_batches[T, R](
    run: Callable[[T], R], batches: list[T], jobs: int | None
) -> Iterator[Iterable[R]]:
    """Yield the batches' results in order, and cancel the remaining batches on exit."""
    backend, _ = joblib.parallel.get_active_backend()
    return_as = "generator" if backend.supports_return_generator else "list"
    is_parallel = bool(batches) and joblib.effective_n_jobs(jobs) > 1
    starts_workers = is_parallel and isinstance(backend, LokyBackend)
    if is_parallel and not getattr(backend, "uses_threads", False):
        run = serialise_function(run)
    if starts_workers:
        loky_tracker.ensure_running()  # starting it later would unblock SIGINT
    watchdog = {"initializer": _start_watchdog, "initargs": (os.getpid(),)}
    backend_options = watchdog if starts_workers else {}
    parallel = joblib.Parallel(jobs, return_as=return_as, max_nbytes=None, **backend_options)
    with warnings.catch_warnings(), ExitStack() as stack:
        warnings.filterwarnings("ignore", ".*tasks.*", module="joblib")  # cancelled by SIGINT
        with defer_sigint() if starts_workers else nullcontext():
            results = parallel(joblib.delayed(run)(batch) for batch in batches)
            stack.callback(getattr(results, "close", list))
        yield results


def _start_watchdog(parent_pid: int) -> None:
    """Make this worker exit when its parent does. A killed parent cannot stop it."""

    def wait_for_parent_exit() -> None:
        while os.getppid() == parent_pid:
            time.sleep(0.5)
        os._exit(1)

    if sys.platform != "win32":  # there, the parent's pid never changes
        threading.Thread(target=wait_for_parent_exit, daemon=True).start()
