package org.pybridge;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import org.pybridge.internal.ArrayCopy;
import org.pybridge.internal.Collector;
import org.pybridge.internal.Host;
import org.pybridge.internal.Loans;

/**
 * Python's way in: a few words of shared memory that carry a call's numbers, since each argument
 * and each call across JPype has a cost. One thread uses a mailbox at a time. Not for users.
 *
 * <p>The words are six fields, a rank and the dimensions; {@code pybridge/jvm/mailbox.py} is the
 * other side.
 */
public final class Mailbox {
  private static final int RANK = 6;
  private static final DType[] DTYPES = DType.values();

  private final LongBuffer words;

  public Mailbox(ByteBuffer memory) {
    words = memory.order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  public static void connect(Host host) {
    Python.host = host;
    Collector.start(host);
  }

  public void describeShape(Shape shape) {
    writeDims(shape.dims);
  }

  /** Reads shapes from a row of ranks, each followed by its dimensions. */
  public static Shape[] makeShapes(long[] row, int count) {
    Shape[] shapes = new Shape[count];
    for (int i = 0, at = 0; i < count; i++) {
      int rank = (int) row[at++];
      shapes[i] = rank < 0 ? Shape.unknown() : new Shape(Arrays.copyOfRange(row, at, at += rank));
    }
    return shapes;
  }

  /** The reverse of {@link #makeShapes}. */
  public static long[] describeShapes(Shape[] shapes) {
    Shape[] held = shapes.clone();
    int length = held.length;
    for (int i = 0; i < held.length; i++) {
      if (held[i] == null) {
        throw new IllegalArgumentException("element [" + i + "] is null");
      }
      length = Math.addExact(length, Math.max(held[i].numDimensions(), 0));
    }
    LongBuffer row = LongBuffer.allocate(length);
    for (Shape shape : held) {
      row.put(shape.numDimensions());
      if (shape.dims != null) {
        row.put(shape.dims);
      }
    }
    return row.array();
  }

  /** This and the next two take the fields dtype, read-only, loan, owner, owner's size and address. */
  DType dtype() {
    return DTYPES[(int) words.get(0)];
  }

  Memory borrow(long size) {
    ByteBuffer[] roots = Memory.split(size, words.get(5));
    Loans.track(roots[0], words.get(2), words.get(3), words.get(4));
    return Memory.over(roots, words.get(1) != 0, words.get(2));
  }

  public Buffer makeBuffer(int view) {
    ByteBuffer bytes = new Tensor(this).bytes();
    return switch (view) {
      case 0 -> bytes;
      case 1 -> bytes.asCharBuffer();
      case 2 -> bytes.asShortBuffer();
      case 3 -> bytes.asIntBuffer();
      case 4 -> bytes.asLongBuffer();
      case 5 -> bytes.asFloatBuffer();
      default -> bytes.asDoubleBuffer();
    };
  }

  /** Leaves the fields dtype, read-only and loan. */
  public void describeTensor(Tensor tensor) {
    words.put(0, tensor.dtype().ordinal()).put(1, tensor.isReadOnly() ? 1 : 0);
    words.put(2, tensor.memory.loan());
    describeShape(tensor.shape());
  }

  /** Leaves the fields position, limit, direct, read-only and byte-swapped. */
  public void describeBuffer(Buffer buffer) {
    words.put(0, buffer.position()).put(1, buffer.limit()).put(2, buffer.isDirect() ? 1 : 0);
    words.put(3, buffer.isReadOnly() ? 1 : 0);
    words.put(4, orderOf(buffer) == ByteOrder.nativeOrder() ? 0 : 1);
  }

  private static ByteOrder orderOf(Buffer buffer) {
    return buffer instanceof ByteBuffer b ? b.order()
        : buffer instanceof CharBuffer b ? b.order()
        : buffer instanceof ShortBuffer b ? b.order()
        : buffer instanceof IntBuffer b ? b.order()
        : buffer instanceof LongBuffer b ? b.order()
        : buffer instanceof FloatBuffer b ? b.order()
        : ((DoubleBuffer) buffer).order();
  }

  /** This and the next three take the fields address, item size, threads and primitive. */
  public Object makeArray() {
    return arrayCopy().load((int) words.get(3));
  }

  public void patchArray(Object array, long mask) {
    arrayCopy().patch(array, mask);
  }

  public void storeArray(Object array) {
    arrayCopy().store(array);
  }

  public boolean arrayDiffers(Object array) {
    return arrayCopy().differs(array, (int) words.get(3));
  }

  /** Takes the fields address, item size, position and limit. */
  public void storeBuffer(Buffer buffer) {
    ArrayCopy.store(buffer, (int) words.get(2), (int) words.get(3), words.get(0), (int) words.get(1));
  }

  public void describeArray(Object array) {
    writeDims(ArrayCopy.measure(array));
  }

  private ArrayCopy arrayCopy() {
    return new ArrayCopy(words.get(0), (int) words.get(1), (int) words.get(2), readDims());
  }

  long[] readDims() {
    int rank = (int) words.get(RANK);
    long[] dims = rank < 0 ? null : new long[rank];
    for (int axis = 0; axis < rank; axis++) {
      dims[axis] = words.get(RANK + 1 + axis);
    }
    return dims;
  }

  private void writeDims(long[] dims) {
    int rank = dims == null ? -1 : dims.length;
    words.put(RANK, rank);
    for (int axis = 0; axis < rank; axis++) {
      words.put(RANK + 1 + axis, dims[axis]);
    }
  }
}
