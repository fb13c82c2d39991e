"""Everything about a search but its query."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from desktop_search.ranking.recipes import RECIPES, Parameters, Recipe
from desktop_search.records.results import Order
from desktop_search.search.meaning import QueryMeaning


@dataclass(slots=True)
class Options:
    """How a query is to be matched, ranked and listed."""

    limit: int = 20
    offset: int = 0
    recipe: Recipe = RECIPES["default"]
    parameters: Parameters = field(default_factory=Parameters)
    synonyms: Mapping[str, list[str]] = field(default_factory=dict)
    order: Order = Order.RELEVANCE
    reverse: bool = False
    """Whether each tier is listed from its end. Full matches are still first."""
    snippets: bool = True
    patience: float | None = None
    """The seconds after which a pattern's sweep stops, and the results say that they are unfinished."""
    explain: bool = False
    fold_copies: bool = False
    near_misses: bool = True
    folders: bool = True
    """Whether a folder can be a hit of a query that does not have type:folder."""
    wants_meaning: bool = False
    """Whether the settings ask for `meaning`, which the caller must then supply."""
    meaning: QueryMeaning | None = None

    @property
    def is_best_first(self) -> bool:
        return self.order is Order.RELEVANCE and not self.reverse

    @property
    def matching(self) -> tuple[object, ...]:
        """Those that have a say in which tier a document is in."""
        return self.recipe, self.synonyms, self.folders, self.meaning and self.meaning.model
