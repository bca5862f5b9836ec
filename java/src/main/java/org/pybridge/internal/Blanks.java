package org.pybridge.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Primitive arrays that need not be zeroed, for a caller that overwrites or never reads them. Python
 * opens {@code jdk.internal.misc} for this when it connects.
 */
final class Blanks {
  private static final MethodHandle UNINITIALIZED = findAllocator();

  private Blanks() {}

  /** Only compiled code leaves out the zeroing, and only for what fits the thread's allocation buffer. */
  static Object of(Class<?> primitive, int length) {
    try {
      return (Object) UNINITIALIZED.invokeExact(primitive, length);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  private static MethodHandle findAllocator() {
    try {
      Object unsafe = Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null);
      MethodType type = MethodType.methodType(Object.class, Class.class, int.class);
      return MethodHandles.lookup().bind(unsafe, "allocateUninitializedArray", type);
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException("pybridge cannot work with Java " + Runtime.version(), e);
    }
  }
}
