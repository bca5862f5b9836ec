"""The pytest plugin. It does nothing until a test asks for `jvm` or starts a JVM."""

import faulthandler
import sys
from collections.abc import Callable
from typing import Any

import pytest

from pybridge.errors import JvmError


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the settings of the `jvm` fixture."""
    parser.getgroup("pybridge").addoption(
        "--jvm-classpath", action="append", default=[], metavar="PATH", help="add to the jvm fixture's classpath"
    )
    parser.addini("jvm_classpath", "jars and folders for the jvm fixture", type="paths")
    parser.addini("jvm_maven", "Maven coordinates for the jvm fixture", type="args")
    parser.addini("jvm_options", "JVM options for the jvm fixture", type="args")
    parser.addini("jvm_sources", "Java files or folders that the jvm fixture compiles", type="paths")


@pytest.fixture(scope="session")
def jvm(pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory) -> Callable[[str], Any]:
    """Start the configured JVM. The value finds a class by name: ``jvm("java.util.ArrayList")``."""
    from pybridge.jvm import compile_java, start_jvm
    from pybridge.jvm.classpath import as_paths
    from pybridge.jvm.process import java_class

    classpath = [path for given in pytestconfig.getoption("jvm_classpath") for path in as_paths(given)]
    classpath += pytestconfig.getini("jvm_classpath")
    maven = pytestconfig.getini("jvm_maven")
    try:
        if sources := pytestconfig.getini("jvm_sources"):
            classes = compile_java(sources, tmp_path_factory.mktemp("classes"), classpath=classpath, maven=maven)
            classpath.insert(0, str(classes))
        start_jvm(classpath, maven=maven, options=pytestconfig.getini("jvm_options"))
    except JvmError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    return java_class


# A JVM handles SIGSEGV in normal running, so no one may replace or restore that handler once it has started.


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    """Give a JVM that a conftest started its handlers back."""
    if _jvm_runs() and config.pluginmanager.has_plugin("faulthandler"):
        faulthandler.disable()


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    """Keep pytest from restoring the handlers that were there before the JVM."""
    if _jvm_runs() and session.config.pluginmanager.has_plugin("faulthandler"):
        session.config.pluginmanager.unregister(name="faulthandler")


def _jvm_runs() -> bool:
    if "jpype" not in sys.modules:
        return False
    from pybridge.jvm.process import is_running

    return is_running()
