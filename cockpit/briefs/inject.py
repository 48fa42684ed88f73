"""Adding the working rules to a brief."""

from __future__ import annotations

import shlex

from cockpit.guidance.checkpoint_file import checkpoint_path
from cockpit.guidance.rules import short_rules
from cockpit.text import translations
from cockpit.text.section import RULES
from cockpit.workspace import Workspace


def inject_rules(text: str, task_id: str = "", *, workspace: Workspace | None = None) -> str:
    """The brief with the rules and the checkpoint's path at its end: once, however often called."""
    workspace = workspace or Workspace.load()
    command = shlex.join(["cockpit", "checkpoint", *(["--task", task_id] if task_id else [])])
    path = _checkpoint_path(workspace, task_id)
    checkpoint = translations.text(
        "brief.checkpoint", workspace.language, command=command, path=path
    )
    return RULES.put(text, f"{short_rules(workspace.settings, workspace.language)}\n{checkpoint}")


def _checkpoint_path(workspace: Workspace, task_id: str) -> str:
    """The path to name. One in the project stays relative, for another checkout may be used."""
    path = checkpoint_path(workspace, workspace.cwd, "", task_id)  # which also checks the id
    if template := workspace.settings.hygiene.checkpoint_path:
        return template.replace("{task_id}", task_id or "{session_id}")
    return str(path if task_id else path.parent)
