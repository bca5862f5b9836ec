package org.pybridge.internal;

import java.lang.ref.WeakReference;

/** Measures Java's heap, and starts collections of it. */
final class Heap {
  /** With so little in use, a full collection takes milliseconds. */
  static final long SMALL = 32 << 20;

  /** The largest allocation buffer of a thread is half a region. */
  private static final long BUFFER = Math.min(Math.max(region() / 2, 512 << 10), 2 << 20);

  private static final int CALLS_TO_COMPILE = 20_000;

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
    long most = committed();
    // G1 wastes up to 1/64 of an allocation buffer to start a new one, and a small heap has small
    // buffers. An array that is larger, with its header, would be made outside them, and zeroed.
    int filler = (int) Math.max(Math.min(most / 256, BUFFER) / 64, 1024) - 16;
    long filled = 0;
    for (; filled < most && !witness.refersTo(null); filled += filler) {
      sink = Jdk.blankArray(byte.class, filler);
    }
    return filled;
  }

  /** Returns false if the JVM ignored the request, as under -XX:+DisableExplicitGC. */
  static boolean collectFully() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    return witness.refersTo(null);
  }
}
