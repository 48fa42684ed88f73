"""Checks of what is installed in each agent's settings. Each command is proved by running it."""

from __future__ import annotations

import copy
from collections.abc import Iterator

from cockpit.doctor.diagnosis import Diagnosis, Status
from cockpit.doctor.probes import ProbeError, probe_hook, probe_server, probe_status_line
from cockpit.errors import CockpitError
from cockpit.install.commands import hook_words
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.edits import names_cockpit
from cockpit.install.hooks import HooksPart, HookTable
from cockpit.install.mcp_server import McpServer
from cockpit.install.part import Choices, Part
from cockpit.install.receipt import Receipt, Receipts
from cockpit.install.status_line import StatusLine
from cockpit.install.targets import Target, is_found, targets_of
from cockpit.parsers.hooks import HOOKED_AGENTS
from cockpit.parsers.shared.values import as_object
from cockpit.parsers.wiring import Obstacle, Wiring, wirings
from cockpit.text.display import plural
from cockpit.workspace import Workspace


def check_wiring(workspace: Workspace) -> Iterator[Diagnosis]:
    checker = _Checker(workspace)
    for wiring in wirings(workspace.places):
        diagnoses = list(checker.check(wiring))
        if any(diagnosis.status != "advice" for diagnosis in diagnoses):
            yield from diagnoses
        elif wiring.agent == HOOKED_AGENTS[0] or is_found(wiring):
            yield Diagnosis("advice", wiring.label, "cockpit is not installed", _install(wiring))


def check_compaction(workspace: Workspace) -> Iterator[Diagnosis]:
    files = Receipts.load(workspace.paths).files.items()
    ours = {path: {key: was.ours for key, was in x.replaced.items()} for path, x in files}
    for wiring in wirings(workspace.places):
        if wiring.compactor:
            for text, mend in wiring.compactor.pitfalls(workspace.cwd, ours):
                yield Diagnosis("warning", wiring.label, text, mend)


class _Checker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._receipts = workspace, Receipts.load(workspace.paths)
        self._proved: dict[str, str] = {}  # several agents start the same server

    def check(self, wiring: Wiring) -> Iterator[Diagnosis]:
        for target in targets_of(wiring, self._workspace.paths):
            try:
                yield from self._check_file(wiring, target)
            except (CockpitError, OSError) as error:
                status: Status = "fault" if names_cockpit(target.file.path) else "warning"
                mend = f"Correct the file. {_install(wiring)}"
                yield Diagnosis(status, wiring.label, str(error), mend)

    def _check_file(self, wiring: Wiring, target: Target) -> Iterator[Diagnosis]:
        config = target.file.read()
        receipt = self._receipts.files.get(str(target.file.path), Receipt())
        for part in target.parts:
            if part.ours(config, receipt):
                yield self._check_part(part, config, receipt)
                for text, mend in self._obstacles(part, config, receipt):
                    yield Diagnosis("warning", wiring.label, text, mend)
            elif isinstance(part, McpServer) and not target.is_spare:
                yield Diagnosis("advice", wiring.label, "no MCP server", _install(wiring))
            elif isinstance(part, HooksPart) and part.is_possible:
                yield Diagnosis("advice", wiring.label, "no hooks", _install(wiring))

    def _obstacles(self, part: Part, config: Config, receipt: Receipt) -> Iterator[Obstacle]:
        """Each reason why the agent would not run an installed part."""
        if isinstance(part, McpServer):
            entry = as_object(part.ours(config, receipt))
            if entry.get("enabled") is False:
                yield "the MCP server is disabled", "Delete `enabled` from its entry."
            for name, value in part.environment_of(entry).items():
                if not isinstance(value, str):
                    yield f"{name} in the MCP server's environment is not text", "Put it in quotes."
        elif isinstance(part, HooksPart):
            if doubt := part.wiring.doubt(as_object(config.get("hooks"))):
                yield doubt, f"Correct its name, or upgrade {part.wiring.label}."
            yield from part.wiring.obstacles(self._workspace.cwd, part.events(config))

    def _check_part(self, part: Part, config: Config, receipt: Receipt) -> Diagnosis:
        label, install = part.wiring.label, _install(part.wiring)
        try:
            proof = self._prove(part, config, receipt)
        except ProbeError as error:
            return Diagnosis("fault", label, f"{part.name} failed: {error}", install)
        renewed = copy.deepcopy(config)
        try:
            part.add(renewed, copy.deepcopy(receipt), Choices(force=True))
        except UnfitError as error:
            mend = "Correct that entry: the agent may ignore the whole file because of it."
            return Diagnosis("fault", label, f"{part.name}: {error}", mend)
        text = f"{part.name}: {proof}"
        if renewed == config:
            return Diagnosis("ok", label, text)
        if isinstance(part, HookTable) and part.lacks_only_extras(config, renewed):
            return Diagnosis("ok", label, f"{text}; this cockpit can use more events", install)
        text += ", but not as this cockpit would install"
        return Diagnosis("warning", label, text, install)

    def _prove(self, part: Part, config: Config, receipt: Receipt) -> str:
        ours = part.ours(config, receipt)
        if isinstance(part, HooksPart):
            versions = {probe_hook(list(words)) for words in set(map(tuple, part.launches(config)))}
            return f"{part.remark(config, receipt)}; cockpit {', '.join(versions)} answers"
        if isinstance(part, StatusLine):
            probe_status_line(hook_words(ours))
            return "runs"
        if isinstance(part, McpServer):
            environ = {name: str(value) for name, value in part.environment_of(ours).items()}
            launch = part.command_of(ours), environ
            if repr(launch) not in self._proved:
                self._proved[repr(launch)] = f"lists {plural(probe_server(*launch), 'tool')}"
            return self._proved[repr(launch)]
        return part.remark(config, receipt) or "changed by hand"


def _install(wiring: Wiring) -> str:
    option = "" if wiring.agent == HOOKED_AGENTS[0] else f" --agent {wiring.agent}"
    return f"Run `cockpit install{option}`."
