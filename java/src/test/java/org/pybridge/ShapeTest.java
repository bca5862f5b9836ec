package org.pybridge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ShapeTest {
  @Test
  void hasTextForEachKind() {
    assertEquals("<unknown> [] [?, 2]", Shape.unknown() + " " + Shape.scalar() + " " + Shape.make(-1, 2));
  }

  @Test
  void sizeDoesNotWrapAround() {
    assertEquals(3, Shape.make(2, 3).size(1));
    assertThrows(IndexOutOfBoundsException.class, () -> Shape.make(2, 3).size(-1));
    assertThrows(IllegalStateException.class, () -> Shape.unknown().size(0));
  }

  @Test
  void partialShapesAreEqualByValue() {
    assertEquals(Shape.make(-1, 4), Shape.of(-1, 4));
    assertEquals(965, Shape.make(-1, 4).hashCode());
    assertNotEquals(Shape.unknown(), Shape.of());
  }

  @Test
  void sharesNoArray() {
    long[] dims = {2, 3};
    Shape shape = Shape.of(dims);
    dims[0] = 9;
    shape.toArray()[1] = 9;
    assertArrayEquals(new long[] {2, 3}, shape.toArray());
  }

  @Test
  void refusesBadDimensions() {
    assertThrows(IllegalArgumentException.class, () -> Shape.make(2, -2));
    assertThrows(IllegalArgumentException.class, () -> Shape.of(new long[255]));
  }

  @Test
  void countsWithoutOverflow() {
    assertEquals(1, Shape.scalar().numElements());
    assertEquals(-1, Shape.make(-1, -1).numElements());
    assertEquals(0, Shape.make(Long.MAX_VALUE, -1, 2, 0).numElements());
    assertThrows(ArithmeticException.class, () -> Shape.make(1L << 32, 1L << 31).numElements());
    assertThrows(ArithmeticException.class, () -> Shape.make(1L << 32, 1L << 32).numElements());
  }

  @Test
  void unknownsAreCompatibleWithAnything() {
    assertTrue(Shape.unknown().isCompatibleWith(Shape.scalar()));
    assertTrue(Shape.make(-1, 3).isCompatibleWith(Shape.make(2, -1)));
    assertFalse(Shape.make(-1, 3).isCompatibleWith(Shape.make(2, 4)));
    assertFalse(Shape.make(-1).isCompatibleWith(Shape.make(-1, -1)));
  }
}
