"""Refuses bad arguments to a search, by name."""

import operator

from desktop_search.errors import QueryError
from desktop_search.records.results import Order


def check_search_arguments(
    query: object, limit: object, offset: object, order: object, ranker: object
) -> None:
    if not isinstance(query, str):
        raise QueryError(f"query must be a string, not {type(query).__name__}.")
    for name, count in (("limit", limit), ("offset", offset)):
        if isinstance(count, bool) or not hasattr(count, "__index__") or operator.index(count) < 0:
            raise QueryError(f"{name} must be a whole number from 0 up, not {count!r}.")
    if order not in tuple(Order):
        raise QueryError(f"order must be one of {', '.join(Order)}, not {order!r}.")
    if not (ranker is None or isinstance(ranker, str)):
        raise QueryError(f"ranker must be a ranker's name, not {ranker!r}.")
