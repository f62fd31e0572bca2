"""Handling of Ctrl-C while child processes start."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def defer_sigint() -> Iterator[None]:
    """Block SIGINT, so that processes started meanwhile ignore it and only this one reports it."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    resource_tracker.ensure_running()  # starting it unblocks SIGINT
    received = []
    handler = signal.signal(signal.SIGINT, lambda *_: received.append(True))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
    if received:
        time.sleep(0.1)  # joblib prints a traceback if it is stopped before it has sent any work
        signal.raise_signal(signal.SIGINT)
