/**
 * Shapes and tensors that cross between Python and the JVM.
 *
 * <p>{@link org.pybridge.Shape}, {@link org.pybridge.DType} and {@link org.pybridge.Tensor} work in
 * any JVM. {@link org.pybridge.Python} needs one that Python started.
 */
package org.pybridge;
