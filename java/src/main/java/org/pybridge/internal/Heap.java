package org.pybridge.internal;

import java.lang.ref.WeakReference;

/** Starts collections of Java's heap, and keeps large arrays from piling up in it. */
final class Heap {
  /** Less than the young generation, so that it seldom fills in the middle of a nested array. */
  private static final long PILE = 200 << 20;

  /** The least in use since the last young collection that was started here, and since the last full one. */
  private static long low = Long.MAX_VALUE;

  private static long lowest = Long.MAX_VALUE;
  private static long crossed;

  private Heap() {}

  static long used() {
    return committed() - Runtime.getRuntime().freeMemory();
  }

  static long committed() {
    return Runtime.getRuntime().totalMemory();
  }

  /** No call starts a young collection, so this fills the young generation. Returns the bytes used. */
  static long collectYoung() {
    Filler.warmUp();
    WeakReference<Object> witness = new WeakReference<>(new Object());
    long filled = 0;
    for (long most = committed(); filled < most && !witness.refersTo(null); filled += Filler.SIZE) {
      Filler.allocate(Filler.SIZE);
    }
    return filled;
  }

  /** Returns false if the JVM ignored the request, as under -XX:+DisableExplicitGC. */
  static boolean collectFully() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    return witness.refersTo(null);
  }

  /**
   * Notes a copy to or from a large array, and collects if such arrays have piled up. G1 would
   * grow the heap instead. A young collection frees flat arrays, but not the rows that it promoted.
   */
  static synchronized void noteArray(long size) {
    low = Math.min(low, used());
    lowest = Math.min(lowest, low);
    crossed += size;
    if (crossed > PILE && used() - low + size > PILE) {
      collectYoung();
      if (used() - lowest > Math.max(PILE, 3 * Math.max(size, lowest))) {
        collectFully();
        lowest = used();
      }
      crossed = 0;
      low = used();
    }
  }
}
