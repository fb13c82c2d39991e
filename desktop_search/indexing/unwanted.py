"""Which stored rows the settings no longer allow. The index alone is asked, so offline folders count too."""

from collections.abc import Mapping

import numpy as np

from desktop_search.folders.walk import Walk
from desktop_search.records.document import Kind
from desktop_search.segments.schema import Role
from desktop_search.store.snapshot import Snapshot, innermost


def unwanted_rows(snapshot: Snapshot, walks: Mapping[str, Walk], have_rules_changed: bool) -> np.ndarray:
    """A mask that includes dead rows. `walks` has one for each chosen folder."""
    unwanted = snapshot.in_folders(
        lambda folder: not (root := innermost(folder, walks)) or not walks[root].enters(folder)
    )
    holds_secret = snapshot.having(Role.HOLDS_SECRET)
    for root, walk in walks.items() if have_rules_changed else ():
        inside = snapshot.in_root(root, walks)
        for row in np.flatnonzero(inside & ~unwanted & (snapshot.column("kind") != Kind.FOLDER)).tolist():
            path, details = snapshot.describe(row)
            unwanted[row] = bool(
                walk.rules.for_entry(root, path, details.name, False)
                or (details.member and walk.rules.excludes_member(root, path, details.member))
                or (holds_secret[row] and not walk.rules.allows_secrets(root, path, details.member))
            )
    if have_rules_changed:  # the further parts of a long document go with its first
        unwanted |= np.isin(snapshot.column("document"), snapshot.column("document")[unwanted & holds_secret])
    return unwanted
