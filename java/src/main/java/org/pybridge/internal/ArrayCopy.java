package org.pybridge.internal;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** One copy between a primitive array of any rank and the C-order elements at an address. */
public final class ArrayCopy {
  private static final Class<?>[] PRIMITIVES = {
    byte[].class, char[].class, short[].class, int[].class, long[].class, float[].class, double[].class, boolean[].class
  };

  /** The bytes of one step of a comparison, which can then stop early. */
  private static final int COMPARED_AT_ONCE = 256 << 10;

  /** The JVM copies in the widest unit that divides both addresses and the length, so long runs keep to this. */
  private static final int GRAIN = 64;

  private static final int LONG_RUN = 4096;

  /** The shapes of the empty arrays made here: a {@code float[0][3]} does not know its 3. */
  private static final Map<Object, long[]> EMPTY = Collections.synchronizedMap(new WeakHashMap<>());

  private enum Action {
    LOAD,
    PATCH,
    STORE,
    COMPARE
  }

  private final long address;
  private final int itemSize;
  private final int threads;
  private final long[] dims;

  /** The bytes from one index to the next, along each axis. */
  private final long[] strides;

  private final Window window;
  private boolean differs;

  /** Where the elements start in a row that is compared. */
  private long base;

  /** The address of one byte for each element, which is not 0 where a patch applies. */
  private long mask;

  public ArrayCopy(long address, int itemSize, int threads, long[] dims) {
    this.address = address;
    this.itemSize = itemSize;
    this.threads = threads;
    this.dims = dims;
    strides = new long[dims.length];
    long size = itemSize;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      strides[axis] = size;
      size *= dims[axis];
    }
    window = Window.at(address);
    Copies.note(size, dims.length > 1);
  }

  /** Returns a new array with the elements, of the type at this place in {@link #PRIMITIVES}. */
  public Object load(int primitive) {
    // Filling the heap row by row would make every other thread fail too.
    if (strides[0] * dims[0] > Runtime.getRuntime().maxMemory()) {
      throw new OutOfMemoryError(
          "an array of " + strides[0] * dims[0] + " bytes is larger than Java's heap; raise -Xmx, or use a Tensor");
    }
    Class<?> type = PRIMITIVES[primitive];
    for (int axis = 1; axis < dims.length; axis++) {
      type = type.arrayType();
    }
    Object array = create(type, 0);
    visit(Action.LOAD, array, 0, address, threads);
    return array;
  }

  /** Overwrites those of an array's elements that the bytes at {@code mask} pick. */
  public void patch(Object array, long mask) {
    this.mask = mask;
    visit(Action.PATCH, array, 0, address, threads);
  }

  /** Overwrites the elements with an array's. */
  public void store(Object array) {
    visit(Action.STORE, array, 0, address, threads);
  }

  /** Tells whether any bit of an array differs from the elements. */
  public boolean differs(Object array, int primitive) {
    base = Jdk.arrayBase(PRIMITIVES[primitive]);
    visit(Action.COMPARE, array, 0, address, threads);
    return differs;
  }

  /** Writes a buffer's elements, from {@code from} up to {@code to}, to an address. */
  public static void store(Buffer buffer, int from, int to, long address, int itemSize) {
    for (long done = from, step = Window.STEP / itemSize; done < to; done += step) {
      long at = address + (done - from) * itemSize;
      Window.at(at).storeBuffer(buffer, (int) done, (int) Math.min(step, to - done), Window.positionOf(at));
    }
  }

  /** Returns an array's shape, or throws IllegalArgumentException to name a jagged or null row. */
  public static long[] measure(Object array) {
    long[] dims = new long[array.getClass().getName().lastIndexOf('[') + 1];
    Object row = array;
    for (int axis = 0; axis < dims.length && row != null; axis++) {
      dims[axis] = Array.getLength(row);
      long[] remembered = dims[axis] == 0 ? EMPTY.get(row) : null;
      if (remembered != null) {
        System.arraycopy(remembered, 0, dims, axis, remembered.length);
      }
      row = row instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
    }
    requireRectangular(array, dims, new int[dims.length], 0);
    return dims;
  }

  private static void requireRectangular(Object row, long[] dims, int[] path, int axis) {
    if (row == null || Array.getLength(row) != dims[axis]) {
      String name = "row " + Arrays.toString(Arrays.copyOf(path, axis)).replace(", ", "][");
      throw new IllegalArgumentException(
          row == null
              ? name + " is null"
              : "%s has length %d, but row %s has length %d"
                  .formatted(name, Array.getLength(row), "[0]".repeat(axis), dims[axis]));
    }
    if (row instanceof Object[] rows) {
      for (path[axis] = 0; path[axis] < rows.length; path[axis]++) {
        requireRectangular(rows[path[axis]], dims, path, axis + 1);
      }
    }
  }

  private Object create(Class<?> type, int axis) {
    if (axis == dims.length - 1) {
      return Jdk.blankArray(type.getComponentType(), (int) dims[axis]);
    }
    Object array = Array.newInstance(type.getComponentType(), (int) dims[axis]);
    if (dims[axis] == 0) {
      EMPTY.put(array, Arrays.copyOfRange(dims, axis, dims.length));
    }
    return array;
  }

  private void visit(Action action, Object row, int axis, long at, int workers) {
    if (row == null || Array.getLength(row) != dims[axis]) {
      throw new ConcurrentModificationException("a row of the array was replaced by one of another length");
    }
    int length = (int) dims[axis];
    if (workers == 1 || length < workers) {
      visitPart(action, row, axis, at, 0, length, workers);
    } else {
      visitInParallel(action, row, axis, at, workers);
    }
  }

  private void visitInParallel(Action action, Object row, int axis, long at, int workers) {
    // A failure waits for the other parts: once the call returns, Python may free the memory.
    AtomicReference<Throwable> failure = new AtomicReference<>();
    IntStream.range(0, workers).parallel().forEach(part -> {
      try {
        visitPart(action, row, axis, at, cut(axis, part, workers), cut(axis, part + 1, workers), 1);
      } catch (RuntimeException | Error e) {
        failure.set(e);
      }
    });
    if (failure.get() instanceof Error e) {
      throw e;
    } else if (failure.get() instanceof RuntimeException e) {
      throw e;
    }
  }

  private int cut(int axis, int part, int parts) {
    int index = (int) (dims[axis] * part / parts);
    return part < parts && axis == dims.length - 1 ? index & -GRAIN : index;
  }

  private void visitPart(Action action, Object row, int axis, long at, int from, int to, int workers) {
    if (axis == dims.length - 1) {
      int step = (action == Action.COMPARE ? COMPARED_AT_ONCE : Window.STEP) / itemSize;
      for (int done = from, count; done < to && !differs; done += count) {
        count = Math.min(step, to - done);
        count = count > LONG_RUN ? count & -GRAIN : count;
        move(action, row, done, count, at + (long) done * itemSize);
      }
      return;
    }
    Object[] rows = (Object[]) row;
    for (int i = from; i < to && !differs; i++) {
      if (action == Action.LOAD) {
        rows[i] = create(rows.getClass().getComponentType(), axis + 1);
      }
      visit(action, rows[i], axis + 1, at + i * strides[axis], workers);
    }
  }

  private void move(Action action, Object row, int from, int count, long at) {
    Window memory = Window.indexOf(at) == Window.indexOf(address) ? window : Window.at(at);
    int position = Window.positionOf(at);
    if (action == Action.LOAD) {
      memory.load(row, from, count, position);
    } else if (action == Action.PATCH) {
      long flagsAt = mask + (at - address) / itemSize;
      ByteBuffer flags = Window.at(flagsAt).bytes.slice(Window.positionOf(flagsAt), count);
      for (int start = 0, end = 0; start < count; start = ++end) {
        while (end < count && flags.get(end) != 0) {
          end++;
        }
        if (end > start) {
          memory.load(row, from + start, end - start, position + start * itemSize);
        }
      }
    } else if (action == Action.STORE) {
      memory.store(row, from, count, position);
    } else if (!Jdk.sameBytes(row, base + (long) from * itemSize, at, count * itemSize)) {
      differs = true;
    }
  }
}
