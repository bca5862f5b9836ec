package org.pybridge.internal;

import java.lang.ref.WeakReference;

/** Starts collections of Java's heap, and keeps large arrays from piling up in it. */
final class Heap {
  /** The heap is measured each time that so many bytes have crossed. */
  private static final long SAMPLE = 8 << 20;

  private static final long PILE = 320 << 20;

  /** Less than the young generation, so that it seldom fills in the middle of a nested array. */
  private static final long PILE_OF_ROWS = 200 << 20;

  /** With its header, at most what G1 will waste to start a new allocation buffer: 1/128 of a region. */
  private static final int FILLER = (int) Math.min(Math.max(region() / 128, 8 << 10), 32 << 10) - 16;

  private static final int CALLS_TO_COMPILE = 20_000;

  /** The least in use since the last young collection that was started here, and since the last full one. */
  private static long low = Long.MAX_VALUE;

  private static long lowest = Long.MAX_VALUE;
  private static long crossed;
  private static int warmUps;
  private static volatile Object sink;

  private Heap() {}

  /** Returns the size of G1's regions, unless an option has set it. */
  private static long region() {
    return 2 * Long.highestOneBit(Runtime.getRuntime().maxMemory() / 2048 - 1);
  }

  static long used() {
    return committed() - Runtime.getRuntime().freeMemory();
  }

  static long committed() {
    return Runtime.getRuntime().totalMemory();
  }

  /** No call starts a young collection, so this fills the young generation. Returns the bytes used. */
  static long collectYoung() {
    for (; warmUps < CALLS_TO_COMPILE; warmUps++) {
      sink = Jdk.blankArray(byte.class, 0);
    }
    WeakReference<Object> witness = new WeakReference<>(new Object());
    long filled = 0;
    for (long most = committed(); filled < most && !witness.refersTo(null); filled += FILLER) {
      sink = Jdk.blankArray(byte.class, FILLER);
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
  static synchronized void noteArray(long size, boolean nested) {
    crossed += size;
    if (crossed / SAMPLE == (crossed - size) / SAMPLE) {
      return;
    }
    low = Math.min(low, used());
    lowest = Math.min(lowest, low);
    long pile = nested ? PILE_OF_ROWS : PILE;
    if (crossed > pile && used() - low + size > pile) {
      collectYoung();
      if (used() - lowest > Math.max(pile, 3 * Math.max(size, lowest))) {
        collectFully();
        lowest = used();
      }
      crossed = 0;
      low = used();
    }
  }
}
