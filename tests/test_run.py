"""`pybridge run`: Java's main owns the process."""

import sys

import pytest

from pybridge import compile_java

PROGRAM = """
import java.util.function.Consumer;
import org.pybridge.Python;

class Main {
  @SuppressWarnings("unchecked")
  public static void main(String[] args) {
    Consumer<String> say = Python.function("beside:say", Consumer.class);
    switch (args[0]) {
      case "echo" -> say.accept(String.join("|", args));
      case "exit" -> { say.accept("unfinished line"); System.exit(7); }
      case "throw" -> Python.function("beside:fail", Runnable.class).run();
      default -> new Thread(() -> {
        java.util.concurrent.locks.LockSupport.parkNanos(300_000_000);
        say.accept("late");
      }).start();
    }
  }
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("run")
    (path / "Main.java").write_text(PROGRAM)
    (path / "beside.py").write_text(
        "def say(text):\n    print(text, end='')\ndef fail():\n    raise ValueError('no rows')"
    )
    return compile_java(path, path)


@pytest.mark.parametrize(
    ("args", "status", "output", "error"),
    [
        (["Main", "echo", "-cp", "--", "--help", "é ü", ""], 0, "echo|-cp|--|--help|é ü|", ""),
        (["-cp", ".", "-J-Xmx64m", "Main", "exit"], 7, "unfinished line", ""),
        (["Main", "thread"], 0, "late", ""),
        (["Main", "throw"], 1, "", 'Exception in thread "main" org.pybridge.PythonException: ValueError: no rows'),
        (["Absent"], 1, "", "pybridge run: there is no class Absent on the classpath; give its folder or jar with -cp"),
        (
            ["java.lang.Object"],
            1,
            "",
            "pybridge run: java.lang.Object has no method `public static void main(String[] args)`",
        ),
    ],
)
def test_arguments_output_and_status(command, folder, args, status, output, error):
    result = command(sys.executable, "-m", "pybridge", "run", *args, cwd=folder)
    assert (result.returncode, result.stdout, result.stderr.partition("\n")[0]) == (status, output, error)
