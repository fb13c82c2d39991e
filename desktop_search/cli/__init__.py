"""The commands. `arguments` names them, `commands` runs them, and `output` writes for people and for
programs. `client` has the running app carry out a search, and `serving` is the app's side of that."""
