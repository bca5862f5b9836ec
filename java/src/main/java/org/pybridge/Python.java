package org.pybridge;

import java.util.function.UnaryOperator;
import org.pybridge.internal.Host;

/**
 * Python's functions, for a Java program started by {@code pybridge run} or called from Python.
 *
 * <p>A function may be called from any thread. Tensors, primitive arrays, buffers and shapes reach
 * it as NumPy arrays and shapes. If it raises, the call throws {@link PythonException}.
 */
public final class Python {
  /** Null in a JVM that Python did not start. */
  static volatile Host host;

  private Python() {}

  /**
   * {@return a Python function from an array to an array}
   *
   * @param name {@code "module:name"}, such as {@code "numpy:sqrt"}
   * @throws PythonException if it cannot be imported
   * @throws IllegalStateException if there is no Python in this process
   */
  @SuppressWarnings("unchecked")
  public static UnaryOperator<Tensor> function(String name) {
    return function(name, UnaryOperator.class);
  }

  /**
   * {@return a Python function as any functional interface}
   *
   * @param <T> the interface
   * @param name {@code "module:name"}
   * @param type the interface; its method's return type decides what the result becomes
   * @throws PythonException if it cannot be imported
   * @throws IllegalStateException if there is no Python in this process
   */
  public static <T> T function(String name, Class<T> type) {
    Host python = host;
    if (python == null) {
      throw new IllegalStateException(
          "Python.function(\"" + name + "\"): there is no Python in this process;"
              + " start the program with `pybridge run` instead of `java`");
    }
    return type.cast(python.function(name, type));
  }
}
