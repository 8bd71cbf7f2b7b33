"""The ranking model's files: where they are, whether they are the right ones, and their download."""

import hashlib
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from webken.model.errors import Error
from webken.passages.hits import ModelTrouble

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
CHECKSUMS = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


def find_model(folder: str) -> ModelFiles | ModelTrouble:
    """In the folder, if the user named one, else in the hub's usual cache. It makes no request."""
    if not (find_spec("onnxruntime") and find_spec("tokenizers")):
        return ModelTrouble.UNSUPPORTED
    paths = [Path(folder).expanduser() / name for name in CHECKSUMS] if folder else _in_hub_cache()
    if not paths or not all(path.is_file() for path in paths):
        return ModelTrouble.ABSENT
    if not all(map(_is_intact, paths, CHECKSUMS.values())):
        return ModelTrouble.DAMAGED
    return ModelFiles(*paths)


def hub_address() -> str:
    from huggingface_hub import constants

    return constants.ENDPOINT


def download_model(folder: str) -> ModelFiles:
    """Fetch what is missing or damaged."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    place = Path(folder).expanduser() if folder else None
    # The model is public, so the user's token stays at home.
    fetch = partial(hf_hub_download, MODEL, revision=REVISION, local_dir=place, token=False)
    try:
        for name, checksum in CHECKSUMS.items():
            if not _is_intact(Path(fetch(name)), checksum):
                fetch(name, force_download=True)
    # The client has no one class for its failures.
    except Exception as error:
        problem = f"{MODEL} could not be downloaded ({type(error).__name__})."
    else:
        if isinstance(found := find_model(folder), ModelFiles):
            return found
        problem = f"What was downloaded as {MODEL} has the wrong checksum, and will not be used."
    raise Error("model_unavailable", problem, "Check the connection, or set `model_folder` to a copy of the model.")


def _in_hub_cache() -> list[Path]:
    """By the cache's documented layout: the client's own look-up takes longer to import than the model to load."""
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{MODEL.replace('/', '--')}", "snapshots")
    for snapshot in (snapshots / REVISION, *snapshots.glob("*")):
        paths = [snapshot / name for name in CHECKSUMS]
        if all(path.is_file() for path in paths):
            return paths
    return []


def _is_intact(path: Path, checksum: str) -> bool:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == checksum
    except OSError:
        return False
