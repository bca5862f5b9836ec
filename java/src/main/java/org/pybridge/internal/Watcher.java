package org.pybridge.internal;

import java.util.concurrent.TimeUnit;

/**
 * Tells Python of the loans that any collection ends. When loans are out and no new one has come for
 * a while, it also collects; less and less often while that is in vain.
 */
final class Watcher extends Thread {
  private static final long FIRST_WAIT = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(64);

  /** The wait is at least this many times as long as a collection takes. */
  private static final int REST = 100;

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
        if (Loans.awaitEnd(TimeUnit.NANOSECONDS.toMillis(FIRST_WAIT))) {
          report();
        } else if (isQuiet()) {
          rest();
          collectIfDue();
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        // The program's own trouble. Loans must still be given back after it.
        wait = FIRST_WAIT;
      }
    }
  }

  private synchronized void report() {
    long[] keys = host == null ? new long[0] : Collector.takeEnded();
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
    long before = seen;
    seen = Loans.made();
    return seen == before;
  }

  private void collectIfDue() {
    if (Loans.held() == 0) {
      wait = FIRST_WAIT;
      return;
    }
    if (System.nanoTime() - due < 0) {
      return;
    }
    long start = System.nanoTime();
    Collector.collectAll();
    long end = System.nanoTime();
    wait = Loans.held() == 0 ? FIRST_WAIT : Math.min(2 * wait, LONGEST_WAIT);
    // One slow collection may have been the program's doing, so the quicker of two counts.
    due = end + Math.max(wait - FIRST_WAIT, REST * Math.min(end - start, lastCost));
    lastCost = end - start;
  }
}
