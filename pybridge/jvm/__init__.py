"""The bridge: the only package that imports JPype."""

from pybridge.jvm.adapters import register_adapter
from pybridge.jvm.callbacks import python_function
from pybridge.jvm.convert import from_java, to_java
from pybridge.jvm.functions import java_function
from pybridge.jvm.javac import compile_java
from pybridge.jvm.process import start_jvm

__all__ = ["compile_java", "from_java", "java_function", "python_function", "register_adapter", "start_jvm", "to_java"]
