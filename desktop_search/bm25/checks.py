"""The library's refusals. Each message names the argument at fault."""

import math
from collections.abc import Iterable
from numbers import Integral, Real


def parameter(name: str, value: object) -> float:
    above_zero, at_most = name == "k1", 1 if name == "b" else math.inf
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}.")
    result = float(value)
    if not (math.isfinite(result) and 0 <= result <= at_most) or (above_zero and result == 0):
        allowed = (
            "above 0" if above_zero else "not negative" if math.isinf(at_most) else f"from 0 to {at_most:g}"
        )
        raise ValueError(f"{name} must be finite and {allowed}, not {value!r}.")
    return result


def count(name: str, value: object, least: int = 0) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}.")
    assert isinstance(value, int | Integral)
    if int(value) < least:
        raise ValueError(f"{name} must be {'at least 1' if least else 'non-negative'}, not {value}.")
    return int(value)


def items(name: str, value: object, what: str) -> Iterable[object]:
    if isinstance(value, str | bytes):
        raise TypeError(f"{name} must be a sequence of {what}, not a raw string.")
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a sequence of {what}, not {type(value).__name__}.")
    return value


def token(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"Every token must be a string, and {value!r} is {type(value).__name__}.")
    return value


def identifiers(doc_ids: object, rows: int) -> tuple[str, ...]:
    ids = tuple(map(str, items("doc_ids", doc_ids, "ids")))
    if len(ids) != rows:
        raise ValueError(
            f"doc_ids must have one id for each document: its length is {len(ids)}, and the corpus "
            f"has {rows}."
        )
    if len(set(ids)) != rows:
        seen: set[str] = set()
        repeated = next(entry for entry in ids if entry in seen or seen.add(entry))  # type: ignore[func-returns-value]
        raise ValueError(f"doc_ids must be unique, and {repeated!r} is a duplicate.")
    return ids
