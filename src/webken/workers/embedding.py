"""The ranking model, inside its worker: texts in, vectors out."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from webken.store.model_files import ModelFiles

_MOST_TOKENS = 192
_THREADS = min(os.cpu_count() or 1, 4)


def embed(files: ModelFiles, texts: list[str]) -> list[bytes]:
    """A vector of signed bytes for each text."""
    # One text at a time is as quick as a batch, needs no padding, and gives a vector that no neighbour affects.
    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(_load(files).embed, texts))


def unknown_words(files: ModelFiles, words: list[str]) -> list[str]:
    """Those that the model can only spell out."""
    return [word for word in words if _load(files).tokenizer.token_to_id(word.lower()) is None]


class _Model:
    def __init__(self, files: ModelFiles) -> None:
        # onnxruntime's own builds report to their maker, unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        self.tokenizer: Any = Tokenizer.from_file(str(files.tokenizer))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_MOST_TOKENS)

    def embed(self, text: str) -> bytes:
        import numpy as np

        ids = np.array([self.tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return bytes(np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes())


@lru_cache(maxsize=1)
def _load(files: ModelFiles) -> _Model:
    return _Model(files)
