"""The operators of other search tools: those that work here under another name, and hints for the rest."""

from types import MappingProxyType

ALIASES = MappingProxyType(
    {
        "kind": "type", "filetype": "ext", "extension": "ext", "filename": "name", "folder": "in",
        "dir": "in", "intitle": "title", "intext": "text", "tags": "tag", "after": "date:>=",
        "before": "date:<",
    }
)  # fmt: skip
"""What follows a colon is put before the value."""

HINTS = MappingProxyType(
    {
        key: hint
        for keys, hint in {
            "path site inurl parent location": "Use in: for a folder.",
            "file": "Use name: for a file's name.",
            "content contents body": "Use text: for the text alone.",
            "label keyword keywords category": "Use tag: for a tag.",
            "sender": "Use from: for a sender.",
            "cc bcc recipient": "Use to: for any recipient.",
            "owner creator artist": "Use author: for an author.",
            "mime rclcat is": "Use type: or ext: for a kind of file.",
            "since until created sent received taken newer_than older_than": "Use date:, as in date:>2024.",
            "mtime datemodified dm": "Use modified:, as in modified:week.",
            "larger smaller": "Use size:, as in size:>2mb.",
            "hasattachment hasattachments attachment": "Use has:attachment.",
        }.items()
        for key in keys.split()
    }
)
"""These are common in text and code too, so they stay words."""

NEAR_HINT = 'NEAR joins two words, so it was left out. For more, write "a b c"~10.'
