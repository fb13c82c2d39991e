"""Vector files: segment files with a row for each passage, whose analyzer is the model's identity.

digest      that of the document's text, whose passages are in a run. So a copy, a move or a merge of
            the text costs nothing, and a vector is garbage once no row of any segment has its digest
passage     a hash of the passage, so that an edit keeps the vectors of the passages that it left alone
position    of the passage's first word
codes       the vector in signed bytes, which `scale` turns back. A text that the model cannot read has
            one row with scale zero
signs       a bit for each dimension, for a first look at every passage
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from desktop_search.disk import Disk
from desktop_search.segments.file import Seal, SectionWriter
from desktop_search.segments.segment import Segment

_SECTIONS = ("digest", "passage", "position", "scale", "codes", "signs")
_ROWS_AT_ONCE = 1 << 14


class PassageVector(NamedTuple):
    """A passage's vector, with the keys by which it is found again."""

    digest: int
    passage: int
    position: int
    vector: np.ndarray


def vector_sections(rows: Sequence[PassageVector]) -> dict[str, np.ndarray]:
    vectors = np.array([row.vector for row in rows], np.float32)
    scale = np.abs(vectors).max(axis=1) / 127
    codes = np.rint(vectors / np.maximum(scale, 1e-30)[:, None]).astype(np.int8)
    return {
        "digest": np.array([row.digest for row in rows], np.uint64),
        "passage": np.array([row.passage for row in rows], np.uint64),
        "position": np.array([row.position for row in rows], np.uint32),
        "scale": scale,
        "codes": codes.reshape(-1),
        "signs": signs_of(codes).reshape(-1),
    }


def signs_of(vectors: np.ndarray) -> np.ndarray:
    bits = np.pad(vectors > 0, ((0, 0), (0, -vectors.shape[1] % 64)))
    return np.packbits(bits, axis=1).view(np.uint64)


def vectors_at(file: Segment, rows: np.ndarray) -> np.ndarray:
    """Verifies only the pages that it reads."""
    section = file.sections["codes"]
    width = len(section.unverified) // len(file["scale"])
    data = b"".join([section.read(row * width, (row + 1) * width) for row in rows.tolist()])
    vectors: np.ndarray = np.frombuffer(data, np.int8).reshape(-1, width) * file["scale"][rows, None]
    return vectors


def merge_vectors(disk: Disk, path: Path, files: Sequence[Segment], live: Sequence[np.ndarray]) -> Seal:
    with disk.create(path) as target:
        writer = SectionWriter(target)
        for name in _SECTIONS:
            chunks = (
                file[name]
                .reshape(len(mask), -1)[first : first + _ROWS_AT_ONCE][mask[first : first + _ROWS_AT_ONCE]]
                .reshape(-1)
                for file, mask in zip(files, live, strict=True)
                for first in range(0, len(mask), _ROWS_AT_ONCE)
            )
            writer.add_chunks(name, chunks, files[0][name].dtype.str)
        return writer.finish(files[0].analyzer)
