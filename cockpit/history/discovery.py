"""Finds every agent's transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cockpit.parsers import all_parsers, parser_for
from cockpit.parsers.base import Parser, Places, Source
from cockpit.parsers.installed import is_installed
from cockpit.workspace import Workspace


class Store(Struct):
    """What one agent has on this machine."""

    parser: Parser
    roots: list[Path]
    sources: list[Source]
    problems: list[str]


def discover(
    workspace: Workspace,
    folders: Iterable[str] = (),
    parsers: Iterable[Parser] | None = None,
    *,
    with_copies: bool = True,
) -> list[Store]:
    """Each agent's transcripts. `folders` are projects, for an agent that keeps files there."""
    places = _places(workspace, folders, with_copies=with_copies)
    return [_store(parser, places) for parser in parsers or all_parsers()]


def discover_installed(
    workspace: Workspace, agents: Iterable[str], folders: Iterable[str] = ()
) -> list[Store]:
    """As `discover`, for those of the agents that have left a trace."""
    places = _places(workspace, folders, with_copies=True)
    installed = (agent for agent in agents if any(is_installed(agent, place) for place in places))
    return [_store(parser_for(agent), places) for agent in installed]


def _places(workspace: Workspace, folders: Iterable[str], *, with_copies: bool) -> list[Places]:
    known = tuple(dict.fromkeys((*workspace.places.folders, *filter(None, folders))))
    places = [replace(workspace.places, folders=known)]
    for root in workspace.settings.history.roots if with_copies else ():
        places.append(Places(Path(os.path.expanduser(root)).absolute(), {}, is_copy=True))
    return places


def _store(parser: Parser, places: list[Places]) -> Store:
    roots = list(dict.fromkeys(root for place in places for root in parser.roots(place)))
    problems: list[str] = []
    sources: dict[str, Source] = {}
    for root in roots:
        try:
            sources |= {source.key: source for source in parser.discover(root, problems)}
        except OSError as error:
            problems.append(f"{root}: {error.strerror or error}")
    return Store(parser, roots, list(sources.values()), problems)
