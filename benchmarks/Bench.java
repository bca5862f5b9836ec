import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.pybridge.DType;
import org.pybridge.Shape;
import org.pybridge.Tensor;

/** The Java side of every contestant. */
public final class Bench {
  private static final List<Object> BALLAST = new ArrayList<>();
  private static volatile Object sink;

  public static Tensor tensor(Tensor x) {
    return x;
  }

  public static float[] floats(float[] x) {
    return x;
  }

  public static void reverse(float[] x) {
    for (int i = 0, j = x.length - 1; i < j; i++, j--) {
      float first = x[i];
      x[i] = x[j];
      x[j] = first;
    }
  }

  public static byte[] bytes(byte[] x) {
    return x;
  }

  public static ByteBuffer buffer(ByteBuffer x, Shape shape) {
    return x;
  }

  public static float[] load(ByteBuffer from) {
    float[] x = new float[from.capacity() / Float.BYTES];
    from.order(ByteOrder.nativeOrder()).asFloatBuffer().get(x);
    return x;
  }

  public static void store(float[] x, ByteBuffer to) {
    to.order(ByteOrder.nativeOrder()).asFloatBuffer().put(x);
  }

  public static Object repeat(UnaryOperator<Object> f, Object x, int times) {
    Object y = null;
    for (int i = 0; i < times; i++) {
      y = f.apply(x);
    }
    return y;
  }

  public static double sumElements(Tensor x) {
    double sum = 0;
    for (long i = 0; i < x.numElements(); i++) {
      sum += x.getDouble(i);
    }
    return sum;
  }

  public static double sumView(Tensor x) {
    return sumBuffer(x.floats());
  }

  public static double sumBuffer(FloatBuffer x) {
    double sum = 0;
    for (int i = 0; i < x.limit(); i++) {
      sum += x.get(i);
    }
    return sum;
  }

  public static double tensorOf(float[] x) {
    return Tensor.of(x, Shape.make(x.length)).getDouble(x.length - 1);
  }

  public static double bufferOf(float[] x) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(x.length * Float.BYTES);
    return bytes.order(ByteOrder.nativeOrder()).asFloatBuffer().put(x).get(x.length - 1);
  }

  public static long ourShapes(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Shape shape = Shape.make(i, 2, 3, 4);
      sink = shape;
      sum += shape.size(shape.numDimensions() - 1);
    }
    return sum;
  }

  public static long theirShapes(int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      org.tensorflow.Shape shape = org.tensorflow.Shape.make(i, 2, 3, 4);
      sink = shape;
      sum += shape.size(shape.numDimensions() - 1);
    }
    return sum;
  }

  public static Tensor ones(int count) {
    Tensor x = Tensor.allocate(DType.FLOAT32, Shape.make(count));
    FloatBuffer floats = x.floats();
    float[] ones = new float[4096];
    java.util.Arrays.fill(ones, 1);
    while (floats.hasRemaining()) {
      floats.put(ones, 0, Math.min(ones.length, floats.remaining()));
    }
    return x;
  }

  /** Keeps so many mebibytes of small objects alive, which make a full collection slow. */
  public static void ballast(int mebibytes) {
    while (BALLAST.size() < mebibytes) {
      BALLAST.add(new long[8192][14]);
    }
  }
}
