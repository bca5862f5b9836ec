package org.pybridge.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;

/**
 * Direct buffers over Python's memory, made by the constructor behind JNI's NewDirectByteBuffer.
 * Python opens {@code java.nio} for this when it connects.
 */
public final class Addresses {
  private static final MethodHandle CONSTRUCTOR = findConstructor();

  private Addresses() {}

  /** Returns a buffer that owns nothing. Every view made from it keeps it reachable. */
  public static ByteBuffer buffer(long address, int size) {
    try {
      return (ByteBuffer) CONSTRUCTOR.invokeExact(address, size);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  private static MethodHandle findConstructor() {
    try {
      Class<?> size = Runtime.version().feature() < 21 ? int.class : long.class;
      Constructor<?> found = Class.forName("java.nio.DirectByteBuffer").getDeclaredConstructor(long.class, size);
      found.setAccessible(true);
      MethodType type = MethodType.methodType(ByteBuffer.class, long.class, int.class);
      return MethodHandles.lookup().unreflectConstructor(found).asType(type);
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedOperationException("pybridge cannot share memory with Java " + Runtime.version(), e);
    }
  }
}
