"""Helpers for the programs of the lifetime tests. Importing it starts the JVM."""

import gc
import sys
import time

import jpype

from pybridge import start_jvm

start_jvm(sys.modules["__main__"].PROBE)
Probe = jpype.JClass("fixtures.Probe")


def collect():
    for _ in range(3):
        gc.collect()
        jpype.JClass("java.lang.System").gc()
        time.sleep(0.05)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
