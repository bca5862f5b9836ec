package org.pybridge.internal;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Makes Java notice that it is done with Python's memory.
 *
 * <p>A loan ends when Java collects its buffer, a tiny object that gives Java no reason to collect.
 * So Python asks for a collection after lending enough, and a timer asks when lending has stopped.
 * A full collection costs in proportion to the heap, so on a large heap a young one comes first.
 */
public final class Collector {
  /** The bytes that may be lent between two cheap collections. */
  public static final long ALLOWANCE = 256 << 20;

  /** What a loan counts as beside its bytes, so that many small ones also bring a collection. */
  public static final long LOAN_COST = 16 << 10;

  private static final long SMALL_HEAP = 32 << 20;
  private static final int FILLER = 128 << 10;
  private static final long FIRST_WAIT = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(64);

  /** The timer waits at least this many times as long as its last collection took. */
  private static final int REST = 100;

  private static final class Loan extends WeakReference<ByteBuffer> {
    final long owner;
    final long size;

    Loan(ByteBuffer root, long owner, long size) {
      super(root);
      this.owner = owner;
      this.size = size;
    }
  }

  /** Also the lock for the three fields after it. */
  private static final List<Loan> LOANS = new ArrayList<>();

  private static long made;
  private static long ended;
  private static Thread timer;

  private static long directBefore;
  private static volatile Object sink;

  private Collector() {}

  /** Records a loan that keeps {@code size} bytes alive; loans of one owner keep the same bytes. */
  public static void track(ByteBuffer root, long owner, long size) {
    synchronized (LOANS) {
      LOANS.add(new Loan(root, owner, size));
      made++;
      if (timer == null) {
        timer = new Timer();
        timer.start();
      }
    }
  }

  /** Returns the number of loans that have been found to have ended. */
  public static long ended() {
    synchronized (LOANS) {
      return ended;
    }
  }

  /**
   * Collects, because {@code lent} bytes were lent or {@code direct} ones allocated since the last
   * time, and returns how many may be before the next.
   */
  public static synchronized long collect(long lent, long direct) {
    long before = held(false);
    long held = before;
    long filled = 0;
    if (heap() > SMALL_HEAP) {
      filled = collectYoung();
      held = held(true);
    }
    boolean done = filled > 0 && before - held >= lent / 2;
    if (!done && heap() <= Math.max(SMALL_HEAP, held)) {
      WeakReference<Object> witness = new WeakReference<>(new Object());
      System.gc();
      if (!witness.refersTo(null)) { // -XX:+DisableExplicitGC
        filled = collectYoung();
      }
      held = held(true);
    }
    // If Java is keeping what it gets, look again only when it has twice as much.
    boolean kept = before - held + direct < (lent + direct) / 2;
    return Math.max(Math.max(ALLOWANCE, filled), kept ? held : 0);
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

  /** Returns the bytes on loan, after forgetting the loans that have ended if asked to. */
  private static long held(boolean forget) {
    synchronized (LOANS) {
      int count = 0;
      long bytes = 0;
      Set<Long> owners = new HashSet<>();
      for (int i = 0; i < LOANS.size(); i++) {
        Loan loan = LOANS.get(i);
        if (!forget || !loan.refersTo(null)) {
          LOANS.set(count++, loan);
          boolean counts = loan.size > LOAN_COST && (loan.refersTo(null) || owners.add(loan.owner));
          bytes += LOAN_COST + (counts ? loan.size : 0);
        }
      }
      ended += LOANS.size() - count;
      LOANS.subList(count, LOANS.size()).clear();
      return bytes;
    }
  }

  /** Collects when loans are out and no new one has come for a while; less often while in vain. */
  private static final class Timer extends Thread {
    Timer() {
      super("pybridge-collector");
      setDaemon(true);
    }

    @Override
    public void run() {
      long wait = FIRST_WAIT;
      long rest = 0;
      for (long seen = -1; ; ) {
        try {
          TimeUnit.NANOSECONDS.sleep(Math.max(wait, rest));
          boolean quiet;
          synchronized (LOANS) {
            quiet = seen == made;
            seen = made;
          }
          long before = quiet ? held(true) : 0;
          rest = 0;
          if (before == 0) {
            wait = FIRST_WAIT;
          } else {
            long start = System.nanoTime();
            collect(before, 0);
            rest = REST * (System.nanoTime() - start);
            wait = held(true) == 0 ? FIRST_WAIT : Math.min(2 * wait, LONGEST_WAIT);
          }
        } catch (InterruptedException | OutOfMemoryError e) {
          // The program's own trouble. Loans must still be given back after it.
          wait = FIRST_WAIT;
        }
      }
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
