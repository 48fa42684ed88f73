"""Checks of what is installed in each agent's settings. Each command is proved by running it."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from cockpit.doctor.findings import Finding, Status
from cockpit.doctor.probes import ProbeError, probe_hook, probe_server, probe_status_line
from cockpit.errors import CockpitError
from cockpit.install.commands import hook_words
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.edits import names_cockpit
from cockpit.install.hooks import Hooks, HookTable
from cockpit.install.mcp_server import McpServer
from cockpit.install.part import Choices, Part
from cockpit.install.receipt import FileReceipt, Receipt
from cockpit.install.status_line import StatusLine
from cockpit.install.targets import Target, is_found, targets_of
from cockpit.parsers.hooks import HOOKED_AGENTS
from cockpit.parsers.shared.values import as_object
from cockpit.parsers.wiring import Obstacle, Wiring, wirings
from cockpit.text.display import plural
from cockpit.workspace import Workspace


def check_wiring(workspace: Workspace) -> Iterator[Finding]:
    checker = _Checker(workspace)
    for wiring in wirings(workspace.places):
        findings = list(checker.check(wiring))
        if any(finding.status != "advice" for finding in findings):
            yield from findings
        elif wiring.agent == HOOKED_AGENTS[0] or is_found(wiring):
            yield Finding("advice", wiring.label, "cockpit is not installed", _install(wiring))


def check_compaction(workspace: Workspace) -> Iterator[Finding]:
    files = Receipt.load(workspace.paths).files.items()
    ours = {path: {key: was.ours for key, was in x.replaced.items()} for path, x in files}
    for wiring in wirings(workspace.places):
        for text, mend in (
            wiring.compactor.pitfalls(workspace.cwd, ours) if wiring.compactor else ()
        ):
            yield Finding("warning", wiring.label, text, mend)


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._receipts = workspace, Receipt.load(workspace.paths)
        self._proved: dict[str, str] = {}  # several agents start the same server

    def check(self, wiring: Wiring) -> Iterator[Finding]:
        for target in targets_of(wiring, self._workspace.paths):
            try:
                yield from self._check_file(wiring, target, target.file.read())
            except (CockpitError, OSError) as error:
                status: Status = "fault" if names_cockpit(target.file.path) else "warning"
                mend = f"Correct the file. {_install(wiring)}"
                yield Finding(status, wiring.label, str(error), mend)

    def _check_file(self, wiring: Wiring, target: Target, config: Config) -> Iterator[Finding]:
        receipt = self._receipts.files.get(str(target.file.path), FileReceipt())
        for part in target.parts:
            if part.ours(config, receipt):
                yield self._check_part(wiring, part, config, receipt)
                for text, mend in self._obstacles(part, config):
                    yield Finding("warning", wiring.label, text, mend)
            elif isinstance(part, McpServer) and not target.is_spare:
                yield Finding("advice", wiring.label, "no MCP server", _install(wiring))
            elif isinstance(part, Hooks) and part.is_possible:
                yield Finding("advice", wiring.label, "no hooks", _install(wiring))

    def _obstacles(self, part: Part, config: Config) -> Iterator[Obstacle]:
        """Each reason why the agent would not run an installed part."""
        if isinstance(part, McpServer):
            if as_object(part.ours(config, FileReceipt())).get("enabled") is False:
                yield "the MCP server is disabled", "Delete `enabled` from its entry."
        elif isinstance(part, Hooks):
            if doubt := part.wiring.doubt(as_object(config.get("hooks"))):
                yield doubt, f"Correct its name, or upgrade {part.wiring.label}."
            yield from part.wiring.obstacles(self._workspace.cwd, part.events(config))

    def _check_part(
        self, wiring: Wiring, part: Part, config: Config, receipt: FileReceipt
    ) -> Finding:
        try:
            proof = self._prove(part, config, receipt)
        except ProbeError as error:
            return Finding("fault", wiring.label, f"{part.name} failed: {error}", _install(wiring))
        renewed = copy.deepcopy(config)
        try:
            part.add(renewed, copy.deepcopy(receipt), Choices(force=True))
        except UnfitError as error:
            mend = "Correct that entry: the agent may ignore the whole file because of it."
            return Finding("fault", wiring.label, f"{part.name}: {error}", mend)
        if renewed != config:
            if isinstance(part, HookTable) and part.lacks_only_extras(config, renewed):
                text = f"{part.name}: {proof}; this cockpit can use more events"
                return Finding("ok", wiring.label, text, _install(wiring))
            text = f"{part.name}: {proof}, but not as this cockpit would install"
            return Finding("warning", wiring.label, text, _install(wiring))
        return Finding("ok", wiring.label, f"{part.name}: {proof}")

    def _prove(self, part: Part, config: Config, receipt: FileReceipt) -> str:
        ours = part.ours(config, receipt)
        if isinstance(part, Hooks):
            versions = {probe_hook(list(words)) for words in set(map(tuple, part.launches(config)))}
            return f"{part.remark(config, receipt)}; cockpit {', '.join(versions)} answers"
        if isinstance(part, StatusLine):
            probe_status_line(hook_words(ours))
            return "runs"
        if isinstance(part, McpServer):
            launch = part.command_of(ours), part.environment_of(ours)
            if repr(launch) not in self._proved:
                self._proved[repr(launch)] = f"lists {plural(probe_server(*launch), 'tool')}"
            return self._proved[repr(launch)]
        return part.remark(config, receipt) or "changed by hand"


def _install(wiring: Wiring) -> str:
    option = "" if wiring.agent == HOOKED_AGENTS[0] else f" --agent {wiring.agent}"
    return f"Run `cockpit install{option}`."
