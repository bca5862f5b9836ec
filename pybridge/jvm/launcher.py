"""Running a Java program, for the command line."""

import sys
from collections.abc import Sequence

import jpype

from pybridge.errors import JvmError
from pybridge.jvm import process
from pybridge.jvm.classpath import Paths, Words
from pybridge.jvm.process import java_class


def run_main(name: str, args: Sequence[str], classpath: Paths, maven: Words, options: Words) -> int:
    """Run a class's main method to the end of its threads, and return its exit status."""
    process.start(classpath, maven, options, java_owns_process=True)
    # Java's output is not held back, so Python's must not be either; and System.exit skips Python's own flush.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    flush = jpype.JProxy("java.lang.Runnable", dict={"run": sys.stdout.flush})
    java_class("java.lang.Runtime").getRuntime().addShutdownHook(java_class("java.lang.Thread")(flush))
    try:
        return int(java_class("org.pybridge.internal.Launcher").launch(name, list(args)))
    except java_class("java.lang.ClassNotFoundException"):
        raise JvmError(f"there is no class {name} on the classpath; give its folder or jar with -cp") from None
    except java_class("java.lang.NoSuchMethodException"):
        raise JvmError(f"{name} has no method `public static void main(String[] args)`") from None
    except java_class("java.lang.LinkageError") as error:
        raise JvmError(f"cannot load {name}: {error}") from None
