"""An installation without a C compiler says so."""

import pytest
from PySide6.QtWidgets import QLabel, QPushButton

from desktop_search.loops import decode


@pytest.mark.parametrize("suffix", [".py", ".so"])
def test_interpreted_loops_are_told_of_until_dismissed(start, monkeypatch, suffix):
    monkeypatch.setattr(decode, "__file__", f"decode{suffix}")
    window = start().window

    def notices():
        return [
            each.text() for each in window.findChildren(QLabel) if each.isVisible() and "gcc" in each.text()
        ]

    if suffix == ".py":
        (notice,) = notices()
        assert "typing and indexing are much slower" in notice
        next(each for each in window.findChildren(QPushButton) if each.text() == "Dismiss").click()
    assert not notices()
