"""Keeps two runs out of one folder, and jobs from outliving a run that was killed."""

import os
import signal
import socket
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from storymind.core.errors import StorymindError

PARENT, LOCKED = "STORYMIND_PARENT", "STORYMIND_LOCKED"
POLL_SECONDS = 0.1

_until_exit = ExitStack()


def holds_lock(results: Path) -> bool:
    """Itself, or through the process that started it."""
    return os.environ.get(LOCKED) == str(results.resolve())


def lock_folder(results: Path) -> None:
    """The system frees this lock when the process dies, which it does not do for Snakemake's."""
    if holds_lock(results):
        return
    results.mkdir(parents=True, exist_ok=True)
    try:
        # A killed run's last process needs a moment to notice.
        _until_exit.enter_context(FileLock(results / "run.lock", timeout=10 * POLL_SECONDS))
    except Timeout as error:
        raise StorymindError(
            f"another run is using {results.absolute().parent}; wait for it, or choose another output folder"
        ) from error
    os.environ[LOCKED] = str(results.resolve())


def lead() -> None:
    """Processes started from now on can `follow` this one."""
    os.environ[PARENT] = f"{socket.gethostname()} {os.getpid()}"


def follow() -> None:
    """Ends this process once its leader is gone. On another node the cluster sees to that."""
    host, _, pid = os.environ.get(PARENT, "").rpartition(" ")

    def watch(leader: psutil.Process) -> None:
        with suppress(psutil.Error):
            while leader.is_running() and leader.status() != psutil.STATUS_ZOMBIE:
                time.sleep(POLL_SECONDS)
        os._exit(1)

    if host == socket.gethostname():
        with suppress(psutil.NoSuchProcess):  # as in a container
            threading.Thread(target=watch, args=[psutil.Process(int(pid))], daemon=True).start()


def end_tree(pid: int, grace_seconds: float) -> None:
    """Returns once a process and all that it started can write nothing more."""
    with suppress(psutil.NoSuchProcess):
        processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
        for stop in (signal.SIGINT, signal.SIGKILL):
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    processes += [child for child in process.children() if child not in processes]
                    process.send_signal(stop)
            processes = psutil.wait_procs(processes, grace_seconds)[1]
