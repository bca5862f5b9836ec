package org.pybridge;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.pybridge.internal.Window;

/**
 * A dense array in C order and native byte order, over memory that Python may share.
 *
 * <p>The memory lives as long as this tensor, any view of it, or any NumPy array over it can be
 * reached; there is nothing to close. Shape and dtype never change. Access to the elements is not
 * synchronised.
 *
 * <p>Each view has a position of its own, starting at 0. A view throws {@link
 * IllegalStateException} for the wrong dtype, and for a tensor of 2 GiB or more, which only the
 * methods that take an index can reach. Writing to a read-only tensor throws {@link
 * java.nio.ReadOnlyBufferException}.
 */
public final class Tensor {
  final Memory memory;
  private final DType dtype;
  private final Shape shape;
  private final long count;

  Tensor(Memory memory, DType dtype, Shape shape) {
    this.memory = memory;
    this.dtype = dtype;
    this.shape = shape;
    this.count = shape.numElements();
  }

  /**
   * Not for users; see {@link Shape#Shape(Mailbox)}.
   *
   * @param mailbox describes memory that Python lends
   * @hidden
   */
  public Tensor(Mailbox mailbox) {
    dtype = mailbox.dtype();
    shape = new Shape(mailbox);
    count = shape.numElements();
    memory = mailbox.borrow(count * dtype.itemSize());
  }

  /**
   * {@return a new tensor of zeros, outside the Java heap}
   *
   * @param dtype the type of the elements
   * @param shape a known shape
   */
  public static Tensor allocate(DType dtype, Shape shape) {
    return new Tensor(Memory.allocate(byteSize("allocate", dtype, shape), true), dtype, shape);
  }

  /**
   * {@return a tensor over a buffer's memory, from its position to its limit}
   *
   * <p>Python shares a direct buffer and copies a heap one. The buffer's memory must not be of a
   * kind that is freed by hand.
   *
   * @param buffer exactly the bytes that the shape needs, in native order
   * @param dtype the type of the elements
   * @param shape a known shape
   */
  public static Tensor wrap(ByteBuffer buffer, DType dtype, Shape shape) {
    long size = byteSize("wrap", dtype, shape);
    if (buffer.remaining() != size) {
      throw new IllegalArgumentException(
          "Tensor.wrap: %s %s needs %d bytes, but the buffer has %d remaining"
              .formatted(dtype, shape, size, buffer.remaining()));
    }
    if (dtype.itemSize() > 1 && buffer.order() != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(
          "Tensor.wrap: the buffer is " + buffer.order() + ", but a tensor is in native order;"
              + " call order(ByteOrder.nativeOrder()) before filling it");
    }
    return new Tensor(Memory.over(new ByteBuffer[] {buffer.slice()}, false, 0), dtype, shape);
  }

  /**
   * {@return a new BOOL tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(boolean[] values, Shape shape) {
    return copyOf(values, values.length, DType.BOOL, shape);
  }

  /**
   * {@return a new INT8 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(byte[] values, Shape shape) {
    return copyOf(values, values.length, DType.INT8, shape);
  }

  /**
   * {@return a new INT16 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(short[] values, Shape shape) {
    return copyOf(values, values.length, DType.INT16, shape);
  }

  /**
   * {@return a new UINT16 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(char[] values, Shape shape) {
    return copyOf(values, values.length, DType.UINT16, shape);
  }

  /**
   * {@return a new INT32 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(int[] values, Shape shape) {
    return copyOf(values, values.length, DType.INT32, shape);
  }

  /**
   * {@return a new INT64 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(long[] values, Shape shape) {
    return copyOf(values, values.length, DType.INT64, shape);
  }

  /**
   * {@return a new FLOAT32 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(float[] values, Shape shape) {
    return copyOf(values, values.length, DType.FLOAT32, shape);
  }

  /**
   * {@return a new FLOAT64 tensor with a copy of the values}
   *
   * @param values the elements, in C order
   * @param shape a known shape with that many elements
   */
  public static Tensor of(double[] values, Shape shape) {
    return copyOf(values, values.length, DType.FLOAT64, shape);
  }

  private static Tensor copyOf(Object values, int length, DType dtype, Shape shape) {
    requireCount("of", shape, length);
    Tensor tensor = new Tensor(Memory.allocate(byteSize("of", dtype, shape), false), dtype, shape);
    int step = Memory.CHUNK / dtype.itemSize();
    for (long done = 0; done < length; done += step) {
      long offset = done * dtype.itemSize();
      new Window(tensor.memory.bufferAt(offset))
          .store(values, (int) done, (int) Math.min(step, length - done), tensor.memory.positionOf(offset));
    }
    return tensor;
  }

  /** {@return the shape, which is fully known} */
  public Shape shape() {
    return shape;
  }

  /** {@return the type of the elements} */
  public DType dtype() {
    return dtype;
  }

  /** {@return the number of elements} */
  public long numElements() {
    return count;
  }

  /** {@return whether the source was read-only, or was copied without being asked} */
  public boolean isReadOnly() {
    return memory.first().isReadOnly();
  }

  /**
   * {@return a tensor over the same memory}
   *
   * @param target a known shape with the same number of elements
   */
  public Tensor reshape(Shape target) {
    requireCount("reshape", target, count);
    return new Tensor(memory, dtype, target);
  }

  /** {@return a view of the bytes of any dtype, in native order} */
  public ByteBuffer bytes() {
    return whole("bytes", true).duplicate().order(ByteOrder.nativeOrder());
  }

  /** {@return a view of INT16, or of the bits of UINT16, FLOAT16 or BFLOAT16} */
  public ShortBuffer shorts() {
    return whole("shorts", dtype.itemSize() == Short.BYTES).asShortBuffer();
  }

  /** {@return a view of INT32, or of the bits of UINT32} */
  public IntBuffer ints() {
    return whole("ints", dtype == DType.INT32 || dtype == DType.UINT32).asIntBuffer();
  }

  /** {@return a view of INT64, or of the bits of UINT64} */
  public LongBuffer longs() {
    return whole("longs", dtype == DType.INT64 || dtype == DType.UINT64).asLongBuffer();
  }

  /** {@return a view of FLOAT32, or of the interleaved parts of COMPLEX64} */
  public FloatBuffer floats() {
    return whole("floats", dtype == DType.FLOAT32 || dtype == DType.COMPLEX64).asFloatBuffer();
  }

  /** {@return a view of FLOAT64, or of the interleaved parts of COMPLEX128} */
  public DoubleBuffer doubles() {
    return whole("doubles", dtype == DType.FLOAT64 || dtype == DType.COMPLEX128).asDoubleBuffer();
  }

  /**
   * {@return the value of an element of any real dtype}
   *
   * @param index the flat index, in C order
   */
  public double getDouble(long index) {
    long offset = offsetOf(index);
    double value = Elements.getDouble(dtype, memory.bufferAt(offset), memory.positionOf(offset));
    Reference.reachabilityFence(memory); // A loan lasts only as long as its first chunk.
    return value;
  }

  /**
   * {@return the value of an element of any real dtype; of UINT64, its bits}
   *
   * @param index the flat index, in C order
   * @throws ArithmeticException if the element is a float that no {@code long} equals
   */
  public long getLong(long index) {
    long offset = offsetOf(index);
    long value = Elements.getLong(dtype, memory.bufferAt(offset), memory.positionOf(offset));
    Reference.reachabilityFence(memory);
    return value;
  }

  /**
   * Sets an element of any real dtype. A float dtype rounds to nearest.
   *
   * @param index the flat index, in C order
   * @param value the new value
   * @throws ArithmeticException if an integer dtype cannot hold exactly this value
   */
  public void setDouble(long index, double value) {
    long offset = offsetOf(index);
    Elements.setDouble(dtype, memory.bufferAt(offset), memory.positionOf(offset), value);
    Reference.reachabilityFence(memory);
  }

  /**
   * Sets an element of any real dtype. A float dtype rounds to nearest.
   *
   * @param index the flat index, in C order
   * @param value the new value; for UINT64, its bits
   * @throws ArithmeticException if an integer dtype cannot hold this value
   */
  public void setLong(long index, long value) {
    long offset = offsetOf(index);
    Elements.setLong(dtype, memory.bufferAt(offset), memory.positionOf(offset), value);
    Reference.reachabilityFence(memory);
  }

  /** {@return the dtype and the shape, never the elements} */
  @Override
  public String toString() {
    return "Tensor(" + dtype + ", " + shape + (isReadOnly() ? ", read-only)" : ")");
  }

  private long offsetOf(long index) {
    return Objects.checkIndex(index, count) * dtype.itemSize();
  }

  private ByteBuffer whole(String view, boolean suitsDtype) {
    if (!suitsDtype) {
      throw new IllegalStateException(
          "Tensor." + view + ": not a view of " + this + "; getDouble and getLong read any dtype");
    }
    if (memory.chunks() != null) {
      throw new IllegalStateException(
          "Tensor." + view + ": " + this + " is past a buffer's limit of 2^31-1 bytes;"
              + " use getDouble, getLong, setDouble and setLong, or send it in parts");
    }
    return memory.first();
  }

  private static long byteSize(String operation, DType dtype, Shape shape) {
    if (!shape.isFullyKnown()) {
      throw new IllegalArgumentException("Tensor." + operation + ": " + shape + " is not fully known");
    }
    long count = shape.numElements();
    if (count > Long.MAX_VALUE / dtype.itemSize()) {
      throw new ArithmeticException(dtype + " " + shape + " has more than 2^63-1 bytes");
    }
    return count * dtype.itemSize();
  }

  private static void requireCount(String operation, Shape shape, long count) {
    if (!shape.isFullyKnown() || shape.numElements() != count) {
      throw new IllegalArgumentException(
          "Tensor." + operation + ": needs a known shape of " + count + " elements, got " + shape);
    }
  }
}
