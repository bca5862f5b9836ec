package org.pybridge.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Bulk copies between a stretch of memory and primitive arrays. Positions are in bytes, aligned to
 * the element. Only absolute methods are used, so threads can share a window.
 *
 * <p>An array that is only copied, while Python waits, is reached through a window on the address
 * space. So it needs no loan, and is not kept alive until Java next collects.
 */
public final class Window {
  /** The distance between windows. Each is twice as long, so this many bytes never straddle two. */
  static final int STEP = 1 << 30;

  /** Where the first window starts: a buffer cannot have the address 0. */
  private static final int ORIGIN = 4096;

  private static final Map<Long, Window> OPEN = new ConcurrentHashMap<>();

  final ByteBuffer bytes;
  private final CharBuffer chars;
  private final ShortBuffer shorts;
  private final IntBuffer ints;
  private final LongBuffer longs;
  private final FloatBuffer floats;
  private final DoubleBuffer doubles;

  public Window(ByteBuffer memory) {
    bytes = memory.duplicate().order(ByteOrder.nativeOrder());
    chars = bytes.asCharBuffer();
    shorts = bytes.asShortBuffer();
    ints = bytes.asIntBuffer();
    longs = bytes.asLongBuffer();
    floats = bytes.asFloatBuffer();
    doubles = bytes.asDoubleBuffer();
  }

  static long indexOf(long address) {
    return (address - ORIGIN) / STEP;
  }

  static Window at(long address) {
    long index = indexOf(address);
    Window window = OPEN.get(index);
    if (window == null) {
      window = new Window(Jdk.buffer(ORIGIN + index * STEP, Integer.MAX_VALUE));
      OPEN.put(index, window);
    }
    return window;
  }

  static int positionOf(long address) {
    return (int) ((address - ORIGIN) % STEP);
  }

  /** Copies from the memory into an array. */
  void load(Object array, int from, int count, int position) {
    if (array instanceof float[] a) {
      floats.get(position / Float.BYTES, a, from, count);
    } else if (array instanceof double[] a) {
      doubles.get(position / Double.BYTES, a, from, count);
    } else if (array instanceof int[] a) {
      ints.get(position / Integer.BYTES, a, from, count);
    } else if (array instanceof long[] a) {
      longs.get(position / Long.BYTES, a, from, count);
    } else if (array instanceof byte[] a) {
      bytes.get(position, a, from, count);
    } else if (array instanceof short[] a) {
      shorts.get(position / Short.BYTES, a, from, count);
    } else if (array instanceof char[] a) {
      chars.get(position / Character.BYTES, a, from, count);
    } else {
      boolean[] a = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        a[from + i] = bytes.get(position + i) != 0;
      }
    }
  }

  /** Copies from an array into the memory. */
  public void store(Object array, int from, int count, int position) {
    if (array instanceof boolean[] a) {
      for (int i = 0; i < count; i++) {
        bytes.put(position + i, (byte) (a[from + i] ? 1 : 0));
      }
    } else {
      storeBuffer(wrap(array), from, count, position);
    }
  }

  /** Copies from a buffer of any kind into the memory: the elements' values, in native order. */
  void storeBuffer(Buffer buffer, int from, int count, int position) {
    if (buffer instanceof FloatBuffer b) {
      floats.put(position / Float.BYTES, b, from, count);
    } else if (buffer instanceof DoubleBuffer b) {
      doubles.put(position / Double.BYTES, b, from, count);
    } else if (buffer instanceof IntBuffer b) {
      ints.put(position / Integer.BYTES, b, from, count);
    } else if (buffer instanceof LongBuffer b) {
      longs.put(position / Long.BYTES, b, from, count);
    } else if (buffer instanceof ShortBuffer b) {
      shorts.put(position / Short.BYTES, b, from, count);
    } else if (buffer instanceof CharBuffer b) {
      chars.put(position / Character.BYTES, b, from, count);
    } else {
      bytes.put(position, (ByteBuffer) buffer, from, count);
    }
  }

  private static Buffer wrap(Object array) {
    return array instanceof float[] a ? FloatBuffer.wrap(a)
        : array instanceof double[] a ? DoubleBuffer.wrap(a)
        : array instanceof int[] a ? IntBuffer.wrap(a)
        : array instanceof long[] a ? LongBuffer.wrap(a)
        : array instanceof short[] a ? ShortBuffer.wrap(a)
        : array instanceof char[] a ? CharBuffer.wrap(a)
        : ByteBuffer.wrap((byte[]) array);
  }
}
