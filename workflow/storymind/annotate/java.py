"""The Java runtime: finding or fetching it, starting it, and calling it with a time limit."""

import asyncio
import contextlib
import os
import re
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from storymind.core.errors import StorymindError
from storymind.core.files import atomic, download_folder

OLDEST, FETCHED = 11, 21
JVM_LIBRARIES = ("lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll")
TICK_SECONDS = 0.05


def find_jvm() -> Path:
    """The library of the runtime that JAVA_HOME names, of the `java` on the PATH, or of one that we fetch."""
    if home := os.environ.get("JAVA_HOME"):
        if library := _library(Path(home)):
            return library
        raise StorymindError(
            f"no Java found at JAVA_HOME ({home}); it must be Java {OLDEST} or newer, or be unset"
        )
    homes = [Path(java).resolve().parents[1]] if (java := shutil.which("java")) else []
    homes += sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"), reverse=True)
    return next(filter(None, map(_library, homes)), None) or _fetched()


def _library(home: Path) -> Path | None:
    with contextlib.suppress(OSError):
        version = re.search(r'JAVA_VERSION="(\d+)', (home / "release").read_text(errors="replace"))
        if version and int(version[1]) < OLDEST:
            return None
    return next((home / name for name in JVM_LIBRARIES if (home / name).exists()), None)


def _fetched() -> Path:
    folder = download_folder() / f"java-{FETCHED}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "java.lock"):
            if not folder.exists():
                print(f"No Java found, so OpenJDK {FETCHED} is downloaded into {folder}", flush=True)
                with atomic(folder) as scratch:
                    asyncio.run(_install(scratch))
    homes = (folder / "environment" / place for place in ("lib/jvm", "Library/lib/jvm"))
    if library := next(filter(None, map(_library, homes)), None):
        return library
    raise StorymindError(f"{folder} is damaged; delete it and run again")


async def _install(folder: Path) -> None:
    """From conda-forge, with only the libraries that a runtime without a screen links to."""
    import rattler

    try:
        gateway = rattler.Gateway(cache_dir=folder / "downloads")
        records = await rattler.solve(
            ["conda-forge"], [f"openjdk={FETCHED}"], gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        needed = [record for record in records if record.name.normalized in ("openjdk", "libzlib")]
        await rattler.install(needed, folder / "environment", folder / "downloads", show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise StorymindError(
            f"no Java found, and none could be downloaded ({' '.join(str(error).split())}); "
            f"install Java {OLDEST} or newer"
        ) from error
    shutil.rmtree(folder / "downloads")


def start_jvm(jars: list[Path], heap_mb: int) -> None:
    import jpype

    if jpype.isJVMStarted():
        return
    options = [f"-Xmx{heap_mb}m", f"-Xms{heap_mb // 2}m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xrs"]
    try:
        jpype.startJVM(str(find_jvm()), *options, classpath=jars, convertStrings=True, interrupt=False)
    except (OSError, RuntimeError) as error:
        raise StorymindError(f"Java did not start; CoreNLP needs Java {OLDEST} or newer ({error})") from error
    # At exit Java would wait for this thread for ever. Its next call attaches it as a daemon.
    jpype.JClass("java.lang.Thread").detach()


def within(seconds: float, call: Callable[[], object]) -> None:
    """Raises `TimeoutError` past the limit. The call is then interrupted, and is never waited for."""
    import jpype

    java_thread = jpype.JClass("java.lang.Thread")
    outcome: dict[str, Any] = {}

    def work() -> None:
        outcome["thread"] = java_thread.currentThread()
        try:
            call()
        except BaseException as error:
            outcome["error"] = error
        java_thread.detach()

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    # Counted in ticks, so that the time for which a job is suspended does not count.
    for _ in range(max(round(seconds / TICK_SECONDS), 1)):
        worker.join(TICK_SECONDS)
        if not worker.is_alive():
            if "error" in outcome:
                raise outcome["error"]
            return
    if "thread" in outcome:
        outcome["thread"].interrupt()
    raise TimeoutError
