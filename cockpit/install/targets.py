"""The files of an agent that cockpit changes, each with the parts that it keeps there."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from cockpit.install.compaction import CompactionPoint
from cockpit.install.config_file import ConfigFile
from cockpit.install.hooks import HookFile, HookTable
from cockpit.install.mcp_server import McpServer
from cockpit.install.part import Part
from cockpit.install.status_line import StatusLine
from cockpit.parsers.wiring import Wiring
from cockpit.paths import Paths


class Target(Struct, frozen=True):
    file: ConfigFile
    parts: list[Part]
    is_spare: bool = False  # the agent reads it too, so it is cleaned, but never added to


def targets_of(wiring: Wiring, paths: Paths) -> list[Target]:
    path = wiring.folder / wiring.hooks_file
    if wiring.owns_hooks_file:
        first = Target(ConfigFile(path, "text"), [HookFile(wiring, paths)])
    else:
        first = Target(_settings_file(wiring, path), [HookTable(wiring, paths)])
    if wiring.status_line_key:
        first.parts.append(StatusLine(wiring, paths))
    if wiring.compactor:
        first.parts.append(CompactionPoint(wiring, paths))
    server, files = McpServer(wiring, paths), wiring.server_paths()
    if files == [path]:
        return [Target(first.file, [*first.parts, server])]
    chosen = next(filter(Path.exists, files), files[-1])
    return [first, *(Target(_settings_file(wiring, x), [server], x != chosen) for x in files)]


def is_found(wiring: Wiring) -> bool:
    return wiring.folder.is_dir() or wiring.program is not None


def _settings_file(wiring: Wiring, path: Path) -> ConfigFile:
    if path.suffix == ".toml":
        return ConfigFile(path, "toml")
    return ConfigFile(path, "jsonc" if wiring.allows_comments else "json")
