"""The transcript screen's keys, in the footer's order, and its marks."""

from __future__ import annotations

from textual.binding import BindingType

from cockpit.widgets.keys import bind


def key(name: str, keys: str, action: str, tooltip: str, footer: str = "") -> BindingType:
    """It is in the footer if it has a word for there."""
    return bind(name, keys, action, footer or name, tooltip=tooltip, show=bool(footer))


BINDINGS = [
    key("transcript.next", "n,f3", "step(1)", "Go to the next match", "next"),
    key("transcript.previous", "N,f2", "step(-1)", "Go to the match before"),
    key(
        "transcript.paste",
        "p,f4",
        "use('paste')",
        "Paste an excerpt into an agent, unsubmitted",
        "paste",
    ),
    key("transcript.copy", "y,f5", "copy", "Copy what is under the cursor", "copy"),
    key(
        "transcript.parent",
        "u,backspace",
        "parent",
        "Leave the subagent for the main session",
        "main",
    ),
    key("transcript.resume", "r,f7", "use('resume')", "Resume the session in its agent", "resume"),
    key("transcript.export", "e,f6", "use('export')", "Export the session as Markdown", "export"),
    key("transcript.find", "/,ctrl+f", "find", "Find in this session", "find"),
    key("transcript.fold", "enter,space", "fold", "Fold or unfold", "fold"),
    key("transcript.close", "escape,q", "dismiss", "Go back", "back"),
    key("transcript.excerpt", "x,f8", "use('copy')", "Copy the excerpt"),
    key("transcript.down", "down,j", "move('event', 1)", "Move down"),
    key("transcript.up", "up,k", "move('event', -1)", "Move up"),
    key("transcript.page_down", "pagedown,f", "move('page', 1)", "A page down"),
    key("transcript.page_up", "pageup,b", "move('page', -1)", "A page up"),
    key("transcript.next_prompt", "right,]", "move('prompt', 1)", "Go to the next prompt"),
    key("transcript.previous_prompt", "left,[", "move('prompt', -1)", "Go to the prompt before"),
    key("transcript.start", "home,g", "move('end', -1)", "Go to the start"),
    key("transcript.end", "end,G", "move('end', 1)", "Go to the end, and follow a live session"),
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
