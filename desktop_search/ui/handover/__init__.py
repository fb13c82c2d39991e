"""Copies hits into a folder or a zip, with a list of where each came from."""
