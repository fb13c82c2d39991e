"""Documents with long lists and far positions. The frozen samples hold them, so they must never change."""

import numpy as np

from desktop_search.records.document import Document
from desktop_search.segments.builder import SegmentBuilder, Source
from desktop_search.segments.segment import write_segment
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.writer import StoreWriter


def store_sample(home):
    builder = SegmentBuilder()
    for number in range(300):
        words = [
            f"s{chr(97 + (number + place * place) % 23)}l{'eo'[place % 2]}" for place in range(number % 7 * 9)
        ]
        filler = "pad " * (20_000 if number == 5 else number % 3 * 90)
        text = f"Herons wade. {filler}{' '.join(words)} crème parseHttp. " + "heron " * (number % 4)
        builder.add(Source(f"/home/demo/{number}.txt"), Document(text, headings=words[:1]))
    writer, name = StoreWriter(IndexDirectory(home / "index")), new_segment_name()
    seal = write_segment(writer.directory.disk, writer.directory.segments / name, builder.finish())
    writer.commit([SegmentEntry(name, seal, np.ones(300, bool))])
