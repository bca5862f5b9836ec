package org.pybridge.internal;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Makes Java notice that it is done with Python's memory.
 *
 * <p>A loan ends when Java collects its buffer, a tiny object that gives Java no reason to collect.
 * So Python asks for a collection after lending enough, and a watcher asks when lending has stopped.
 * A full collection costs in proportion to the heap, so on a large heap a young one comes first.
 */
public final class Collector {
  /** The bytes that may be lent between two cheap collections. */
  public static final long ALLOWANCE = 384 << 20;

  /** What a loan counts as beside its bytes, so that many small ones also bring a collection. */
  public static final long LOAN_COST = 16 << 10;

  private static final long SMALL_HEAP = 32 << 20;
  private static final long PILE = 512 << 20;
  private static final int FILLER = 128 << 10;
  private static final long FIRST_WAIT = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(64);

  /** The watcher waits at least this many times as long as its collections take. */
  private static final int REST = 100;

  /** Phantom, not weak: a finalizer can still use what only it reaches. */
  private static final class Loan extends PhantomReference<ByteBuffer> {
    final long key;
    final long owner;
    final long size;
    boolean ended;

    Loan(ByteBuffer root, long key, long owner, long size) {
      super(root, COLLECTED);
      this.key = key;
      this.owner = owner;
      this.size = size;
    }
  }

  private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();

  /** Also the lock for the field after it. */
  private static final List<Loan> LOANS = new ArrayList<>();

  private static long made;
  private static long allowance = ALLOWANCE;
  private static long heldAfterLast;
  private static long directBefore;
  private static long heapLow = Long.MAX_VALUE;
  private static long arrayCredit;
  private static Watcher watcher;

  private static volatile Object sink;

  private Collector() {}

  public static void start(Host host) {
    watcher = new Watcher(host);
    watcher.start();
  }

  /** Calls Python no more, since it is about to exit. */
  public static void stop() {
    watcher.dismiss();
  }

  /** Records a loan that keeps {@code size} bytes alive; loans of one owner keep the same bytes. */
  public static void track(ByteBuffer root, long key, long owner, long size) {
    synchronized (LOANS) {
      LOANS.add(new Loan(root, key, owner, size));
      made++;
    }
  }

  /** Forgets the loans whose buffers Java has collected, and returns their keys. */
  private static synchronized long[] takeEnded() {
    synchronized (LOANS) {
      long[] keys = new long[LOANS.size()];
      int count = 0;
      for (Loan loan : LOANS) {
        loan.ended = loan.refersTo(null);
        if (loan.ended) {
          keys[count++] = loan.key;
        }
      }
      keys = Arrays.copyOf(keys, count);
      LOANS.removeIf(loan -> loan.ended);
      return keys;
    }
  }

  /**
   * Collects, because {@code lent} bytes were lent or {@code direct} ones allocated since the last
   * time. Returns the keys of the loans that ended, then how many bytes may be lent before the next.
   */
  public static synchronized long[] collect(long lent, long direct) {
    collect(lent, direct, false);
    long[] keys = takeEnded();
    long[] result = Arrays.copyOf(keys, keys.length + 1);
    result[keys.length] = allowance;
    return result;
  }

  private static synchronized void collect(long lent, long direct, boolean thorough) {
    long held = held();
    long filled = 0;
    if (heap() > SMALL_HEAP) {
      filled = collectYoung();
      held = held();
    }
    boolean done = filled > 0 && (thorough ? held == 0 : held - heldAfterLast <= lent / 2);
    if (!done && heap() <= Math.max(SMALL_HEAP, held)) {
      WeakReference<Object> witness = new WeakReference<>(new Object());
      System.gc();
      if (!witness.refersTo(null)) { // -XX:+DisableExplicitGC
        filled = collectYoung();
      }
      held = held();
    }
    // If Java is keeping what it gets, wait twice as long to look again.
    boolean kept = held - heldAfterLast > (lent + direct) / 2;
    heldAfterLast = held;
    allowance = Math.max(Math.max(ALLOWANCE, filled), kept ? Math.min(2 * allowance, held) : 0);
  }

  /**
   * Notes a copy to or from a large array on the heap, and collects if such arrays have piled up:
   * while G1 is busy marking, it makes room for each by growing the heap.
   */
  static synchronized void noteArray(long size) {
    heapLow = Math.min(heapLow, heap());
    arrayCredit -= size;
    if (arrayCredit < 0 && heap() - heapLow > Math.max(PILE, 4 * Math.max(size, heapLow))) {
      System.gc();
      arrayCredit = PILE;
      heapLow = heap();
    }
  }

  /** Returns how much Java's own direct memory has grown since the last call. */
  public static synchronized long directGrowth() {
    long before = directBefore;
    directBefore = DirectPool.BEAN.getMemoryUsed();
    return Math.max(directBefore - before, 0);
  }

  /** No call starts a young collection, so this fills the young generation. Returns the bytes used. */
  private static long collectYoung() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    long most = Runtime.getRuntime().totalMemory();
    long filled = 0;
    for (; filled < most && !witness.refersTo(null); filled += FILLER) {
      sink = new byte[FILLER];
    }
    sink = null;
    return filled;
  }

  private static long heap() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** Returns the bytes on loan that Java has not collected. */
  private static long held() {
    synchronized (LOANS) {
      long bytes = 0;
      Set<Long> owners = new HashSet<>();
      for (Loan loan : LOANS) {
        if (!loan.refersTo(null)) {
          bytes += LOAN_COST + (loan.size > LOAN_COST && owners.add(loan.owner) ? loan.size : 0);
        }
      }
      return bytes;
    }
  }

  /**
   * Tells Python of the loans that any collection ends. When loans are out and no new one has come
   * for a while, it also collects; less and less often while that is in vain.
   */
  private static final class Watcher extends Thread {
    private Host host;
    private long seen;
    private long rested;
    private long lastCost;
    private long wait = FIRST_WAIT;
    private long due = System.nanoTime();

    Watcher(Host host) {
      super("pybridge-collector");
      this.host = host;
      setDaemon(true);
    }

    synchronized void dismiss() {
      host = null;
    }

    @Override
    public void run() {
      while (true) {
        try {
          Loan loan = (Loan) COLLECTED.remove(TimeUnit.NANOSECONDS.toMillis(FIRST_WAIT));
          if (loan == null && isQuiet()) {
            rest();
            collectIfDue();
          }
          if (loan != null && !loan.ended) {
            report();
          }
        } catch (InterruptedException | RuntimeException | Error e) {
          // The program's own trouble. Loans must still be given back after it.
          wait = FIRST_WAIT;
        }
      }
    }

    private synchronized void report() {
      long[] keys = host == null ? new long[0] : takeEnded();
      if (keys.length > 0) {
        host.release(keys);
      }
    }

    private synchronized void rest() {
      if (rested != seen && host != null) {
        rested = seen;
        host.rest();
      }
    }

    private boolean isQuiet() {
      synchronized (LOANS) {
        boolean quiet = seen == made;
        seen = made;
        return quiet;
      }
    }

    private void collectIfDue() {
      if (held() == 0) {
        wait = FIRST_WAIT;
        return;
      }
      if (System.nanoTime() - due < 0) {
        return;
      }
      long start = System.nanoTime();
      collect(0, 0, true);
      long end = System.nanoTime();
      wait = held() == 0 ? FIRST_WAIT : Math.min(2 * wait, LONGEST_WAIT);
      // One slow collection may have been the program's doing, so the quicker of two counts.
      due = end + Math.max(wait - FIRST_WAIT, REST * Math.min(end - start, lastCost));
      lastCost = end - start;
    }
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
