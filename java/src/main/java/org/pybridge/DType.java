package org.pybridge;

/** The type of a tensor's elements. Each is the NumPy dtype of the same name. */
public enum DType {
  /** One byte, 0 or 1. */
  BOOL(1),
  /** A {@code byte}. */
  INT8(1),
  /** A {@code short}. */
  INT16(2),
  /** An {@code int}. */
  INT32(4),
  /** A {@code long}. */
  INT64(8),
  /** Unsigned, in the bits of a {@code byte}. */
  UINT8(1),
  /** Unsigned, in the bits of a {@code short}. */
  UINT16(2),
  /** Unsigned, in the bits of an {@code int}. */
  UINT32(4),
  /** Unsigned, in the bits of a {@code long}. */
  UINT64(8),
  /** IEEE half precision, in the bits of a {@code short}. */
  FLOAT16(2),
  /** The upper half of a {@code float}, in the bits of a {@code short}. */
  BFLOAT16(2),
  /** A {@code float}. */
  FLOAT32(4),
  /** A {@code double}. */
  FLOAT64(8),
  /** Two {@code float}s: the real part, then the imaginary. */
  COMPLEX64(8),
  /** Two {@code double}s: the real part, then the imaginary. */
  COMPLEX128(16);

  private final int itemSize;

  DType(int itemSize) {
    this.itemSize = itemSize;
  }

  /** {@return the bytes in one element} */
  public int itemSize() {
    return itemSize;
  }
}
