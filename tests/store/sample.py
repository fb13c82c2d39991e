"""Documents with long lists and far positions. The frozen samples hold them, so they must never change."""

from desktop_search.records.document import Document
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from desktop_search.store.change import Change
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.writer import StoreWriter


def store_sample(home):
    builder = SegmentBuilder()
    for number in range(300):
        words = [
            f"s{chr(97 + (number + place * place) % 23)}l{'eo'[place % 2]}" for place in range(number % 7 * 9)
        ]
        filler = "pad " * (20_000 if number == 5 else number % 3 * 90)
        text = f"Herons wade. {filler}{' '.join(words)} crème parseHttp. " + "heron " * (number % 4)
        builder.add(FileCursor(f"/home/demo/{number}.txt"), Document(text, headings=words[:1]))
    writer = StoreWriter(IndexDirectory(home / "index"))
    change = Change(writer.snapshot)
    change.added.append(writer.directory.add_segment(new_segment_name(), builder.finish(), 300))
    writer.commit(change)
