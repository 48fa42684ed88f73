"""What a fresh context is given: the checkpoint, the rules, and a briefing."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from cockpit.hook.handlers.context import HookContext
from cockpit.parsers import parser_for
from cockpit.text.reference import as_reference

if TYPE_CHECKING:
    from cockpit.hook.handlers.digest import Digest

_INTRODUCTION = "History of this session up to its compaction:"


def give_checkpoint(exchange: HookContext, digest: Digest) -> None:
    from cockpit.guidance.checkpoint import render_checkpoint

    with exchange.edited() as state:
        is_owed, state.owes_checkpoint = state.owes_checkpoint, False
    workspace = exchange.workspace
    settings = workspace.settings.hygiene
    if not is_owed or not settings.checkpoint_after_compaction:
        return
    limit = settings.checkpoint_characters - len(as_reference("checkpoint", _INTRODUCTION)) - 2
    episodes = digest.analysis.struggle.episodes
    if body := render_checkpoint(
        digest.analysis.progress, episodes, state.cwd, workspace.language, limit
    ):
        words = as_reference("checkpoint", f"{_INTRODUCTION}\n\n{body}")
        exchange.reply.give("checkpoint", words, "the context was compacted")


def give_rules(exchange: HookContext) -> None:
    """A resumed or forked session has them in its history. A compacted one has lost them."""
    if exchange.invocation.rules and exchange.payload.text("source") not in ("resume", "fork"):
        from cockpit.guidance.rules import short_rules

        rules = short_rules(exchange.workspace.settings, exchange.workspace.language)
        exchange.give_once("rules", "", rules, "installed with --rules")


def give_briefing(exchange: HookContext) -> None:
    is_new = exchange.payload.text("source") in ("startup", "clear")
    if is_new and exchange.workspace.settings.recall.briefing and not exchange.state.off_record:
        from cockpit.hook.handlers.briefing import briefing

        words, sessions = briefing(exchange.workspace, exchange.state)
        if words:
            reference = as_reference("history", words)
            exchange.give_once("briefing", "", reference, "recall.briefing is on", *sessions)


def find_agent(exchange: HookContext) -> None:
    """Gemini CLI is the hook's ancestor. Claude Code names its process; Codex shares a server."""
    if exchange.state.agent == "gemini":
        from cockpit.terminal.processes import find_program, lineage

        programs, cwd = parser_for("gemini").programs, exchange.state.cwd
        nearest = lineage(os.getppid())[:2]  # a shell stands between
        agents = [pid for pid in nearest if find_program(pid, programs, cwd) == pid]
        with exchange.edited() as state:
            state.pid = next(iter(agents), None)
