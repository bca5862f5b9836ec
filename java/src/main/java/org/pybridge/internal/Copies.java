package org.pybridge.internal;

/**
 * Keeps a stream of primitive arrays from swelling Java's heap, which G1 would rather grow than
 * collect. A young collection frees most of them; only a full one frees the rows that were
 * promoted, and gives pages back.
 */
final class Copies {
  /** The heap is measured each time that so many bytes have crossed. */
  private static final long SAMPLE = 8 << 20;

  private static final long PILE = 320 << 20;

  /** Less than the young generation, so that it seldom fills in the middle of a nested array. */
  private static final long PILE_OF_ROWS = 200 << 20;

  /** How far a small heap may grow, for the process to stay under 1 GiB. */
  private static final long ROOM = 704 << 20;

  /** The least in use since the last collection that was started here, and since the last full one. */
  private static long low = Long.MAX_VALUE;

  private static long lowest = Long.MAX_VALUE;

  /** The bytes that have crossed: in all, and up to those two collections. */
  private static long crossed;

  private static long crossedAtLast;
  private static long crossedAtFull;
  private static long committedAfterFull;

  private Copies() {}

  /** Notes a copy to or from an array of so many bytes, and collects if that is due. */
  static synchronized void note(long size, boolean nested) {
    crossed += size;
    if (crossed / SAMPLE == (crossed - size) / SAMPLE) {
      return;
    }
    low = Math.min(low, Heap.used());
    lowest = Math.min(lowest, low);
    long pile = nested ? PILE_OF_ROWS : PILE;
    boolean full = crossed - crossedAtFull > pile && isSwollen(size, nested);
    if (!full) {
      if (crossed - crossedAtLast <= pile || Heap.used() - low + size <= pile) {
        return;
      }
      Heap.collectYoung();
      full = isSwollen(size, nested) || Heap.used() - lowest > Math.max(pile, 3 * Math.max(size, lowest));
    }
    if (full) {
      Heap.collectFully();
      lowest = Heap.used();
      committedAfterFull = Heap.committed();
      crossedAtFull = crossed;
    }
    low = Heap.used();
    crossedAtLast = crossed;
  }

  /** Tells whether a heap that holds little but two arrays has outgrown their needs. Rows also need room to move. */
  private static boolean isSwollen(long size, boolean nested) {
    long room = Math.max(nested ? ROOM - 2 * size : ROOM, 4 * size);
    return lowest < Heap.SMALL + 2 * size && Heap.committed() > Math.max(room, committedAfterFull);
  }
}
