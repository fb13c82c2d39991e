"""Finds the sentence model, and downloads the standard one. That download is the app's only network use."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from desktop_search.errors import ModelError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"


def model_folder(chosen: str, models: Path) -> Path:
    return Path(chosen) if chosen else models / REPOSITORY.partition("/")[2]


def network_file(folder: Path) -> Path:
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if network is None or not (folder / TOKENIZER).is_file():
        raise ModelError(
            f"{folder} is not a model's folder: it needs {TOKENIZER}, and model.onnx or model_quantized.onnx."
        )
    return network


def require_runtime() -> None:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise ModelError(
            "Search by meaning needs an extra: in the source folder, "
            "run `python3 packaging/run.py setup meaning`."
        )


def download(folder: Path, on_share: Callable[[float], None]) -> None:
    """Does nothing if the model is there. A file appears only once it is whole."""
    missing = [name for name in (TOKENIZER, _NETWORKS[0]) if not (folder / name).is_file()]
    if not missing:
        return
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        """A progress bar that passes the download's progress on to us."""

        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and self.total > 1 << 20:
                on_share(min(1, self.n / self.total))

    try:
        for name in missing:
            hf_hub_download(
                REPOSITORY, name, revision=_REVISION, local_dir=folder, token=False, tqdm_class=Reporter
            )
    except Exception as error:  # the hub's client raises those of several libraries
        raise ModelError(
            f"The model {REPOSITORY} could not be downloaded ({type(error).__name__}). Check the "
            "connection and try "
            "again, or choose a model's folder with `config meaning_model FOLDER`. Word search is "
            "not affected."
        ) from error
