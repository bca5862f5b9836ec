package org.pybridge.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.pybridge.PythonException;

/**
 * Makes a JPype proxy a good Java object: default methods work, and failures have a message.
 *
 * <p>JPype carries a Python exception through Java in a carrier that has no text, and unpacks it
 * only if it is the exception thrown. So for Python's callers the carrier stays outermost, with the
 * text as its cause, and for Java's callers it is the other way round.
 */
public final class Callback implements InvocationHandler {
  private static final String CARRIER = "org.jpype.PyExceptionProxy";
  private static final ThreadLocal<String> EXPLANATION = new ThreadLocal<>();

  private final Object target;
  private final Method function;
  private final String name;
  private final boolean forJava;

  private Callback(Object target, Method function, String name, boolean forJava) {
    this.target = target;
    this.function = function;
    this.name = name;
    this.forJava = forJava;
  }

  public static Object wrap(Class<?> type, Object target, Method function, String name, boolean forJava) {
    function.trySetAccessible();
    Callback handler = new Callback(target, function, name, forJava);
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  /** Gives the text of the exception that Python is about to raise on this thread. */
  public static void explain(String text) {
    EXPLANATION.set(text);
  }

  /** Throws the carrier inside {@code error}, if what wraps it only passed it on. */
  public static void rethrowPython(Throwable error) throws Throwable {
    for (Throwable outer = error, inner; (inner = outer.getCause()) != null; outer = inner) {
      String message = outer.getMessage();
      if (!(outer instanceof PythonException || message == null || message.equals(inner.toString()))) {
        return;
      }
      if (isCarrier(inner)) {
        throw inner;
      }
    }
  }

  private static boolean isCarrier(Throwable error) {
    return error.getClass().getName().equals(CARRIER);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> proxy == args[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> "Python function " + name;
      };
    }
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, args);
    }
    try {
      return function.invoke(target, args);
    } catch (InvocationTargetException e) {
      Throwable error = e.getCause();
      String text = EXPLANATION.get();
      EXPLANATION.remove();
      if (!isCarrier(error)) {
        throw error;
      }
      throw forJava ? new PythonException(text, error) : error.initCause(new PythonException(text, null));
    }
  }
}
