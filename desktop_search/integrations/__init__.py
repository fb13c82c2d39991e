"""Answers the searches of other programs.

`provider` and `launchers` serve GNOME's overview and KRunner, and `assistant` is the MCP server.
"""
