package org.pybridge.internal;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/**
 * Makes Java notice that it is done with Python's memory.
 *
 * <p>A loan's buffer is a tiny object that gives Java no reason to collect. So Python asks for a
 * collection after lending enough, and the watcher asks when lending has stopped. A full collection
 * costs in proportion to the heap, so a young one comes first.
 */
public final class Collector {
  /** The bytes that may be lent between two cheap collections. */
  public static final long ALLOWANCE = 384 << 20;

  /** Past this size a full collection shrinks a small heap again: under huge pages, filler takes up all of it. */
  private static final long ROOMY = 128 << 20;

  /** A collection may allocate this many times the bytes that are lent before the next. */
  private static final int FILLER_PER_BYTE = 4;

  private static long allowance = ALLOWANCE;
  private static long heldAfterLast;
  private static long heldAfterFull;
  private static long directBefore;
  private static Watcher watcher;

  private Collector() {}

  public static void start(Host host) {
    watcher = new Watcher(host);
    watcher.start();
  }

  /** Calls Python no more, since it is about to exit. */
  public static void stop() {
    watcher.dismiss();
  }

  /**
   * Collects, because {@code lent} bytes were lent or {@code direct} ones allocated since the last
   * time. Returns the keys of the loans that ended, then how many bytes may be lent before the next.
   */
  public static synchronized long[] collect(long lent, long direct) {
    // Loans that outlive a few young collections are promoted, and pile up until a full one.
    long piled = heldAfterFull + Math.max(heldAfterFull, ALLOWANCE / 2);
    collect(Math.min(heldAfterLast + lent / 2, piled), lent + direct, direct > 0);
    long[] keys = Loans.takeEnded();
    long[] result = Arrays.copyOf(keys, keys.length + 1);
    result[keys.length] = allowance;
    return result;
  }

  static synchronized void collectAll() {
    collect(0, 0, true);
  }

  /** Waits for a collection that Python asked for, so that Python gets that one's keys itself. */
  static synchronized long[] takeEnded() {
    return Loans.takeEnded();
  }

  /** Goes on to a full collection if over {@code tolerated} bytes are still on loan, and outweigh the heap. */
  private static void collect(long tolerated, long fresh, boolean preferFull) {
    boolean young = Heap.used() > Heap.SMALL || !preferFull && Heap.committed() <= ROOMY;
    long filled = young ? Heap.collectYoung() : 0;
    long held = Loans.held();
    if (!young || held > tolerated && Heap.used() <= Math.max(Heap.SMALL, held)) {
      if (!Heap.collectFully() && !young) {
        filled = Heap.collectYoung();
      }
      held = Loans.held();
      heldAfterFull = held;
    }
    // If Java is keeping what it gets, wait twice as long to look again.
    boolean kept = held - heldAfterLast > fresh / 2;
    heldAfterLast = held;
    heldAfterFull = Math.min(heldAfterFull, held);
    allowance = Math.max(Math.max(ALLOWANCE, filled / FILLER_PER_BYTE), kept ? Math.min(2 * allowance, held) : 0);
  }

  /** Returns how much Java's own direct memory has grown since the last call. */
  public static synchronized long directGrowth() {
    long before = directBefore;
    directBefore = DirectPool.BEAN.getMemoryUsed();
    return Math.max(directBefore - before, 0);
  }

  /** Loaded on first use, since the management classes are slow to start. */
  private static final class DirectPool {
    static final BufferPoolMXBean BEAN =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findFirst()
            .orElseThrow();
  }
}
