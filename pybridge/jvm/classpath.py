"""Turning users' paths and Maven coordinates into checked classpath entries."""

import functools
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from pybridge.errors import JvmError

JAR = Path(__file__).with_name("pybridge.jar")

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Words: TypeAlias = str | Iterable[str]


def as_paths(paths: Paths) -> tuple[str, ...]:
    """Return absolute paths for one path, several, or a string that joins them as `java -cp` takes it."""
    if isinstance(paths, str):
        paths = [part for part in paths.split(os.pathsep) if part]
    elif isinstance(paths, os.PathLike):
        paths = [paths]
    return tuple([os.path.abspath(os.path.expanduser(path)) for path in paths])


def as_words(words: Words) -> tuple[str, ...]:
    """Return one string, or several, as a tuple."""
    return (words,) if isinstance(words, str) else tuple(words)


def resolve(classpath: Paths, maven: Words = ()) -> list[str]:
    """Return the jars and folders, all of which exist. `folder/*` stands for the jars in a folder."""
    entries: list[Path] = []
    for path in map(Path, as_paths(classpath)):
        if not (path.parent if path.name == "*" else path).exists():
            raise JvmError(f"the classpath entry {path} does not exist")
        entries += sorted(path.parent.glob("*.[jJ][aA][rR]")) if path.name == "*" else [path]
    if coordinates := as_words(maven):
        entries += _download(coordinates)
    return [str(entry) for entry in dict.fromkeys(entries)]


@functools.cache
def _download(coordinates: tuple[str, ...]) -> list[Path]:
    try:
        import jgo
    except ImportError:
        raise JvmError(f"maven={list(coordinates)} needs a resolver: install shape-bridge's `maven` extra") from None
    try:
        artifacts = jgo.resolve("+".join(map(_for_jgo, coordinates)))
        return [artifact.resolve() for artifact in artifacts if artifact.packaging != "pom"]
    except Exception as error:
        raise JvmError(f"cannot resolve the Maven coordinates {list(coordinates)}: {error}") from error


def _for_jgo(coordinate: str) -> str:
    match coordinate.split(":"):
        case [_, _, _]:
            return coordinate
        case [group, artifact, version, classifier]:
            return f"{group}:{artifact}:jar:{classifier}:{version}"
    raise ValueError(f"{coordinate!r} is not group:artifact:version or group:artifact:version:classifier")
