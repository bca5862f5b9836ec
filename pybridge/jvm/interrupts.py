"""Letting Ctrl-C end a wait inside Java.

Python raises KeyboardInterrupt only when the main thread is back in Python. If that thread is asleep or
waiting in Java, a watcher interrupts it there. Java code that computes runs to its end, as C code does.
"""

import os
import signal
import threading
from typing import Any

import jpype


def forward_to_java() -> None:
    """Start the watcher, unless this is not the main thread or an event loop already listens for signals."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    earlier = signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    if earlier != -1:
        signal.set_wakeup_fd(earlier)
        os.close(reader)
        os.close(writer)
        return
    main = jpype.JClass("java.lang.Thread").currentThread()
    threading.Thread(target=_watch, args=(reader, main), name="pybridge-interrupts", daemon=True).start()
    os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))


def _watch(reader: int, main: Any) -> None:
    while numbers := os.read(reader, 64):
        raises = signal.SIGINT in numbers and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        # Only a waiting thread: on any other, the interrupt would stay set and break some later wait.
        if raises and jpype.isJVMStarted() and str(main.getState()).endswith("WAITING"):
            main.interrupt()
