"""Checks of what is installed in each agent's settings. Each command is proved by running it."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from cockpit.doctor.findings import Finding, Status
from cockpit.doctor.probes import ProbeError, probe_hook, probe_server, probe_status_line
from cockpit.doctor.switches import switched_off
from cockpit.errors import CockpitError
from cockpit.install.agents import WIRINGS, Target, Wiring
from cockpit.install.commands import hook_words
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.edits import names_cockpit
from cockpit.install.hooks import Hooks
from cockpit.install.mcp_server import McpServer
from cockpit.install.part import Choices, Part
from cockpit.install.receipt import FileReceipt, Receipt
from cockpit.install.status_line import StatusLine
from cockpit.text.display import plural
from cockpit.workspace import Workspace


def check_wiring(workspace: Workspace) -> Iterator[Finding]:
    checker = _Checker(Receipt.load(workspace.paths))
    for wiring in (make(workspace) for make in WIRINGS.values()):
        findings = list(checker.check(wiring))
        if any(finding.status != "advice" for finding in findings):
            yield from findings
        elif wiring.agent == "claude" or wiring.is_found(workspace):
            yield Finding("advice", wiring.label, "cockpit is not installed", _install(wiring))


class _Checker:
    def __init__(self, receipts: Receipt) -> None:
        self._receipts = receipts
        self._proved: dict[str, str] = {}  # several agents start the same server

    def check(self, wiring: Wiring) -> Iterator[Finding]:
        for target in wiring.targets:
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
                for text, mend in switched_off(wiring, part, config):
                    yield Finding("warning", wiring.label, text, mend)
            elif isinstance(part, McpServer) and not target.is_spare:
                yield Finding("advice", wiring.label, "no MCP server", _install(wiring))
            elif isinstance(part, Hooks) and part.has_posix_shell:
                yield Finding("advice", wiring.label, "no hooks", _install(wiring))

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
            text = f"{part.name}: {proof}, but not as this cockpit would install"
            return Finding("warning", wiring.label, text, _install(wiring))
        return Finding("ok", wiring.label, f"{part.name}: {proof}")

    def _prove(self, part: Part, config: Config, receipt: FileReceipt) -> str:
        ours = part.ours(config, receipt)
        if isinstance(part, Hooks):
            versions = {probe_hook(command) for command in {x["command"] for x in ours.values()}}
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
    option = "" if wiring.agent == "claude" else f" --agent {wiring.agent}"
    return f"Run `cockpit install{option}`."
