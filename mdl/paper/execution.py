"""Parallel execution of notebooks through papermill. One failure stops them all."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from copy import deepcopy
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, override

import joblib
import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.provisioning import LocalProvisioner
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError
from tqdm import tqdm

from ..core.sources import check_sources_unchanged
from ..notebook.directories import OUTPUT_VARIABLE, SCRATCH_VARIABLE
from ..notebook.parameters import Parameters
from .forking import CAN_FORK, ForkedKernel
from .source import NotebookSource

SLOW_NOTEBOOKS = {"robustness", "benchmark"}  # these start first, so that no core idles at the end
MAX_KERNEL_COUNT = 8
PROGRESS_FORMAT = "{percentage:3.0f}%|{bar}| {n}/{total} cells, {elapsed}"


class ForkProvisioner(LocalProvisioner):
    @override
    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        process: Any = ForkedKernel(cmd[cmd.index("-f") :], options["env"])
        self.process, self.pid, self.pgid = process, process.pid, process.pid
        return self.connection_info


class KernelLauncher:
    """Starts kernels of this interpreter one at a time, since they race for ports."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._managers: list[AsyncKernelManager] = []
        self._lock, self._is_stopped = threading.Lock(), False
        launcher = self

        class Manager(AsyncKernelManager):
            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])  # no user's kernel
                self.transport_encryption = "required"
                if CAN_FORK:
                    self.provisioner = ForkProvisioner(kernel_spec=self.kernel_spec, parent=self)
                with launcher._lock:
                    if launcher._is_stopped:
                        raise DeadKernelError
                    # stderr holds only the kernel's log. Cell errors arrive as messages.
                    options |= {"env": environment, "stderr": subprocess.DEVNULL}
                    await super().start_kernel(**options)
                    launcher._managers.append(self)

        self.manager_class = Manager

    def stop_kernels(self) -> None:
        with self._lock:
            self._is_stopped = True
            for manager in self._managers:
                if manager.has_kernel:
                    run_sync(manager.signal_kernel)(signal.SIGTERM)


def execute_notebooks(
    sources: Mapping[str, NotebookSource], parameters: Mapping[str, Parameters], directory: Path
) -> None:
    """Execute each notebook after its dependencies, with its results written to `directory`."""
    kernel_count = min(joblib.cpu_count(), MAX_KERNEL_COUNT)
    root_count = sum(not source.dependencies for source in sources.values())
    scratch = tempfile.TemporaryDirectory(prefix="mdl-")
    launcher = KernelLauncher(
        {
            **{key: value for key, value in os.environ.items() if key != "MPLBACKEND"},
            OUTPUT_VARIABLE: str(directory),
            SCRATCH_VARIABLE: scratch.name,
            "LOKY_MAX_CPU_COUNT": str(max(joblib.cpu_count() // min(root_count, 2), 1)),
            "OPENBLAS_NUM_THREADS": "1",
        }
    )
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    (directory / "notebooks").mkdir()

    graph = TopologicalSorter({name: source.dependencies for name, source in sources.items()})
    graph.prepare()
    pending, ready, running = sort_by_priority(sources), set[str](), dict[Future[float], str]()
    cell_count = sum(len(source.code_cells) for source in sources.values())
    bar = tqdm(total=cell_count, disable=None, leave=False, bar_format=PROGRESS_FORMAT)
    with scratch, bar, ThreadPoolExecutor(kernel_count) as pool:
        try:
            while graph.is_active():
                ready.update(graph.get_ready())
                for name in [name for name in pending if name in ready]:
                    if len(running) < kernel_count:
                        check_sources_unchanged()
                        pending.remove(name)
                        bar.write(f"Running {name}", sys.stderr)
                        arguments = sources[name], parameters[name], directory, launcher, bar.update
                        running[pool.submit(_execute_notebook, *arguments)] = name
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    name, seconds = running.pop(future), future.result()
                    done_count = len(sources) - len(pending) - len(running)
                    bar.write(f"[{done_count}/{len(sources)}] {name}: {seconds:.0f} s", sys.stderr)
                    graph.done(name)
                bar.refresh()
        finally:
            launcher.stop_kernels()


def sort_by_priority(sources: Mapping[str, NotebookSource]) -> list[str]:
    """Return the notebooks' names, with the slow ones first, and then the paper's own."""
    paper_names = {"claims", *sources["claims"].dependencies} if "claims" in sources else sources
    return sorted(
        sources,
        key=lambda name: (name not in SLOW_NOTEBOOKS, name not in paper_names, sources[name].path),
    )


def _execute_notebook(
    source: NotebookSource,
    parameters: Parameters,
    directory: Path,
    launcher: KernelLauncher,
    count_cell: Callable[[], object],
) -> float:
    """Execute a notebook, write it to `directory`, and return the elapsed seconds."""
    start_time, notebook = time.perf_counter(), deepcopy(source.notebook)
    cell_ids = {cell.get("id") for cell in source.code_cells}
    try:
        if source.code_cells:
            notebook = papermill.execute_notebook(
                notebook,  # not its path, in which papermill would expand braces
                None,
                {
                    key: value
                    for key, value in parameters.items()
                    if (key, value) not in source.cell_parameters.items()
                },
                kernel_name=NATIVE_KERNEL_NAME,
                language="python",
                progress_bar=False,
                kernel_manager_class=launcher.manager_class,
                coalesce_streams=True,
                on_cell_executed=lambda cell, **_: cell.get("id") in cell_ids and count_cell(),
            )
    except papermill.PapermillExecutionError as error:
        raise _make_cell_error(source, error.exec_count, error.source, error) from None
    except DeadKernelError:
        raise ValueError(f"{source.path.name}: its kernel died, so no result was changed") from None

    # Drop the metadata that differs between runs or machines.
    metadata = source.notebook.metadata
    notebook.metadata = {key: metadata[key] for key in metadata.keys() & {"kernelspec"}}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error":  # papermill counts sys.exit() as success
                raise _make_cell_error(source, cell.execution_count, cell.source, output)
        tags = cell.metadata.get("tags", [])
        cell.metadata = {"tags": tags} if tags else {}
        if "injected-parameters" in tags:
            cell.id = "injected-parameters"
    nbformat.write(notebook, directory / "notebooks" / source.path.name)
    return time.perf_counter() - start_time


def _make_cell_error(
    source: NotebookSource, execution_count: int, code: str, error: Any
) -> ValueError:
    indented_code = "".join(f"\n    {line}" for line in code.splitlines())
    return ValueError(
        f"{source.path.name} failed in cell In [{execution_count}], so no result was changed. "
        f"{error.ename}: {error.evalue}{indented_code}"
    )
