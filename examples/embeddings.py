"""Sentence embeddings: tokenised in Python, run by ONNX Runtime for Java, pooled in NumPy."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import jpype
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer

from pybridge import compile_java, from_java, java_function, start_jvm

MODEL = "Xenova/all-MiniLM-L6-v2"
ONNX_RUNTIME = "com.microsoft.onnxruntime:onnxruntime:1.22.0"
SENTENCES = ["A cat sleeps on the sofa.", "The kitten naps on a couch.", "Interest rates rose again in March."]


def pool(tokens: NDArray[Any], mask: NDArray[Any]) -> NDArray[Any]:
    """Return the unit vector along the mean of each sentence's tokens."""
    sums = np.einsum("stv,st->sv", tokens, mask)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def main(sentences: list[str]) -> None:
    """Print how like the first sentence each one is, and check the embeddings against Python's ONNX Runtime."""
    model = hf_hub_download(MODEL, "onnx/model.onnx")
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    encoded = tokenizer.compile().encode_batch(sentences, padding=Padding())
    ids, mask, types = np.array([[one.ids, one.attention_mask, one.type_ids] for one in encoded]).swapaxes(0, 1)

    with tempfile.TemporaryDirectory() as classes:
        compile_java(Path(__file__).parent / "java/Encoder.java", classes, maven=ONNX_RUNTIME)
        start_jvm(classes, maven=ONNX_RUNTIME)
        with jpype.JClass("Encoder")(model) as encoder:
            takes = from_java(encoder.session().getInputInfo()["input_ids"])
            gives = from_java(encoder.session().getOutputInfo()["last_hidden_state"])
            print(f"The model takes {takes} and gives {gives}")
            encode = java_function(encoder.encode, accepts=[takes] * 3, returns=gives)
            embeddings = pool(encode(ids, mask, types), mask)

    for likeness, sentence in zip(embeddings @ embeddings[0], sentences, strict=True):
        print(f"{likeness:5.2f}  {sentence}")
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
    expected = pool(onnxruntime.InferenceSession(model).run(None, inputs)[0], mask)
    np.testing.assert_allclose(embeddings, expected, rtol=0, atol=1e-5)
    print(f"Largest difference from Python's ONNX Runtime: {np.abs(embeddings - expected).max():.1e}")


if __name__ == "__main__":
    main(sys.argv[1:] or SENTENCES)
