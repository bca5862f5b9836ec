package org.pybridge.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Garbage that is not zeroed, and so takes a tenth of the time and few pages. Only compiled code
 * leaves out the zeroing, and only for what fits the thread's allocation buffer. Python opens {@code
 * jdk.internal.misc} for this when it connects.
 */
final class Filler {
  /** At most what G1 will waste to start a new buffer, which is 1/128 of a region. */
  static final int SIZE = (int) Math.min(Math.max(Runtime.getRuntime().maxMemory() >> 18, 8 << 10), 32 << 10);

  private static final int CALLS_TO_COMPILE = 20_000;
  private static final MethodHandle UNINITIALIZED = findAllocator();

  private static int calls;
  private static volatile Object sink;

  private Filler() {}

  static void warmUp() {
    for (; calls < CALLS_TO_COMPILE; calls++) {
      allocate(0);
    }
  }

  static void allocate(int size) {
    try {
      sink = (Object) UNINITIALIZED.invokeExact(byte.class, size);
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
