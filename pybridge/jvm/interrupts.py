"""Letting Ctrl-C end a wait inside Java.

Python raises KeyboardInterrupt only when the main thread is back in Python. While that thread sleeps or
waits in Java, a watcher interrupts it there. Java code that computes runs to its end, as C code does.
"""

import os
import select
import signal
import threading
import time
from types import FrameType
from typing import Any

import jpype

_raised = False


def forward_to_java() -> None:
    """Start the watcher, unless this is not the main thread or the program handles signals itself."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        return
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    earlier = signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    if earlier != -1:
        signal.set_wakeup_fd(earlier)
        os.close(reader)
        os.close(writer)
        return
    signal.signal(signal.SIGINT, _on_interrupt)
    main = jpype.JClass("java.lang.Thread").currentThread()
    threading.Thread(target=_watch, args=(reader, main), name="pybridge-interrupts", daemon=True).start()
    os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))


def _on_interrupt(number: int, frame: FrameType | None) -> None:
    """Do as Python does, and note it: an interrupt sent after this would break the program's clean-up."""
    global _raised
    _raised = True
    signal.default_int_handler(number, frame)


def _watch(reader: int, main: Any) -> None:
    global _raised
    while numbers := os.read(reader, 4096):
        if signal.SIGINT not in numbers:
            continue
        while not _raised and signal.getsignal(signal.SIGINT) is _on_interrupt and jpype.isJVMStarted():
            # Only a waiting thread: on any other, the interrupt would stay set and break some later wait.
            if str(main.getState()).endswith("WAITING") and not _raised:
                main.interrupt()
            time.sleep(0.05)
        while select.select([reader], [], [], 0)[0]:
            os.read(reader, 4096)
        _raised = False
