"""The search screen's keys, in the footer's order. None is a letter: the query takes those."""

from __future__ import annotations

from textual.binding import BindingType

from cockpit.widgets.keys import bind


def _key(name: str, keys: str, action: str, tooltip: str, footer: str = "") -> BindingType:
    return bind(f"search.{name}", keys, action, footer or name, tooltip=tooltip, show=bool(footer))


BINDINGS = [
    _key("open", "enter", "use('open')", "Open the transcript at the match, or the note", "open"),
    _key("scope", "tab", "scope", "Switch between this project and all", "project"),
    _key("paste", "ctrl+t,f4", "use('paste')", "Paste an excerpt into an agent", "paste"),
    _key("copy", "ctrl+y,f5", "use('copy')", "Copy the excerpt", "copy"),
    _key("resume", "ctrl+r,f7", "use('resume')", "Resume the session in its agent", "resume"),
    _key("export", "ctrl+s,f6", "use('export')", "Export the session as Markdown", "export"),
    _key("close", "escape", "dismiss", "Go back", "back"),
    _key("down", "down", "move(1)", "Move down"),
    _key("up", "up", "move(-1)", "Move up"),
    _key("page_down", "pagedown", "move(1, True)", "A page down"),
    _key("page_up", "pageup", "move(-1, True)", "A page up"),
    _key("preview_down", "shift+down", "scroll_preview(1)", "Scroll the preview down"),
    _key("preview_up", "shift+up", "scroll_preview(-1)", "Scroll the preview up"),
]

HELP = """
"a b"  A phrase
-word  Without the turns that have it; --flag is searched for
agent:  Such as agent:codex
project:  By name or folder
role:  user, assistant, thinking or tool
file:  Sessions that read or edited it
session:  An id, or its start
since:  Such as 30d, 2026-04, april or 4월
until:  The same
exact  Every word is there
near  A part of a word, another form or a near spelling
related  Some of the words
note  A trap note, and not a session
"""
