"""Jupyter kernels forked from a server that has imported the libraries, which saves seconds each.

Every kernel is still a new process, so no notebook sees the state of another.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Mapping
from multiprocessing import forkserver
from typing import Any, cast

lazy from ipykernel.kernelapp import IPKernelApp

from ..core.interrupts import defer_sigint

CAN_FORK = sys.platform == "linux"  # elsewhere, system libraries do not survive a fork


def start_fork_server() -> None:
    """Start loading the libraries in the background. The server exits with this process."""
    if CAN_FORK:
        multiprocessing.set_forkserver_preload(["mdl.paper.preload"])
        # Kernels share this process's tracker, which would report the semaphores of a killed one.
        sys.warnoptions.append("ignore:resource_tracker")
        with defer_sigint():
            forkserver.ensure_running()


class ForkedKernel:
    """A kernel's process, with the members of `subprocess.Popen` that jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, arguments: list[str], environment: Mapping[str, str]) -> None:
        context = multiprocessing.get_context("forkserver")
        self._process = context.Process(target=_run_kernel, args=(arguments, environment))
        self._process.start()
        self.pid = cast(int, self._process.pid)

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self) -> int | None:
        self._process.join()
        return self.poll()

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)


def _run_kernel(arguments: list[str], environment: Mapping[str, str]) -> None:
    os.setsid()
    os.environ.update(environment)
    for descriptor in (1, 2):  # they get only the kernel's log
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    IPKernelApp.launch_instance(arguments)


def _exit_with_parent() -> None:
    cast(Any, multiprocessing.parent_process()).join()
    os.killpg(0, signal.SIGKILL)
