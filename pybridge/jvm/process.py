"""The one JVM of this process: starting or joining it, and what a fork or an exit does to it."""

import atexit
import contextlib
import ctypes
import functools
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

import _jpype
import jpype
import jpype.config

from pybridge.errors import JvmError
from pybridge.jvm import interrupts
from pybridge.jvm.classpath import JAR, Paths, Words, as_paths, as_words, resolve
from pybridge.jvm.discovery import OLDEST, find_runtime
from pybridge.jvm.dtypes import PRIMITIVES

ready = False
"""Whether the bridge can be used. Calls check this, and call `start_jvm` if not."""

on_start: list[Callable[[], None]] = []
"""What the layers above do once the JVM runs and before anyone uses it."""

_GRACE = 0.1
"""The seconds that an exit waits for daemon threads to finish their calls."""

_lock = threading.RLock()
_classpath: set[str] = set()
_forked = False
_context = 0
_dismissed: list[threading.Thread] | None = None
"""Once Python is exiting, the daemon threads that were running."""


def start_jvm(classpath: Paths = (), *, maven: Words = (), options: Words = ()) -> None:
    """Start the JVM, or join the one that runs. Optional: the bridge starts one on first use.

    A later call adds to the classpath. `maven` takes ``group:artifact:version[:classifier]``. Options that
    the running JVM was not started with raise a JvmError.
    """
    start(classpath, maven, options, java_owns_process=False)


def start(classpath: Paths, maven: Words, options: Words, *, java_owns_process: bool) -> None:
    """Do the work of `start_jvm`. A JVM that owns the process has Java's own signals and defaults."""
    global ready, _context
    if _forked:
        raise JvmError(
            "this process is a fork of one that runs a JVM, and a JVM does not survive a fork; start workers "
            'with the "spawn" method, as in multiprocessing.get_context("spawn")'
        )
    if _dismissed is not None:
        if threading.current_thread() in _dismissed:
            raise SystemExit
        if not jpype.isJVMStarted():
            raise JvmError("the JVM has shut down, since Python is exiting")
        return  # A Java thread that the JVM is waiting for.
    entries, flags = resolve([JAR, *as_paths(classpath)], maven), as_words(options)
    for flag in flags:
        if not flag.startswith("-") or flag.startswith(("-Djava.class.path", "-cp", "-classpath", "--class-path")):
            raise JvmError(f"{flag!r} is not a JVM option: each starts with '-', and paths go in classpath=")
    with _lock:
        if jpype.isJVMStarted():
            _join([entry for entry in entries if entry not in _classpath], flags)
        else:
            _launch(entries, flags, java_owns_process)
        _classpath.update(entries)
        if not ready:
            _context = int(java_class("org.jpype.JPypeContext").getInstance().getContext())
            for package in ("java.nio", "jdk.internal.misc", "jdk.internal.util"):  # For Jdk.java.
                _open(package)
            atexit.register(_before_exit)
            for step in on_start:
                step()
            ready = True


def is_running() -> bool:
    """Tell whether this process has a JVM, whoever started it."""
    return bool(jpype.isJVMStarted())


def is_ours(thread: threading.Thread) -> bool:
    """Tell whether pybridge started a thread, which then runs none of the user's code."""
    return thread.name.startswith("pybridge-")


@functools.cache
def java_class(name: str) -> Any:
    """Return a class of the running JVM by name, such as ``"float[][]"``; TypeError if there is none."""
    element = name.removesuffix("[]")
    if element != name:
        return jpype.JArray(getattr(jpype, f"J{element.title()}") if element in PRIMITIVES else java_class(element))
    # The JVM writes the nested class Outer.Inner as Outer$Inner.
    for depth in range(name.count(".") + 1):
        with contextlib.suppress(TypeError):
            return jpype.JClass("$".join(name.rsplit(".", depth)))
    raise TypeError(f"Java has no class {name!r}; check the name, or add it with classpath= or maven=")


def _guest_options(major: int | None, flags: Sequence[str]) -> list[str]:
    """Return the options of a JVM in Python's process. The user's come later, and so win."""
    options = [
        "-Xrs",  # Leaves Ctrl-C and SIGTERM to Python.
        "-XX:MaxNewSize=256m",  # Getting loans back means filling the young generation.
        "-Xlog:gc+ergo=off",  # Else the JVM warns when it fits that limit to a small heap, or to a larger -Xmn.
    ]
    # Within that limit a larger heap saves no collections, and each growth moves the generation to new pages.
    # Other collectors, and G1 from Java 26, would shrink the heap until collecting took a third of the time.
    tuned = "GC" in " ".join([*flags, os.environ.get("JAVA_TOOL_OPTIONS", "")])
    if major is not None and major < 26 and not tuned:
        options.append("-XX:GCTimeRatio=2")
    return options


def _launch(entries: list[str], flags: Sequence[str], java_owns_process: bool) -> None:
    runtime = find_runtime()
    ours = () if java_owns_process else _guest_options(runtime.major, flags)
    inherited = [entry for entry in jpype.getClassPath().split(os.pathsep) if entry]
    try:
        jpype.startJVM(*ours, *flags, jvmpath=runtime.library, classpath=[*entries, *inherited], interrupt=True)
    except (OSError, RuntimeError) as error:
        raise JvmError(
            f"cannot start Java {runtime.version} at {runtime.home} with options {list(flags)}: {error}"
        ) from error
    # At exit the JVM waits for the thread that started it. Detached, that one comes back as a daemon.
    java_class("java.lang.Thread").detach()
    if not java_owns_process:
        interrupts.forward_to_java()


def _join(entries: list[str], flags: Sequence[str]) -> None:
    if not ready and (version := jpype.getJVMVersion()[0]) < OLDEST:
        raise JvmError(f"the running JVM is Java {version}, but {OLDEST} is the oldest that works")
    if flags:
        bean = java_class("java.lang.management.ManagementFactory").getRuntimeMXBean()
        given = set(map(str, bean.getInputArguments()))
        if late := [flag for flag in flags if flag not in given]:
            raise JvmError(f"the JVM is already running, so it is too late for {late}; call start_jvm before first use")
    if entries:
        # The hook that Java agents use. JPype's own way hides an entry from the classes that came earlier.
        _open("jdk.internal.loader")
        loader = java_class("java.lang.ClassLoader").getSystemClassLoader()
        append = loader.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", jpype.JString)
        append.setAccessible(True)
        for entry in entries:
            append.invoke(loader, entry)


def _open(package: str) -> None:
    """Do what --add-opens does, which a JVM that another library started would lack."""
    base = java_class("java.lang.Object").class_.getModule()
    java_class("jdk.internal.module.Modules").addOpensToAllUnnamed(base, package)


def _before_exit() -> None:
    """End daemon threads at their next use of the bridge. One that is inside JPype as the JVM stops can hang."""
    global ready, _dismissed
    # Threads that Java made are not Python's to end.
    pythons = [thread for thread in threading.enumerate() if not isinstance(thread, threading._DummyThread)]
    _dismissed = [thread for thread in pythons if thread.daemon and not is_ours(thread)]
    ready = False
    deadline = time.monotonic() + _GRACE
    for thread in _dismissed:
        thread.join(max(deadline - time.monotonic(), 0))
    if jpype.isJVMStarted() and not _forked:
        # Stopped by a daemon, Java 17 would not wait for the last of its own threads.
        java_class("java.lang.Thread").detach()
        java_class("java.lang.Thread").attach()


def _after_fork() -> None:
    """Cut the child off from the JVM, whose threads it lacks: any call could wait for them for ever."""
    global ready, _forked
    if _lock.acquire(blocking=False):
        _lock.release()
        if not jpype.isJVMStarted():
            return
    ready, _forked = False, True
    jpype.config.onexit = False
    if _context:
        # What JPype's shutdown hook calls. After it, even a dropped wrapper leaves the JVM alone.
        stop = ctypes.PyDLL(_jpype.__file__).Java_org_jpype_JPypeContext_onShutdown
        stop(None, None, ctypes.c_int64(_context))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
