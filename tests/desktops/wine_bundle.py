"""Runs packaging/assemble.py under Wine, up to the step that needs NSIS, which wine.sh runs on Linux."""

import os
import shutil
import sys
import tomllib
from pathlib import Path

from desktop_search import __version__

project = Path(__file__).parents[2]
sys.path.insert(0, str(project / "packaging"))


def describe_project() -> None:
    """As pip would, if Wine had the compiler that it looks for."""
    table = tomllib.loads((project / "pyproject.toml").read_text())["project"]
    extras = table["optional-dependencies"]
    needs = table["dependencies"] + [f"{need}; extra == '{name}'" for name in extras for need in extras[name]]
    (folder := project / f"desktop_search-{__version__}.dist-info").mkdir(exist_ok=True)
    fields = [f"Name: {table['name']}", f"Version: {__version__}", f"License-Expression: {table['license']}"]
    (folder / "METADATA").write_text("\n".join([*fields, *(f"Requires-Dist: {need}" for need in needs)]))
    shutil.copy(project / "LICENSE", folder)
    (folder / "RECORD").write_text(f"{folder.name}/LICENSE,,\n")


if __name__ == "__main__":
    os.environ["PATH"] += (
        f"{os.pathsep}{Path(sys.prefix, 'Library', 'bin')}"  # Conda's Python has its DLLs there.
    )
    describe_project()
    import assemble
    from layout import ICON
    from PIL import Image
    from windows import recipe

    recipe.package = list
    assemble.main()
    Image.open(ICON).save(ICON.with_suffix(".ico"))
