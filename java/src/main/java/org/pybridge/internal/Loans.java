package org.pybridge.internal;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The memory that Python has lent. A loan ends when Java collects its buffer. */
public final class Loans {
  /** What a loan counts as beside its bytes, so that many small ones also bring a collection. */
  public static final long COST = 16 << 10;

  /** Phantom, not weak: a finalizer can still use what only it reaches. */
  private static final class Loan extends PhantomReference<ByteBuffer> {
    final long key;
    final long owner;
    final long size;
    boolean taken;

    Loan(ByteBuffer root, long key, long owner, long size) {
      super(root, COLLECTED);
      this.key = key;
      this.owner = owner;
      this.size = size;
    }
  }

  private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();
  private static final List<Loan> OPEN = new ArrayList<>();
  private static long made;

  private Loans() {}

  /** Records a loan that keeps {@code size} bytes alive; loans of one owner keep the same bytes. */
  public static synchronized void track(ByteBuffer root, long key, long owner, long size) {
    OPEN.add(new Loan(root, key, owner, size));
    made++;
  }

  /** Returns how many loans there have ever been. */
  static synchronized long made() {
    return made;
  }

  /** Returns the bytes on loan that Java has not collected. */
  static synchronized long held() {
    long bytes = 0;
    Set<Long> owners = new HashSet<>();
    for (Loan loan : OPEN) {
      if (!loan.refersTo(null)) {
        bytes += COST + (loan.size > COST && owners.add(loan.owner) ? loan.size : 0);
      }
    }
    return bytes;
  }

  /** Waits for a loan to end that is yet to be taken. Returns false after so long with no end at all. */
  static boolean awaitEnd(long millis) throws InterruptedException {
    Loan loan;
    do {
      loan = (Loan) COLLECTED.remove(millis);
    } while (loan != null && loan.taken);
    return loan != null;
  }

  /** Forgets the loans that have ended, and returns their keys. */
  static synchronized long[] takeEnded() {
    long[] keys = new long[OPEN.size()];
    int count = 0;
    for (Loan loan : OPEN) {
      loan.taken = loan.refersTo(null);
      if (loan.taken) {
        keys[count++] = loan.key;
      }
    }
    keys = Arrays.copyOf(keys, count);
    OPEN.removeIf(loan -> loan.taken);
    return keys;
  }
}
