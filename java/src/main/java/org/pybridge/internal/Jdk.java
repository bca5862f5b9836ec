package org.pybridge.internal;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;

/** All that the jar takes from inside the JDK. Python opens the packages for this when it connects. */
public final class Jdk {
  private static final MethodHandle NEW_BUFFER;
  private static final MethodHandle NEW_ARRAY;
  private static final MethodHandle ARRAY_BASE;
  private static final MethodHandle GET_BYTE;
  private static final MethodHandle MISMATCH;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      Class<?> size = Runtime.version().feature() < 21 ? int.class : long.class;
      Constructor<?> buffer = Class.forName("java.nio.DirectByteBuffer").getDeclaredConstructor(long.class, size);
      buffer.setAccessible(true);
      NEW_BUFFER = lookup.unreflectConstructor(buffer).asType(methodType(ByteBuffer.class, long.class, int.class));

      Object unsafe = Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null);
      NEW_ARRAY = lookup.bind(unsafe, "allocateUninitializedArray", methodType(Object.class, Class.class, int.class));
      GET_BYTE = lookup.bind(unsafe, "getByte", methodType(byte.class, Object.class, long.class));
      // Its result is an int or a long, by the version.
      ARRAY_BASE = lookup.unreflect(unsafe.getClass().getMethod("arrayBaseOffset", Class.class)).bindTo(unsafe);
      MISMATCH =
          lookup.findStatic(
              Class.forName("jdk.internal.util.ArraysSupport"),
              "vectorizedMismatch",
              methodType(int.class, Object.class, long.class, Object.class, long.class, int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException("pybridge cannot share memory with Java " + Runtime.version(), e);
    }
  }

  private Jdk() {}

  /** Returns a buffer that owns nothing, as JNI makes one. Every view made from it keeps it reachable. */
  public static ByteBuffer buffer(long address, int size) {
    try {
      return (ByteBuffer) NEW_BUFFER.invokeExact(address, size);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /**
   * Returns a primitive array with any contents. Only compiled code leaves out the zeroing, and only
   * for what fits the thread's allocation buffer.
   */
  static Object blankArray(Class<?> primitive, int length) {
    try {
      return (Object) NEW_ARRAY.invokeExact(primitive, length);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Returns how many bytes into an array of this type its elements start. */
  static long arrayBase(Class<?> type) {
    try {
      return (long) ARRAY_BASE.invoke(type);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** Compares bytes of an array with those at an address. A {@code FloatBuffer} would take -0.0 for 0.0. */
  static boolean sameBytes(Object array, long offset, long address, int size) {
    try {
      // The index of a difference; or else the complement of how many bytes are left unchecked.
      int found = (int) MISMATCH.invokeExact(array, offset, (Object) null, address, size, 0);
      boolean same = found < 0;
      for (int i = size - ~found; same && i < size; i++) {
        same = (byte) GET_BYTE.invokeExact(array, offset + i) == (byte) GET_BYTE.invokeExact((Object) null, address + i);
      }
      return same;
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error e) {
      throw e;
    }
    return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
  }
}
