package org.pybridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.pybridge.internal.Host;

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

  static Memory allocate(long size) {
    Host host = Python.host;
    if (host != null && size >= LARGE) {
      Tensor block = host.allocate(size);
      if (block == null) {
        throw new OutOfMemoryError("cannot allocate a tensor of " + size + " bytes");
      }
      return block.memory;
    }
    if (size <= Integer.MAX_VALUE) {
      return over(ByteBuffer.allocateDirect((int) size), false, 0);
    }
    if (size / CHUNK >= Short.MAX_VALUE) {
      throw new OutOfMemoryError("cannot allocate a tensor of " + size + " bytes");
    }
    ByteBuffer[] chunks = new ByteBuffer[(int) ((size - 1) / CHUNK + 1)];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = ByteBuffer.allocateDirect((int) Math.min(CHUNK, size - (long) i * CHUNK));
    }
    return over(chunks, false, 0);
  }

  static Memory over(ByteBuffer buffer, boolean readOnly, long loan) {
    return new Memory(prepare(buffer, readOnly), null, loan);
  }

  static Memory over(ByteBuffer[] buffers, boolean readOnly, long loan) {
    ByteBuffer[] chunks = new ByteBuffer[buffers.length];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = prepare(buffers[i], readOnly);
    }
    return new Memory(chunks[0], chunks, loan);
  }

  private static ByteBuffer prepare(ByteBuffer buffer, boolean readOnly) {
    return (readOnly ? buffer.asReadOnlyBuffer() : buffer).order(ByteOrder.nativeOrder());
  }

  ByteBuffer bufferAt(long offset) {
    return chunks == null ? first : chunks[(int) (offset / CHUNK)];
  }

  int positionOf(long offset) {
    return (int) (chunks == null ? offset : offset % CHUNK);
  }
}
