"""The transcript screen's keys, in the footer's order, and its marks."""

from __future__ import annotations

from textual.binding import BindingType

from cockpit.widgets.keys import bind


def _key(name: str, keys: str, action: str, tooltip: str, footer: str = "") -> BindingType:
    return bind(
        f"transcript.{name}", keys, action, footer or name, tooltip=tooltip, show=bool(footer)
    )


BINDINGS = [
    _key("next", "n,f3", "step(1)", "Go to the next match", "next"),
    _key("previous", "N,f2", "step(-1)", "Go to the match before"),
    _key("paste", "p,f4", "use('paste')", "Paste an excerpt into an agent, unsubmitted", "paste"),
    _key("copy", "y,f5", "copy", "Copy what is under the cursor", "copy"),
    _key("parent", "u,backspace", "parent", "Leave the subagent for the main session", "main"),
    _key("resume", "r,f7", "use('resume')", "Resume the session in its agent", "resume"),
    _key("export", "e,f6", "use('export')", "Export the session as Markdown", "export"),
    _key("find", "/,ctrl+f", "find", "Find in this session", "find"),
    _key("fold", "enter,space", "fold", "Fold or unfold", "fold"),
    _key("close", "escape,q", "dismiss", "Go back", "back"),
    _key("excerpt", "x,f8", "use('copy')", "Copy the excerpt"),
    _key("down", "down,j", "move('event', 1)", "Move down"),
    _key("up", "up,k", "move('event', -1)", "Move up"),
    _key("page_down", "pagedown,f", "move('page', 1)", "A page down"),
    _key("page_up", "pageup,b", "move('page', -1)", "A page up"),
    _key("next_prompt", "right,]", "move('prompt', 1)", "Go to the next prompt"),
    _key("previous_prompt", "left,[", "move('prompt', -1)", "Go to the prompt before"),
    _key("start", "home,g", "move('end', -1)", "Go to the start"),
    _key("end", "end,G", "move('end', 1)", "Go to the end, and follow a live session"),
]

HELP = """
▌  The cursor: what is copied, and what the excerpt is about
$  A command
•  Another tool
│  Output, or code
- +  Lines that an edit removed and added
∴  Thinking
▸  Folded lines
┆  A subagent's work
"""
