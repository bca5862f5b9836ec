package org.pybridge;

import java.nio.ByteBuffer;

/** Reads and writes one element of any dtype as a number. */
final class Elements {
  private static final int FLOAT16_FRACTION = 10;
  private static final int BFLOAT16_FRACTION = 7;

  private Elements() {}

  static double getDouble(DType dtype, ByteBuffer memory, int at) {
    return switch (dtype) {
      case FLOAT32 -> memory.getFloat(at);
      case FLOAT64 -> memory.getDouble(at);
      case FLOAT16 -> fromFloat16(memory.getShort(at));
      case BFLOAT16 -> Float.intBitsToFloat(memory.getShort(at) << 16);
      case UINT64 -> unsigned(memory.getLong(at));
      case COMPLEX64, COMPLEX128 -> throw complex(dtype);
      default -> getLong(dtype, memory, at);
    };
  }

  static long getLong(DType dtype, ByteBuffer memory, int at) {
    return switch (dtype) {
      case BOOL -> memory.get(at) == 0 ? 0 : 1;
      case INT8 -> memory.get(at);
      case INT16 -> memory.getShort(at);
      case INT32 -> memory.getInt(at);
      case INT64, UINT64 -> memory.getLong(at);
      case UINT8 -> Byte.toUnsignedLong(memory.get(at));
      case UINT16 -> memory.getChar(at);
      case UINT32 -> Integer.toUnsignedLong(memory.getInt(at));
      default -> whole(getDouble(dtype, memory, at), DType.INT64);
    };
  }

  static void setDouble(DType dtype, ByteBuffer memory, int at, double value) {
    switch (dtype) {
      case FLOAT32 -> memory.putFloat(at, (float) value);
      case FLOAT64 -> memory.putDouble(at, value);
      case FLOAT16 -> memory.putShort(at, toShortFloat(value, FLOAT16_FRACTION));
      case BFLOAT16 -> memory.putShort(at, toShortFloat(value, BFLOAT16_FRACTION));
      case COMPLEX64, COMPLEX128 -> throw complex(dtype);
      default -> setLong(dtype, memory, at, whole(value, dtype));
    }
  }

  static void setLong(DType dtype, ByteBuffer memory, int at, long value) {
    switch (dtype) {
      case BOOL -> memory.put(at, (byte) within(value, 0, 1, dtype));
      case INT8 -> memory.put(at, (byte) within(value, -0x80, 0x7f, dtype));
      case UINT8 -> memory.put(at, (byte) within(value, 0, 0xff, dtype));
      case INT16 -> memory.putShort(at, (short) within(value, -0x8000, 0x7fff, dtype));
      case UINT16 -> memory.putShort(at, (short) within(value, 0, 0xffff, dtype));
      case INT32 -> memory.putInt(at, (int) within(value, -0x80000000L, 0x7fffffffL, dtype));
      case UINT32 -> memory.putInt(at, (int) within(value, 0, 0xffffffffL, dtype));
      case INT64, UINT64 -> memory.putLong(at, value);
      case FLOAT32 -> memory.putFloat(at, (float) value);
      default -> setDouble(dtype, memory, at, value);
    }
  }

  private static long within(long value, long lowest, long highest, DType dtype) {
    if (value < lowest || value > highest) {
      throw new ArithmeticException(value + " does not fit " + dtype);
    }
    return value;
  }

  private static long whole(double value, DType dtype) {
    boolean unsigned = dtype == DType.UINT64;
    boolean inRange = unsigned ? value >= 0 && value < 0x1p64 : value >= -0x1p63 && value < 0x1p63;
    if (!inRange || value != Math.rint(value)) {
      throw new ArithmeticException(value + " is not a whole number that fits " + dtype);
    }
    return (long) (value >= 0x1p63 ? value - 0x1p64 : value);
  }

  private static double unsigned(long bits) {
    // Halving keeps the lowest bit, which can still decide the rounding.
    return bits >= 0 ? bits : 2.0 * (bits >>> 1 | bits & 1);
  }

  private static double fromFloat16(short bits) {
    int magnitude = bits & 0x7fff;
    int sign = bits & 0x80000000;
    // In a float's place the bits are the right number times 2^-112, subnormal ones too.
    return magnitude >= 0x7c00
        ? Float.intBitsToFloat(sign | 0x7f800000 | magnitude << 13)
        : Float.intBitsToFloat(sign | magnitude << 13) * 0x1p112;
  }

  /** Rounds to the nearest 16-bit float with so many fraction bits, ties to even, in one step. */
  private static short toShortFloat(double value, int fractionBits) {
    int sign = Double.doubleToRawLongBits(value) < 0 ? 0x8000 : 0;
    int infinity = 0x7fff >> fractionBits << fractionBits;
    if (Double.isNaN(value)) {
      return (short) (sign | infinity | 1 << fractionBits - 1);
    }
    int lowestExponent = 2 - (1 << 14 - fractionBits);
    int exponent = Math.max(Math.getExponent(value), lowestExponent);
    double steps = Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
    // The leading bit of `steps`, or a carry out of it, adds itself to the exponent's field.
    double magnitude = ((exponent - lowestExponent) << fractionBits) + steps;
    return (short) (sign | (int) Math.min(magnitude, infinity));
  }

  private static IllegalStateException complex(DType dtype) {
    return new IllegalStateException(
        "a " + dtype + " element is two numbers; use floats() or doubles(), which interleave them");
  }
}
