package org.pybridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TensorTest {
  private static final Shape PAIR = Shape.make(2);

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "COMPLEX.*")
  void everyRealDtypeHoldsAOne(DType dtype) {
    Tensor tensor = Tensor.allocate(dtype, PAIR);
    tensor.setLong(1, 1);
    assertEquals(0, tensor.getLong(0));
    assertEquals(1, tensor.getDouble(1));
    assertEquals(2 * dtype.itemSize(), tensor.bytes().remaining());
    assertThrows(IndexOutOfBoundsException.class, () -> tensor.getDouble(2));
  }

  @ParameterizedTest
  @CsvSource({"BOOL,2", "INT8,128", "UINT8,-1", "UINT16,65536", "INT32,0.5", "INT64,1e19", "UINT64,-1", "INT16,NaN"})
  void anIntegerTakesNoValueThatItWouldChange(DType dtype, double value) {
    assertThrows(ArithmeticException.class, () -> Tensor.allocate(dtype, PAIR).setDouble(0, value));
  }

  @Test
  void copiesEachKindOfArray() {
    Object[] seconds = {
      Tensor.of(new boolean[] {false, true}, PAIR).bytes().get(1),
      Tensor.of(new byte[] {0, 2}, PAIR).bytes().get(1),
      Tensor.of(new short[] {0, 3}, PAIR).shorts().get(1),
      Tensor.of(new char[] {0, 0xffff}, PAIR).getLong(1),
      Tensor.of(new int[] {0, 5}, PAIR).ints().get(1),
      Tensor.of(new long[] {0, 6}, PAIR).longs().get(1),
      Tensor.of(new float[] {0, 7}, PAIR).floats().get(1),
      Tensor.of(new double[] {0, 8}, PAIR).doubles().get(1)
    };
    assertEquals("[1, 2, 3, 65535, 5, 6, 7.0, 8.0]", java.util.Arrays.toString(seconds));
    assertThrows(IllegalArgumentException.class, () -> Tensor.of(new int[3], PAIR));
  }

  @Test
  void viewsAreFreshAndTyped() {
    Tensor tensor = Tensor.of(new float[] {1, 2}, PAIR);
    tensor.floats().get();
    tensor.bytes().position(4).order(ByteOrder.BIG_ENDIAN);
    assertEquals(1, tensor.floats().get());
    assertThrows(IllegalStateException.class, tensor::ints);
    assertThrows(IllegalStateException.class, () -> Tensor.allocate(DType.COMPLEX64, PAIR).getDouble(0));
  }

  @Test
  void reshapeShares() {
    Tensor tensor = Tensor.allocate(DType.INT32, PAIR);
    tensor.reshape(Shape.make(1, 2)).setLong(1, 4);
    assertEquals(4, tensor.getLong(1));
    assertThrows(IllegalArgumentException.class, () -> tensor.reshape(Shape.make(-1)));
  }

  @Test
  void wrapKeepsPositionAndReadOnly() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder()).putInt(1).putInt(4, 2);
    Tensor tensor = Tensor.wrap(buffer.asReadOnlyBuffer().order(buffer.order()), DType.INT32, PAIR);
    assertEquals(2, tensor.getLong(0));
    assertTrue(tensor.isReadOnly());
    assertThrows(ReadOnlyBufferException.class, () -> tensor.setLong(0, 1));
  }

  @Test
  void wrapRefusesTheWrongSizeOrOrder() {
    ByteOrder foreign = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    assertThrows(IllegalArgumentException.class, () -> Tensor.wrap(ByteBuffer.allocate(3), DType.INT8, PAIR));
    assertThrows(IllegalArgumentException.class, () -> Tensor.wrap(ByteBuffer.allocate(8).order(foreign), DType.INT32, PAIR));
  }

  @Test
  void reachesPastTwoGibibytes() {
    long count = (1L << 28) + 1;
    Tensor tensor = Tensor.allocate(DType.FLOAT64, Shape.make(count));
    tensor.setDouble(count - 1, 1.5);
    assertEquals(1.5, tensor.getDouble(count - 1));
    assertEquals(0, tensor.getDouble(0));
    assertThrows(IllegalStateException.class, tensor::doubles);
  }

  @Test
  void refusesSizesThatCannotExist() {
    assertThrows(IllegalArgumentException.class, () -> Tensor.allocate(DType.INT8, Shape.make(-1)));
    assertThrows(ArithmeticException.class, () -> Tensor.allocate(DType.INT64, Shape.make(1L << 61)));
  }
}
