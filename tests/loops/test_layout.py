import re
from pathlib import Path

from desktop_search.loops import layout


def test_the_compiled_loops_have_the_same_layout():
    declared = re.findall(
        r"^    (\w+) = (\d+)$", Path(layout.__file__).with_name("views.pxd").read_text(), re.M
    )

    assert declared
    assert {name: int(value) for name, value in declared} == {
        name: getattr(layout, name) for name, _ in declared
    }
