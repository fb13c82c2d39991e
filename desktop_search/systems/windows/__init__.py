"""How Windows differs from POSIX."""
