"""Hands files to other programs. No shell ever sees a name. These calls wait, so not on the GUI thread."""
