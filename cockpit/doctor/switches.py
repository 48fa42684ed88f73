"""Settings of the agents' own that defeat what is installed, or what the person meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from cockpit.doctor.findings import Finding
from cockpit.install.agents import Wiring
from cockpit.install.compaction import PERCENT_KEY
from cockpit.install.config_file import Config, ConfigFile
from cockpit.install.hooks import ClaudeHooks, Hooks
from cockpit.install.mcp_server import McpServer
from cockpit.install.part import Part
from cockpit.install.receipt import FileReceipt, Receipt
from cockpit.model import Usage
from cockpit.parsers.claude.window import DEFAULT_MODEL, PERCENT_VARIABLE, config_folder, scale_of
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.values import as_object
from cockpit.text.display import token_count
from cockpit.workspace import Workspace


def switched_off(wiring: Wiring, part: Part, config: Config) -> Iterator[tuple[str, str]]:
    """Each reason why the agent would not run an installed part, with its remedy."""
    if isinstance(part, McpServer):
        if as_object(part.ours(config, FileReceipt())).get("enabled") is False:
            yield "the MCP server is disabled", "Delete `enabled` from its entry."
    elif isinstance(part, Hooks):
        if config.get("disableAllHooks") is True:
            yield "all hooks are turned off", "Delete disableAllHooks from its settings."
        if as_object(config.get("hooksConfig")).get("enabled") is False:
            yield "all hooks are turned off", "Delete hooksConfig.enabled from its settings."
        if isinstance(part, ClaudeHooks) and (doubt := part.unknown_name(config["hooks"])):
            yield doubt, "Correct its name, unless your version of Claude Code knows it."
        if wiring.agent == "codex" and not _codex_trusts(
            wiring.folder, part.ours(config, FileReceipt())
        ):
            yield "the hooks are not trusted yet", wiring.next_step


def check_percent_override(workspace: Workspace) -> Iterator[Finding]:
    """Of the places that can set the variable, the one that wins is named."""
    user = config_folder(workspace.places) / "settings.json"
    project = [Path(workspace.cwd, ".claude", f"settings{x}.json") for x in (".local", "")]
    layers = {str(path): as_object(read_object(path).get("env")) for path in (*project, user)}
    layers["the environment"] = dict(workspace.places.environ)
    place = next((name for name, layer in layers.items() if layer.get(PERCENT_VARIABLE)), None)
    if place is None:
        return
    value = layers[place][PERCENT_VARIABLE]
    replaced = Receipt.load(workspace.paths).files.get(place, FileReceipt()).replaced
    if PERCENT_KEY in replaced and replaced[PERCENT_KEY].ours == value:
        return
    scale = scale_of(Usage(tokens=0, model=DEFAULT_MODEL), workspace.places, workspace.cwd)
    effect = f"near {token_count(scale.compacts_at)} tokens" if scale.compacts_at else "never"
    yield Finding(
        "warning",
        "Claude Code",
        f"{PERCENT_VARIABLE}={value} is set by hand, in {place}. Without a window, it counts "
        "from the full 1M and can make compaction come later. "
        f"The default model now compacts {effect}",
        "Remove it, and run `cockpit install --compact-at 50%` with the point that you want.",
    )


def _codex_trusts(folder: Path, hooks: Iterable[tuple[str, int]]) -> bool:
    """Codex keeps a hash for each approved hook, under a name such as FILE:post_tool_use:0:0."""
    config = ConfigFile(folder / "config.toml", "toml").read()
    approved = " ".join(as_object(as_object(config.get("hooks")).get("state"))).replace("_", "")
    return all(f"hooks.json:{event.lower()}:" in approved for event, _ in hooks)
