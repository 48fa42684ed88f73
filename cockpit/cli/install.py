"""cockpit install, cockpit uninstall."""

from __future__ import annotations

import os
from pathlib import Path

import click

from cockpit.cli.output import say, warn
from cockpit.errors import CockpitError
from cockpit.install.commands import runs_from_a_cache
from cockpit.install.compaction import OFF
from cockpit.install.edits import FileEdit, names_cockpit, plan, plan_removal
from cockpit.install.part import Choices
from cockpit.install.receipt import Receipts
from cockpit.install.targets import is_found, targets_of
from cockpit.parsers.hooks import HOOKED_AGENTS
from cockpit.parsers.wiring import Wiring, wirings
from cockpit.paths import Paths
from cockpit.settings import parse_level
from cockpit.workspace import Workspace

_DRY = "Dry run: nothing was written."
_agent_option = click.option(
    "--agent",
    "agents",
    type=click.Choice(HOOKED_AGENTS, case_sensitive=False),
    multiple=True,
    help="Only this agent. May be repeated.",
)
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change; write nothing.")


def _check_level(ctx: click.Context, option: click.Parameter, level: str | None) -> str | None:
    level = level and level.lower()
    if level not in (None, OFF):
        try:
            parse_level(level or "", 1)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None
    return level


@click.command()
@click.option("--all", "every", is_flag=True, help="Wire all six agents, not only Claude Code.")
@_agent_option
@click.option(
    "--statusline/--no-statusline",
    default=None,
    help="Add our status line to your own, or leave ours out.",
)
@click.option(
    "--rules/--no-rules", default=None, help="Give the short rules to new sessions and subagents."
)
@click.option(
    "--compact-at",
    metavar="POINT",
    callback=_check_level,
    help="Make Claude Code compact near this point: 50%, 100k, or off.",
)
@click.option(
    "--force", is_flag=True, help="Accept a hook event that your Claude Code seems too old for."
)
@_dry_run_option
def install(
    every: bool,
    agents: tuple[str, ...],
    statusline: bool | None,
    rules: bool | None,
    compact_at: str | None,
    force: bool,
    dry_run: bool,
) -> None:
    """Add the hooks, status line and MCP server to your agents.

    Your own settings stay as they are, and each file is backed up first. Run it again after an
    upgrade; earlier choices are kept.
    """
    workspace = Workspace.load()
    paths, choices = workspace.paths, Choices(statusline, rules, compact_at, force)
    chosen = wirings(workspace.places, HOOKED_AGENTS if every else agents or HOOKED_AGENTS[:1])
    if (statusline or compact_at) and not any(x.status_line_key or x.compactor for x in chosen):
        raise click.UsageError("--statusline and --compact-at are for Claude Code alone")
    receipts = Receipts.load(paths)
    try:
        plans = [
            [plan(x, receipts, choices) for x in targets_of(wiring, paths) if not x.is_spare]
            for wiring in chosen
        ]
    except CockpitError as error:
        raise CockpitError(f"{error}. Nothing was changed.") from None

    steps = []
    for wiring, edits in zip(chosen, plans, strict=True):
        _carry_out(wiring, edits, paths, dry_run)
        if any(edit.is_needed for edit in edits):
            steps.append(wiring.next_step)
    if dry_run:
        say(_DRY)
    elif steps:
        say("Still to do:")
        for step in ("Restart running agents, so that they load the change.", *filter(None, steps)):
            say(f"  - {step}")
        say("  - Run `cockpit doctor` to check it all.")
    _name_others(workspace, [wiring.agent for wiring in chosen], receipts)
    if runs_from_a_cache():
        warn("This cockpit runs from a cache that may be deleted. Use `uv tool install` instead.")


@click.command()
@_agent_option
@_dry_run_option
def uninstall(agents: tuple[str, ...], dry_run: bool) -> None:
    """Take cockpit out of every agent's settings.

    Your archive, notes and checkpoints stay.
    """
    workspace = Workspace.load(with_settings=False)
    receipts = Receipts.load(workspace.paths)
    faults, found, seen = [], False, set()
    for wiring in wirings(workspace.places, agents):
        edits: list[FileEdit] = []
        for target in targets_of(wiring, workspace.paths):
            seen.add(os.path.realpath(target.file.path))
            try:
                edits += filter(None, [plan_removal(target, receipts)])
            except (CockpitError, OSError) as error:
                faults.append(str(error))
        if edits:
            found = True
            _carry_out(wiring, edits, workspace.paths, dry_run)
    if faults:
        raise CockpitError(f"{'; '.join(faults)}. Mend that, and uninstall again.")
    elsewhere = [] if agents else _wired_elsewhere(seen, receipts)
    if found:
        say(_DRY if dry_run else f"Your data stays in {workspace.paths.data}")
    elif not elsewhere:
        say("cockpit is not installed in any agent's settings.")
    if elsewhere:
        say("cockpit is still in these, which the agents' variables do not point to now:")
        for path in elsewhere:
            say(f"  {path}")
        say("Set the variable, such as CLAUDE_CONFIG_DIR, as at the install, and uninstall again.")


def _wired_elsewhere(seen: set[str], receipts: Receipts) -> list[str]:
    return [x for x in receipts.files if os.path.realpath(x) not in seen and names_cockpit(Path(x))]


def _carry_out(wiring: Wiring, edits: list[FileEdit], paths: Paths, dry_run: bool) -> None:
    say(wiring.label)
    for edit in edits:
        file = edit.target.file
        backup = None if dry_run else edit.apply(wiring.agent, paths)
        say(f"  {file.path}")
        for change in edit.changes(file.parse(edit.text) if dry_run else file.read()):
            remark = f" ({change.remark})" if change.remark else ""
            say(f"    {change.part:12} {change.action}{remark}")
        if backup:
            say(f"    {'backup':12} {backup}")
        for line in edit.diff() if dry_run else ():
            say(f"    {line}")
    say()


def _name_others(workspace: Workspace, wired: list[str], receipts: Receipts) -> None:
    unwired = [
        wiring
        for wiring in wirings(workspace.places)
        if wiring.agent not in wired
        and is_found(wiring)
        and not any(str(x.file.path) in receipts.files for x in targets_of(wiring, workspace.paths))
    ]
    if unwired:
        options = " ".join(f"--agent {wiring.agent}" for wiring in unwired)
        say(f"Also found: {', '.join(wiring.label for wiring in unwired)}.")
        say(f"  Wire them with `cockpit install {options}`, or every agent with --all.")
