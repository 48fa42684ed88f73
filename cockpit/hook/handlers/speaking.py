"""What the hook says on a rarer occasion: a pure function of what it is given."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from cockpit.hook.handlers.recall import Recalled, newly_solved, review_key
from cockpit.hook.speech import Speech, given_mark, is_first_time
from cockpit.parsers import parser_for
from cockpit.projects import project_name
from cockpit.settings import Settings, parse_level
from cockpit.state.sessions import State
from cockpit.text.display import clip_middle, day, one_line
from cockpit.text.reference import as_reference
from cockpit.text.translations import text
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.analysis.session import Analysis
    from cockpit.analysis.struggle.episodes import Problem
    from cockpit.history.fixes import KnownFix
    from cockpit.notes.note import Match

_FIX_LIMIT = 1500
_INTRODUCTION = "History of this session up to its compaction:"


def speak(
    speech: Speech,
    state: State,
    analysis: Analysis | None,
    recalled: Recalled,
    settings: Settings,
    *,
    rules: bool = False,
) -> None:
    """Adds to the speech, and notes in the state what must not be said again."""
    occasion = speech.occasion
    if analysis and analysis.phase.heeded != state.heeded:
        speech.was_heeded = any(f"{x}:{state.heeded}" in state.told for x in ("any", "collapse"))
        state.heeded = analysis.phase.heeded
    # At a stop, text for the model would force another turn.
    if analysis and state.owes_checkpoint and occasion.kind != "stop":
        _give_checkpoint(speech, state, analysis, settings)
    # A resumed or forked session has the rules in its history. A compacted one has lost them.
    if (
        rules
        and occasion.kind in ("start", "subagent")
        and occasion.source not in ("resume", "fork")
    ):
        from cockpit.guidance.rules import short_rules

        words = short_rules(settings, state.language)
        speech.give_once(state, "rules", "", words, "installed with --rules")
    if lessons := recalled.lessons:
        words = "\n- ".join([text("lessons", state.language), *(_safe(x.text) for x in lessons)])
        quoted = [session for lesson in lessons for session in lesson.quoted]
        speech.give_once(state, "lessons", "", words, "you accepted them as private", *quoted)
    words, sessions = recalled.briefing
    if words:
        words = as_reference("history", words)
        speech.give_once(state, "briefing", "", words, "recall.briefing is on", *sessions)
    _give_notes(speech, state, recalled.notes)
    noted = {match.note.session for match in recalled.notes}  # a note says it better
    if (known := recalled.fix) and f"{known.agent}/{known.session}" not in noted:
        _give_fix(speech, state, known)
    if analysis and (occasion.kind == "stop" or occasion.source == "fork"):
        _suggest_note(speech, state, recalled.unnoted, settings)
        for problem in newly_solved(state, analysis):  # what a fork inherits is old news
            is_first_time(state.told, review_key(problem))
    may_ask = occasion.kind == "prompt" or occasion.source == "fork"
    if analysis and may_ask and settings.recall.ask_for_notes:
        _ask_for_note(speech, state, analysis, recalled.to_record)
    for warning in recalled.warnings:
        speech.tell("brief", warning.message, warning.kind)


def copy_settings(state: State, workspace: Workspace) -> None:
    """Puts the settings that every tool call needs into the state, for it reads no TOML."""
    hygiene, context = workspace.settings.hygiene, workspace.settings.context
    state.language = workspace.language
    state.compact_command = parser_for(state.agent).compact_command
    state.compact_calls, state.repeat_calls = hygiene.compact_calls, hygiene.repeat_calls
    state.repeat_unheeded = hygiene.repeat_unheeded
    state.quiet_seconds = 60 * hygiene.quiet_minutes
    state.zones = {"declining": _level(context.declining), "collapse": _level(context.collapse)}


def _level(level: str | int) -> str:
    is_share = "%" in str(level)
    return f"{parse_level(level, 10_000) / 100:g}%" if is_share else str(parse_level(level, 0))


def _give_checkpoint(speech: Speech, state: State, analysis: Analysis, settings: Settings) -> None:
    from cockpit.guidance.checkpoint import render_checkpoint

    state.owes_checkpoint = False
    if not settings.hygiene.checkpoint_after_compaction:
        return
    limit = settings.hygiene.checkpoint_characters
    limit -= len(as_reference("checkpoint", _INTRODUCTION)) + 2
    for length in (limit, limit * 2 // 3, limit // 3):  # the agent's room may be in bytes
        body = render_checkpoint(analysis, state.cwd, state.branch, state.language, length)
        words = as_reference("checkpoint", f"{_INTRODUCTION}\n\n{body}")
        if not body or speech.give("checkpoint", words, "the context was compacted"):
            return


def _give_notes(speech: Speech, state: State, matches: list[Match]) -> None:
    titles, occasion = [], speech.occasion
    for match in matches:
        if given_mark("note", match.note.key, occasion.subagent) in state.given:
            continue
        from cockpit.notes.render import note_for_model

        note = replace(match.note, title=_safe(match.note.title), body=_safe(match.note.body))
        why = _safe(f"the {'error' if occasion.kind == 'call' else 'prompt'} {match.why}")
        if speech.give_once(state, "note", note.key, note_for_model(note), why):
            titles.append(one_line(note.title, 70))
    if titles:
        speech.tell(
            "note", text("note", state.language, titles="; ".join(titles)), "a note matched"
        )


def _give_fix(speech: Speech, state: State, known: KnownFix) -> None:
    agent, when = parser_for(known.agent).label, day(known.time)
    origin = f"on {when} in {agent}, project {project_name(known.project)}"
    steps = clip_middle(_safe(known.text(state.cwd)), _FIX_LIMIT)
    words = as_reference("fix", f"Fixed before, {origin}, session {known.session}.\n{steps}")
    why = f"the same error was fixed {origin}"
    if speech.give_once(state, "fix", known.fix.signature, words, why, known.session):
        speech.tell(
            "fix", text("fix", state.language, day=when, agent=agent), f"the known fix {known.id}"
        )


def _suggest_note(speech: Speech, state: State, solved: list[Problem], settings: Settings) -> None:
    if solved and review_key(solved[-1]) not in state.told:
        episode, keys = solved[-1].lead, settings.app.keys
        review = keys.get("review", "s").partition(",")[0]
        draft = keys.get("review.note", "t").partition(",")[0]
        subject = one_line(episode.subject, 70)
        line = text("review", state.language, subject=subject, review=review, draft=draft)
        speech.tell("review", line, episode.kind)


def _ask_for_note(speech: Speech, state: State, analysis: Analysis, solved: list[Problem]) -> None:
    """Asks the model about the latest problem. What does not fit waits for the next prompt."""
    if solved and review_key(solved[-1], "ask") not in state.told:
        from cockpit.notes.request import note_request

        words = note_request(solved[-1].lead, state.id, state.language)
        if not speech.give("review", words, "recall.ask_for_notes is on"):
            return
    for problem in newly_solved(state, analysis, "ask"):
        is_first_time(state.told, review_key(problem, "ask"))


def _safe(words: str) -> str:
    from cockpit.text.secrets import safe_text

    return safe_text(words)
