package org.pybridge.internal;

import org.pybridge.Tensor;

/** What Java asks of the Python that runs it. */
public interface Host {
  /** Returns so many bytes, zero or with any contents; or null if there is no memory for them. */
  Tensor allocate(long size, boolean zero);

  /** Lets go of the memory of these loans. */
  void release(long[] keys);

  /** Says that lending has stopped for now. */
  void rest();

  /** Returns the Python function "module:name" as an instance of a functional interface. */
  Object function(String name, Class<?> type);
}
