"""Compiles the jar that ships inside the package. Needs a JDK, and no Gradle."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
JAR = "pybridge/jvm/pybridge.jar"
NEEDS_JDK = (
    "Building shape-bridge from source needs a JDK, version 17 or later, with javac on PATH or under JAVA_HOME. "
    "Install one, for example with `apt install default-jdk-headless`, `brew install openjdk` or "
    "`conda install -c conda-forge openjdk`. A built wheel needs no JDK."
)


def build_jar() -> None:
    """Bring the jar up to date with its sources."""
    jar = ROOT / JAR
    sources = sorted((ROOT / "java/src/main/java").rglob("*.java"))
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in [Path(__file__), *sources])).hexdigest().encode()
    if jar.exists():
        with zipfile.ZipFile(jar) as built:
            if built.comment == digest:
                return
    home = os.environ.get("JAVA_HOME")
    javac = (home and shutil.which("javac", path=Path(home, "bin"))) or shutil.which("javac")
    if javac is None:
        raise RuntimeError(NEEDS_JDK)
    with tempfile.TemporaryDirectory(dir=jar.parent) as work:
        classes, packed = Path(work, "classes"), Path(work, "jar")
        command = [javac, "--release", "17", "-encoding", "UTF-8", "-d", str(classes), *map(str, sources)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            raise RuntimeError(f"{javac} failed:\n{result.stderr}\n{NEEDS_JDK}")
        with zipfile.ZipFile(packed, "w") as archive:
            archive.comment = digest
            for path in sorted(classes.rglob("*.class")):
                archive.writestr(zipfile.ZipInfo(path.relative_to(classes).as_posix()), path.read_bytes())
        packed.replace(jar)


class JarHook(BuildHookInterface):  # type: ignore[type-arg]  # Its parameters differ between releases.
    """Puts the jar in wheels and editable installs."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Build the jar before the wheel's files are gathered."""
        build_jar()
        build_data["artifacts"].append(f"/{JAR}")
