import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.pybridge.Python;
import org.pybridge.Shape;
import org.pybridge.Tensor;

/** A Java program with a NumPy stage: prints the moving average of its arguments. */
public final class Smooth {
  public static void main(String[] args) {
    if (args.length < 3) {
      System.err.println("usage: Smooth NUMBER NUMBER NUMBER...");
      System.exit(2);
    }
    double[] samples = Arrays.stream(args).mapToDouble(Double::parseDouble).toArray();
    UnaryOperator<Tensor> average = Python.function("examples.stages:moving_average");
    Tensor smooth = average.apply(Tensor.of(samples, Shape.make(samples.length)));

    StringJoiner line = new StringJoiner(" ");
    for (long i = 0; i < smooth.numElements(); i++) {
      line.add(Double.toString(smooth.getDouble(i)));
    }
    System.out.println(line);
  }
}
