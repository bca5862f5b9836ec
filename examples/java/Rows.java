import org.pybridge.DType;
import org.pybridge.Shape;
import org.pybridge.Tensor;

/** The Java half of the quickstart and of the Dask job. */
public final class Rows {
  /** Returns the Euclidean length of each row of a matrix of any real dtype. */
  public static Tensor norms(Tensor matrix) {
    long rows = matrix.shape().size(0);
    long columns = matrix.shape().size(1);
    Tensor norms = Tensor.allocate(DType.FLOAT64, Shape.make(rows));
    for (long row = 0; row < rows; row++) {
      double squares = 0;
      for (long column = 0; column < columns; column++) {
        double value = matrix.getDouble(row * columns + column);
        squares += value * value;
      }
      norms.setDouble(row, Math.sqrt(squares));
    }
    return norms;
  }
}
