"""Reads the words in a picture, with RapidOCR and the models that it ships."""

import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from desktop_search.records.document import LineBox

if TYPE_CHECKING:
    from PIL.Image import Image

Lines = list[tuple[str, tuple[float, float, float, float]]]
"""Each line's text, and its left, top, right and bottom as shares of the picture."""
Recognize = Callable[["Image"], Lines]
LONGEST_SIDE = 2000


def missing_ocr() -> str | None:
    """What to tell the user if OCR cannot run."""
    if find_spec("rapidocr") and find_spec("onnxruntime"):
        return None
    return (
        "Reading scans needs an extra: install the desktop-search-ocr add-on, "
        "or in the source folder run `python3 packaging/run.py setup ocr`."
    )


def placed(pages: list[tuple[str, Lines]]) -> tuple[list[str], list[LineBox]]:
    """Each page's recognised lines followed by the text that it had, and where those lines are."""
    texts, boxes, line = [], [], 0
    for own_text, lines in pages:
        boxes += [LineBox(line + number, *box) for number, (_, box) in enumerate(lines)]
        texts.append(
            "".join(f"{text}\n" for text, _ in lines)
            + own_text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
        )
        line += texts[-1].count("\n")
    return texts, boxes


class Recognizer:
    """The OCR engine. Call it with a picture to get the words in it."""

    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or the runtime reports to its maker
        import onnxruntime
        import rapidocr

        onnxruntime.disable_telemetry_events()
        # With the paths given, it never tries to download a model.
        models = Path(rapidocr.__file__).parent / "models"
        paths = {
            f"{stage}.model_path": str(next(models.glob(f"*_{stage.lower()}_*.onnx")))
            for stage in ("Det", "Cls", "Rec")
        }
        settings = {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": threads}
        self._engine: Any = rapidocr.RapidOCR(params=paths | settings)

    def __call__(self, image: "Image") -> Lines:
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        result = self._engine(image)
        if not getattr(result, "txts", None):
            return []
        corners = result.boxes / image.size
        boxes = [
            (*quad.min(axis=0).clip(0, 1).tolist(), *quad.max(axis=0).clip(0, 1).tolist()) for quad in corners
        ]
        lines: Lines = [(" ".join(text.split()), box) for text, box in zip(result.txts, boxes, strict=True)]
        return lines
