"""Each way of installing, into a new environment, run outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import pybridge

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]
NO_JAVA = {"JAVA_HOME": None, "PATH": os.devnull}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the sources, with no jar in it."""
    path = tmp_path_factory.mktemp("source")
    for name in ("pybridge", "java"):
        shutil.copytree(ROOT / name, path / name, ignore=shutil.ignore_patterns("*.jar", "__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, path)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "."],
    ):
        subprocess.run(["git", *step], cwd=path, check=True, capture_output=True)
    return path


@pytest.fixture(scope="module")
def dist(source):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=source, check=True, capture_output=True)
    return source / "dist"


@pytest.mark.parametrize("way", ["wheel", "sdist", "git", "editable"])
def test_it_installs_and_runs(command, tmp_path, source, dist, way):
    requirement = {
        "wheel": [f"{next(dist.glob('*.whl'))}[jre]"],
        "sdist": [next(dist.glob("*.tar.gz"))],
        "git": [f"git+{source.as_uri()}"],
        "editable": ["-e", source],
    }[way]
    assert command(sys.executable, "-m", "venv", "--without-pip", "env").returncode == 0
    pip = [sys.executable, "-m", "pip", "--python", "env/bin/python", "install", "--no-compile"]
    installed = command(*pip, *requirement, timeout=900)
    assert installed.returncode == 0, installed.stderr
    result = command(tmp_path / "env/bin/pybridge", "doctor", env=NO_JAVA if way == "wheel" else None)
    assert (result.returncode, result.stderr, result.stdout.count("ok: ")) == (0, "", 3)


def test_the_wheel_is_pure_python_and_the_jar(dist):
    with zipfile.ZipFile(dist / f"shape_bridge-{pybridge.__version__}-py3-none-any.whl") as wheel:
        others = {name for name in wheel.namelist() if not name.endswith(".py") and "dist-info" not in name}
    assert others == {"pybridge/jvm/pybridge.jar", "pybridge/py.typed"}


def test_with_no_jdk_the_build_says_what_to_install(command, dist):
    result = command(sys.executable, "-m", "build", "--no-isolation", next(dist.glob("*.tar.gz")), env=NO_JAVA)
    assert result.returncode
    assert "needs a JDK, version 17 or later" in result.stdout + result.stderr


def test_every_public_name_exists():
    assert [name for name in pybridge.__all__ if not callable(getattr(pybridge, name))] == []
