"""Compiling users' Java sources against the jar."""

import os
import shutil
import subprocess
from pathlib import Path

from pybridge.errors import JvmError
from pybridge.jvm.classpath import JAR, Paths, Words, as_paths, resolve
from pybridge.jvm.discovery import find_runtime


def compile_java(sources: Paths, into: str | os.PathLike[str], *, classpath: Paths = (), maven: Words = ()) -> Path:
    """Compile `.java` files, or folders of them, into a folder for the classpath, and return that folder."""
    files: list[Path] = []
    for source in map(Path, as_paths(sources)):
        found = [source] if source.is_file() else sorted(source.rglob("*.java"))
        if not found:
            raise JvmError(f"compile_java: there is no Java source at {source}")
        files += found
    # The runtime's own compiler makes classes that the runtime can load.
    home = find_runtime().home
    javac = shutil.which("javac", path=home / "bin")
    if javac is None:
        raise JvmError(f"compile_java: the Java at {home} has no javac; install a JDK and set JAVA_HOME to it")
    folder = Path(into).absolute()
    entries = os.pathsep.join(resolve([JAR, *as_paths(classpath)], maven))
    command = [javac, "-encoding", "UTF-8", "-cp", entries, "-d", str(folder), *map(str, files)]
    result = subprocess.run(command, capture_output=True, errors="replace", check=False)
    if result.returncode:
        raise JvmError(f"compile_java: javac failed:\n{result.stderr}")
    return folder
