"""The search screen's keys, in the footer's order. None is a letter: the query takes those."""

from __future__ import annotations

from cockpit.widgets.common.keys import bind

BINDINGS = [
    bind(
        "search.open",
        "enter",
        "use('open')",
        "Open the transcript at the match, or the note",
        "open",
    ),
    bind("search.scope", "tab", "scope", "Switch between this project and all", "project"),
    bind("search.paste", "ctrl+t,f4", "use('paste')", "Paste or queue an excerpt", "tell"),
    bind("search.copy", "ctrl+y,f5", "use('copy')", "Copy the excerpt", "copy"),
    bind(
        "search.resume", "ctrl+r,f7", "use('resume')", "Resume the session in its agent", "resume"
    ),
    bind("search.export", "ctrl+s,f6", "use('export')", "Export the session as Markdown", "export"),
    bind("search.close", "escape", "dismiss", "Go back", "back"),
    bind("search.down", "down", "move(1)", "Move down"),
    bind("search.up", "up", "move(-1)", "Move up"),
    bind("search.page_down", "pagedown", "move(1, True)", "A page down"),
    bind("search.page_up", "pageup", "move(-1, True)", "A page up"),
    bind("search.preview_down", "shift+down", "scroll_preview(1)", "Scroll the preview down"),
    bind("search.preview_up", "shift+up", "scroll_preview(-1)", "Scroll the preview up"),
]

HELP = """
"a b"  A phrase
-word  Without the turns that have it; --flag is searched for
agent:  Such as agent:codex
project:  By name or folder
role:  One of user, assistant, thinking or tool
file:  Sessions that read or edited it
session:  An id, or its start
branch:  A git branch; * works
host:  The machine that it ran on
since:  Such as 30d, 2026-04, april or 4월
until:  The same
-agent:  A minus turns any filter but a date around
exact  Every word is there
near  A part of a word, another form or a near spelling
related  Some of the words
note  A trap note, and not a session
"""
