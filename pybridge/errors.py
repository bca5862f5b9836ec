"""The exceptions that pybridge adds to Python's own."""


class ShapeError(ValueError):
    """A shape is malformed, or does not fit what was asked of it."""


class NotAnIntegerError(ShapeError, TypeError):
    """A dimension or axis has the wrong type, which is a fault of both kinds."""


class JvmError(RuntimeError):
    """The JVM cannot be found, started or used in this process."""
