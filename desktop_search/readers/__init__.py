"""What does a person see in this file? Bytes in, documents out.

`identify` names a file's format from its content, `catalogue` imports that format's module from `formats/`,
and `reading` runs it, descends into members and turns every failure into a problem on one document.
"""

from desktop_search.readers.catalogue import current_readers
from desktop_search.readers.extraction import extract_member, extract_members
from desktop_search.readers.kinds import kind_of
from desktop_search.readers.reading import Privacy, read

__all__ = ["Privacy", "current_readers", "extract_member", "extract_members", "kind_of", "read"]
