"""A sentence model in ONNX form, with mean pooling."""

import os
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from desktop_search.errors import ModelError
from desktop_search.semantic.install import TOKENIZER, network_file, require_runtime

_LONGEST_TOKENS = 256
_ENGLISH_VOCABULARY = 50_000
"""Models for many languages need several times as many tokens as this."""


def model_identity(folder: Path) -> str:
    """Vectors can be compared only with those of the same identity. It does not load the model."""
    try:
        with open(network_file(folder), "rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(size // 2)
            return f"passages/1 {size} {xxh3_64_hexdigest(file.read(1 << 18))}"
    except OSError as error:
        raise ModelError(f"The model in {folder} cannot be read: {error.strerror}.") from None


class Model:
    """A sentence embedding model. Any thread may call it."""

    def __init__(self, folder: Path, threads: int = 1) -> None:
        require_runtime()
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the runtime reports to its maker
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        self.identity = model_identity(folder)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_LONGEST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(
                network_file(folder), options, ["CPUExecutionProvider"]
            )
            self._inputs = [entry.name for entry in self._session.get_inputs()]
            self.dimensions = len(self.embed("test"))
        except Exception as error:  # neither library has a base class for its errors
            raise ModelError(f"The model in {folder} cannot be loaded: {str(error)[:200]}") from error
        self.is_english_only: bool = self._tokenizer.get_vocab_size() < _ENGLISH_VOCABULARY

    def knows(self, word: str) -> bool:
        """Whether it is so common a word as to have a token of its own."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def embed(self, text: str) -> np.ndarray:
        """A unit vector. One text at a time: a quantized network's results depend on the rest of its
        batch."""
        ids = np.array([self._tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: feeds[name] for name in self._inputs})[0][0]
        vector: np.ndarray = np.atleast_2d(states).mean(axis=0, dtype=np.float32)
        result: np.ndarray = vector / np.float32(np.linalg.norm(vector) or 1)
        return result
