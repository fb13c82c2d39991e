"""A language whose stemmer is missing loses its word forms in silence."""

import Stemmer

from desktop_search.analysis.languages import LANGUAGES


def test_every_language_s_stemmer_is_installed():
    assert {language.stemmer for language in LANGUAGES} - {None} <= set(Stemmer.algorithms())
