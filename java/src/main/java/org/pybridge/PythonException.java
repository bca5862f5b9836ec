package org.pybridge;

/** An exception that Python raised. The message is its type and text, then Python's traceback. */
public final class PythonException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * Describes a Python exception.
   *
   * @param message its type, text and traceback
   * @param cause the carrier that takes the exception itself back to Python, or null
   */
  public PythonException(String message, Throwable cause) {
    super(message, cause);
  }
}
