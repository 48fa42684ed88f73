"""The transcript screen's keys, in the footer's order, and its marks."""

from __future__ import annotations

from cockpit.widgets.common.keys import bind

BINDINGS = [
    bind("transcript.next", "n,f3", "step(1)", "Go to the next match", "next"),
    bind("transcript.previous", "N,f2", "step(-1)", "Go to the match before"),
    bind(
        "transcript.paste",
        "p,f4",
        "use('paste')",
        "Tell an agent: paste an excerpt if it is idle, else queue it",
        "tell",
    ),
    bind("transcript.talk", "v,tab", "talk", "Show prompts and replies alone, or all", "view"),
    bind("transcript.files", "d,f9", "files", "List the files that it changed", "files"),
    bind("transcript.copy", "y,f5", "copy", "Copy what is under the cursor", "copy"),
    bind(
        "transcript.parent",
        "u,backspace",
        "parent",
        "Leave the subagent for the main session",
        "main",
    ),
    bind("transcript.resume", "r,f7", "use('resume')", "Resume the session in its agent", "resume"),
    bind("transcript.export", "e,f6", "use('export')", "Export the session as Markdown", "export"),
    bind("transcript.find", "/,ctrl+f", "find", "Find in this session", "find"),
    bind("transcript.fold", "enter,space", "fold", "Fold or unfold", "fold"),
    bind("transcript.close", "escape,q", "dismiss", "Go back", "back"),
    bind("transcript.excerpt", "x,f8", "use('copy')", "Copy the excerpt"),
    bind("transcript.down", "down,j", "move('event', 1)", "Move down"),
    bind("transcript.up", "up,k", "move('event', -1)", "Move up"),
    bind("transcript.page_down", "pagedown,f", "move('page', 1)", "A page down"),
    bind("transcript.page_up", "pageup,b", "move('page', -1)", "A page up"),
    bind("transcript.next_prompt", "right,]", "move('prompt', 1)", "Go to the next prompt"),
    bind("transcript.previous_prompt", "left,[", "move('prompt', -1)", "Go to the prompt before"),
    bind("transcript.start", "home,g", "move('end', -1)", "Go to the start"),
    bind("transcript.end", "end,G", "move('end', 1)", "Go to the end, and follow a live session"),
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
