"""The first prompt of a session that takes over from a checkpoint, and the command to start it."""

import shutil
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.guidance.checkpoint_file import read_checkpoint
from cockpit.parsers import parser_for
from cockpit.text.display import clip_middle, one_line
from cockpit.text.reference import OPENING, as_reference
from cockpit.text.secrets import redact
from cockpit.text.translations import text

_QUOTED_BYTES = 12_000  # enough to go on with, and well within any limit on an argument


def handoff_prompt(path: Path, goal: str, language: str) -> str:
    """The first prompt. It quotes the file, which the agent may need a permission to read."""
    request = text("handoff", language, path=path)
    whole = redact(read_checkpoint(path))
    limit = _QUOTED_BYTES * len(whole) // max(1, len(whole.encode()))
    quoted = as_reference("checkpoint", clip_middle(whole, limit))
    # The goal comes first, so that it becomes the new session's title and goal.
    heading = f"{text('goal', language)}: {one_line(goal, 300)}" if goal else ""
    return "\n\n".join(filter(None, (heading, request, quoted)))


def handoff_command(agent: str, prompt: str) -> list[str]:
    if not (starter := parser_for(agent).start_command):
        raise CockpitError(
            f"cockpit cannot start {agent} with a prompt; choose another with --agent, "
            "or paste what --print gives"
        )
    if (shutil.which(starter[0]) or "").lower().endswith((".cmd", ".bat")):
        # npm's launchers on Windows hand it to cmd.exe, which would run parts of the quoted text.
        prompt = prompt.partition(f"\n\n{OPENING}")[0].rpartition("\n\n")[2]
    return [*starter, prompt]
