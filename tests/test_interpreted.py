"""Without a compiler the loops run as plain Python, where every index is checked. Both ways must agree."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from desktop_search.loops import decode

IS_INTERPRETED_RUN = bool(os.environ.get("DESKTOP_SEARCH_TEST_INTERPRETED"))


@pytest.mark.skipif(not (IS_INTERPRETED_RUN or os.environ.get("CI")), reason="a machine may have no compiler")
def test_the_loops_run_the_way_that_is_meant():
    assert decode.__file__.endswith(".py") == IS_INTERPRETED_RUN


@pytest.mark.skipif(decode.__file__.endswith(".py"), reason="this run is interpreted already")
def test_the_loops_pass_their_tests_interpreted():
    chosen = [
        "test_interpreted.py",
        "loops",
        "store/test_frozen.py",
        "store/test_model.py",
        "search/test_cases.py",
        "search/test_properties.py",
        "bm25/test_scores.py",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", *(str(Path(__file__).parent / name) for name in chosen)],
        env=os.environ | {"DESKTOP_SEARCH_TEST_INTERPRETED": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-3000:]
