import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.util.Map;

/** A BERT-like model, run by ONNX Runtime for Java. It knows nothing of pybridge. */
public final class Encoder implements AutoCloseable {
  private final OrtSession session;

  public Encoder(String model) throws OrtException {
    session = OrtEnvironment.getEnvironment().createSession(model);
  }

  public OrtSession session() {
    return session;
  }

  /** Returns a vector for each token. The caller closes it. */
  public OnnxTensor encode(OnnxTensor ids, OnnxTensor mask, OnnxTensor types) throws OrtException {
    var inputs = Map.of("input_ids", ids, "attention_mask", mask, "token_type_ids", types);
    return (OnnxTensor) session.run(inputs).get(0);
  }

  @Override
  public void close() throws OrtException {
    session.close();
  }
}
