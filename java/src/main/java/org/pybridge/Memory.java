package org.pybridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.pybridge.internal.Host;
import org.pybridge.internal.Jdk;

/**
 * The bytes under a tensor. One buffer holds under 2 GiB, so more than that comes in chunks.
 *
 * @param first all the bytes, or the first chunk; in native order, and never handed out
 * @param chunks every chunk, or null if there is one buffer
 * @param loan Python's key for memory that it lent, or 0
 */
record Memory(ByteBuffer first, ByteBuffer[] chunks, long loan) {
  static final int CHUNK = 1 << 30;

  /**
   * From this size on, Python allocates if it is there. Its blocks are contiguous past 2 GiB, use
   * huge pages, and are given back as soon as other loans are.
   */
  private static final long LARGE = 1 << 20;

  /** Returns so many bytes, which have any contents unless {@code zero} is set. */
  static Memory allocate(long size, boolean zero) {
    Host host = Python.host;
    if (host != null && size >= LARGE) {
      Tensor block = host.allocate(size, zero);
      if (block == null) {
        throw new OutOfMemoryError("cannot allocate a tensor of " + size + " bytes");
      }
      return block.memory;
    }
    return over(split(size, 0), false, 0);
  }

  /** Returns buffers over the bytes at an address; or over new ones, for the address 0. */
  static ByteBuffer[] split(long size, long address) {
    int step = size <= Integer.MAX_VALUE ? Integer.MAX_VALUE : CHUNK;
    ByteBuffer[] buffers = new ByteBuffer[(int) Math.min((size - 1) / step + 1, Integer.MAX_VALUE)];
    for (int i = 0; i < buffers.length; i++) {
      long start = (long) i * step;
      int length = (int) Math.min(step, size - start);
      buffers[i] = address == 0 ? ByteBuffer.allocateDirect(length) : Jdk.buffer(address + start, length);
    }
    return buffers;
  }

  /** Takes over the array and its buffers. */
  static Memory over(ByteBuffer[] buffers, boolean readOnly, long loan) {
    for (int i = 0; i < buffers.length; i++) {
      buffers[i] = (readOnly ? buffers[i].asReadOnlyBuffer() : buffers[i]).order(ByteOrder.nativeOrder());
    }
    return new Memory(buffers[0], buffers.length > 1 ? buffers : null, loan);
  }

  ByteBuffer bufferAt(long offset) {
    return chunks == null ? first : chunks[(int) (offset / CHUNK)];
  }

  int positionOf(long offset) {
    return (int) (chunks == null ? offset : offset % CHUNK);
  }
}
