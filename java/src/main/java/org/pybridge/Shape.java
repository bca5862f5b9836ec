package org.pybridge;

import java.util.Arrays;
import java.util.StringJoiner;

/**
 * The possibly partial shape of a tensor. A dimension of -1 is unknown, and so may the rank be.
 *
 * <p>Shapes are immutable and equal by value, partial ones too. The factories throw {@link
 * IllegalArgumentException} for a dimension below -1 or a rank above 254.
 */
public final class Shape {
  static final int MAX_RANK = 254;

  private static final Shape UNKNOWN = new Shape((long[]) null);
  private static final Shape SCALAR = new Shape(new long[0]);

  /** Null for unknown rank. Never modified. */
  final long[] dims;

  Shape(long[] dims) {
    this.dims = dims;
  }

  /**
   * Not for users: JPype runs a constructor faster than a method that returns an object.
   *
   * @param mailbox holds the dimensions
   * @hidden
   */
  public Shape(Mailbox mailbox) {
    this(mailbox.readDims());
  }

  /** {@return the shape whose rank is unknown} */
  public static Shape unknown() {
    return UNKNOWN;
  }

  /** {@return the shape of rank 0} */
  public static Shape scalar() {
    return SCALAR;
  }

  /**
   * {@return a shape of rank 1 or more}
   *
   * @param first the first dimension
   * @param rest the other dimensions
   */
  public static Shape make(long first, long... rest) {
    long[] dims = new long[1 + rest.length];
    for (int axis = 0; axis < dims.length; axis++) {
      dims[axis] = axis == 0 ? first : rest[axis - 1];
    }
    return checked(dims);
  }

  /**
   * {@return the shape with these dimensions; with none, the scalar shape}
   *
   * @param dims the dimensions, which are copied
   */
  public static Shape of(long... dims) {
    return checked(dims.clone());
  }

  private static Shape checked(long[] dims) {
    if (dims.length > MAX_RANK) {
      throw new IllegalArgumentException(
          "a shape has at most " + MAX_RANK + " dimensions, got " + dims.length);
    }
    for (long size : dims) {
      if (size < -1) {
        throw new IllegalArgumentException(
            "a dimension must be 0 or more, or -1 for unknown, got " + Arrays.toString(dims));
      }
    }
    return new Shape(dims);
  }

  /** {@return the rank, or -1 if it is unknown} */
  public int numDimensions() {
    return dims != null ? dims.length : -1;
  }

  /**
   * {@return one dimension, or -1 if it is unknown}
   *
   * @param i the axis; a negative one does not count from the end
   * @throws IndexOutOfBoundsException if {@code i} is not in {@code 0..rank-1}
   * @throws IllegalStateException if the rank is unknown
   */
  public long size(int i) {
    return ranked("size")[i];
  }

  /**
   * {@return a copy of the dimensions}
   *
   * @throws IllegalStateException if the rank is unknown
   */
  public long[] toArray() {
    return ranked("toArray").clone();
  }

  /**
   * {@return the number of elements, or -1 if it depends on something unknown}
   *
   * @throws ArithmeticException if it does not fit a {@code long}
   */
  public long numElements() {
    if (has(0)) {
      return 0;
    }
    if (!isFullyKnown()) {
      return -1;
    }
    long count = 1;
    for (long size : dims) {
      if (Math.multiplyHigh(count, size) != 0 || count * size < 0) {
        throw new ArithmeticException("shape " + this + " has more than 2^63-1 elements");
      }
      count *= size;
    }
    return count;
  }

  /** {@return whether the rank and every dimension are known} */
  public boolean isFullyKnown() {
    return dims != null && !has(-1);
  }

  /**
   * {@return whether some tensor could have both shapes}
   *
   * @param other the other shape
   */
  public boolean isCompatibleWith(Shape other) {
    if (other.dims == null || dims == null) {
      return true;
    }
    boolean agree = dims.length == other.dims.length;
    for (int axis = 0; agree && axis < dims.length; axis++) {
      agree = dims[axis] == other.dims[axis] || Math.min(dims[axis], other.dims[axis]) < 0;
    }
    return agree;
  }

  private boolean has(long size) {
    for (int axis = 0; axis < numDimensions(); axis++) {
      if (dims[axis] == size) {
        return true;
      }
    }
    return false;
  }

  private long[] ranked(String operation) {
    if (dims == null) {
      throw new IllegalStateException(
          "Shape." + operation + ": the rank is unknown; check numDimensions() first");
    }
    return dims;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape && Arrays.equals(dims, shape.dims);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(dims);
  }

  /** {@return text such as {@code [?, 2, 3]}, or {@code <unknown>}} */
  @Override
  public String toString() {
    if (dims == null) {
      return "<unknown>";
    }
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (long size : dims) {
      text.add(size < 0 ? "?" : Long.toString(size));
    }
    return text.toString();
  }
}
