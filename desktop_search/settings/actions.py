"""Everything the window can do. This one table feeds the keys, the menus, the palette and the help."""

from enum import StrEnum
from typing import NamedTuple

from desktop_search.systems import conventions


class Group(StrEnum):
    """A heading under which actions are listed."""

    FILE = "Selected file"
    MOVE = "Moving"
    SEARCH = "Search"
    VIEW = "View"
    APP = "App"


class Action(NamedTuple):
    """A thing that the window can do, with its title and its default key."""

    group: Group
    name: str
    """The name by which the `keys` setting knows the action."""
    title: str
    key: str = ""
    """The default. Qt reads Ctrl as Cmd on macOS."""


ACTIONS = (
    Action(Group.FILE, "open", "Open", "Return"),
    Action(Group.FILE, "open_with", "Open with…", "Ctrl+Shift+Return"),
    Action(Group.FILE, "reveal", "Show in folder", "Ctrl+Return"),
    Action(Group.FILE, "copy_path", "Copy the path", "Ctrl+Shift+C"),
    Action(Group.FILE, "copy_snippet", "Copy the snippet", "Ctrl+Shift+X"),
    Action(Group.FILE, "copy_place", "Copy as path:line", "Ctrl+Shift+G"),
    Action(Group.FILE, "copy_files", "Copy the files", "Ctrl+Shift+B"),
    Action(Group.FILE, "copy_to_folder", "Copy into a folder…", "Ctrl+Shift+S"),
    Action(Group.FILE, "copy_to_zip", "Copy into a zip…", "Ctrl+Shift+E"),
    Action(Group.FILE, "more_like_this", "More like this", "Ctrl+Shift+L"),
    Action(Group.FILE, "search_inside", "Search in this folder", "Ctrl+Shift+F"),
    Action(Group.FILE, "attachments", "Go to the attachment or its message", "Ctrl+Shift+A"),
    Action(Group.FILE, "copies", "List identical copies…", "Ctrl+D"),
    Action(Group.MOVE, "next_hit", "Next hit", "Down"),
    Action(Group.MOVE, "previous_hit", "Previous hit", "Up"),
    Action(Group.MOVE, "select_next", "Select the next hit too", "Shift+Down"),
    Action(Group.MOVE, "select_previous", "Select the previous hit too", "Shift+Up"),
    Action(Group.MOVE, "select_all", "Select all the matches", "Ctrl+Alt+A"),
    Action(Group.MOVE, "pass_next", "Next hit, keeping the selection", "Ctrl+Down"),
    Action(Group.MOVE, "pass_previous", "Previous hit, keeping the selection", "Ctrl+Up"),
    Action(Group.MOVE, "toggle_selected", "Select or unselect this hit", "Ctrl+Shift+Space"),
    Action(Group.MOVE, "next_page", "Next page of hits", "PgDown"),
    Action(Group.MOVE, "previous_page", "Previous page of hits", "PgUp"),
    Action(Group.MOVE, "next_match", "Next passage in the preview", "F3"),
    Action(Group.MOVE, "previous_match", "Previous passage in the preview", "Shift+F3"),
    Action(Group.MOVE, "preview_down", "Scroll the preview down", "Alt+Down"),
    Action(Group.MOVE, "preview_up", "Scroll the preview up", "Alt+Up"),
    Action(Group.SEARCH, "filter", "Filter by type, date or folder…", "Ctrl+F"),
    Action(Group.SEARCH, "complete", "Complete the word or filter…", conventions.completion_key),
    Action(Group.SEARCH, "accept_suggestion", "Take the suggestion", "Alt+Return"),
    Action(Group.SEARCH, "save_search", "Save or unsave this search", "Ctrl+S"),
    Action(Group.SEARCH, "past_searches", "Saved and recent searches…", "Ctrl+R"),
    Action(Group.SEARCH, "forget_search", "Forget the selected search", "Ctrl+Shift+D"),
    Action(Group.SEARCH, "unread_files", "Read or list the unread files", "Ctrl+U"),
    Action(Group.SEARCH, "export", "Export the hits to CSV…", "Ctrl+E"),
    Action(Group.VIEW, "sort_relevance", "Sort by relevance", "Ctrl+1"),
    Action(Group.VIEW, "sort_date", "Sort by date", "Ctrl+2"),
    Action(Group.VIEW, "sort_name", "Sort by name", "Ctrl+3"),
    Action(Group.VIEW, "sort_size", "Sort by size", "Ctrl+4"),
    Action(Group.VIEW, "reverse_sort", "Reverse the order", "Ctrl+5"),
    Action(Group.VIEW, "toggle_compact", "Compact or roomy list", "Ctrl+Shift+K"),
    Action(Group.VIEW, "toggle_grid", "Pictures as a grid or a list", "Ctrl+G"),
    Action(Group.VIEW, "explain", "Why this rank?", "Ctrl+I"),
    Action(Group.VIEW, "toggle_preview", "Show or hide the preview", "Ctrl+P"),
    Action(Group.VIEW, "toggle_pages", "Preview as pages or a grid, or as text", "Ctrl+T"),
    Action(Group.VIEW, "passages", "List this file’s passages", "F4"),
    Action(Group.VIEW, "focus_preview", "Read and select in the preview", "F6"),
    Action(Group.VIEW, "zoom_in", "Enlarge the preview", "Ctrl+="),
    Action(Group.VIEW, "zoom_out", "Shrink the preview", "Ctrl+-"),
    Action(Group.VIEW, "zoom_reset", "Preview at its usual size", "Ctrl+0"),
    Action(Group.APP, "palette", "All actions", "Ctrl+K"),
    Action(Group.APP, "select_query", "Select the query", "Ctrl+L"),
    Action(Group.APP, "back", "Go back, clear or hide", "Esc"),
    Action(Group.APP, "add_folder", "Add a folder…", "Ctrl+O"),
    Action(Group.APP, "folders", "Folders and index", "Ctrl+Shift+O"),
    Action(Group.APP, "why", "Why isn’t this file here?", "Ctrl+Shift+Y"),
    Action(Group.APP, "pause", "Pause or resume indexing", "Ctrl+Shift+P"),
    Action(Group.APP, "catch_up", "Look for changes now", "F5"),
    Action(Group.APP, "clear_history", "Clear the search history"),
    Action(Group.APP, "synonyms", "Edit synonyms"),
    Action(Group.APP, "settings", "Settings", "Ctrl+,"),
    Action(Group.APP, "keys", "Change the keys"),
    Action(Group.APP, "help", "Help", "F1"),
    Action(Group.APP, "quit", "Quit", "Ctrl+Q"),
)


def actions_in(group: Group) -> list[Action]:
    return [action for action in ACTIONS if action.group is group]
