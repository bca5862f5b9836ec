"""Conversions for other libraries' classes. None loads a class until it is used."""

from pybridge.jvm.adapters import djl, onnxruntime, tensorflow  # noqa: F401 - each registers itself
from pybridge.jvm.adapters.registry import register_adapter

__all__ = ["register_adapter"]
