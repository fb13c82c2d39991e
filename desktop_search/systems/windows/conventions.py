"""What the users of Windows expect."""

from desktop_search.systems.portable import Conventions


def _locale_names() -> list[str]:
    import locale

    return [locale.normalize((locale.getlocale()[0] or "").partition("_")[0])]


WINDOWS_CONVENTIONS = Conventions(locale_names=_locale_names)
