"""What counts as a file's extension."""


def extension_of(name: str) -> str:
    """Without its dot, and case-folded. Segments store it, so changing the rule changes their format."""
    stem, _, extension = name.rpartition("/")[2].rpartition(".")
    return extension.casefold() if stem.strip(".") else ""
