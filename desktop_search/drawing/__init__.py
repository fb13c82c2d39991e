"""Draws PDF pages and pictures in a process of its own. `pictures` asks for them, and `worker` draws."""
