"""What differs in a segment of format 2. Its terms, lists and text are laid out as they are now.

It lacks the newer columns, which read as zeros, and it stores each problem as an English sentence.
"""

import re

from desktop_search.records.reasons import WORDING, Code, Reason
from desktop_search.segments.schema import Role
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import joined

_NEAREST_CODES = {"damaged": Code.MALFORMED, "too large": Code.PARSER_LIMIT}
"""For the few sentences that have no code of their own."""


def reason_from_sentence(sentence: str) -> Reason:
    # The refusal's wording fits any detail, so it is tried last.
    for code in sorted(WORDING, key=lambda code: code is Code.REFUSED):
        pattern = re.escape(": ".join(WORDING[code])).replace(re.escape("{}"), "(.+)")
        if match := re.fullmatch(pattern, sentence):
            return Reason(code, match.groups())
    return Reason(_NEAREST_CODES.get(sentence.partition(":")[0], Code.MALFORMED))


def with_problem_codes(segment: Segment) -> Segment:
    strings = []
    for row, has_problem in enumerate((segment.column("role") & Role.HAS_PROBLEM).tolist()):
        details = segment.describe(row)[1]
        problem = reason_from_sentence(details.problem).encode() if has_problem else ""
        strings.append(details._replace(problem=problem).encode())
    return segment.replacing(dict(zip(("details", "detail_starts"), joined(strings), strict=True)))
