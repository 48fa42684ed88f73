"""The sessions that touched or discussed a file."""

from __future__ import annotations

import os
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.history.archive import Session
from cockpit.projects import project_of, relative_path
from cockpit.search.engine import Searcher
from cockpit.search.filters import Filters, is_anchored, touches
from cockpit.search.results import Hit

Involvement = Literal["edited", "discussed", "read"]
_ORDER: tuple[Involvement, ...] = ("edited", "discussed", "read")
_NO_FILTERS = Filters()


class Blamed(Struct, frozen=True):
    session: Session
    how: Involvement
    transcript: int  # where to open it
    position: int
    said: Hit | None = None  # where the file is named in speech or in a command


def blame(
    searcher: Searcher, path: str, filters: Filters = _NO_FILTERS, limit: int = 20
) -> list[Blamed]:
    """Those that edited it come first, then those that discussed it, each the latest first."""
    archive, cwd = searcher.archive, searcher.workspace.cwd
    allowed = filters.transcripts(archive, cwd)
    found: dict[tuple[str, str], Blamed] = {}
    for number, agent, session_id, edited, position in sorted(
        touches(archive, path, cwd), key=lambda touch: touch[3]
    ):
        session = archive.owner(number) if allowed is None or number in allowed else None
        if session and (filters.covers(session.started) or filters.covers(session.updated)):
            found[agent, session_id] = Blamed(
                session, "edited" if edited else "read", number, position
            )

    name = _as_people_write_it(path, cwd).replace('"', " ")
    spoken = replace(filters, roles=("user", "assistant", "thinking", "tool_input"))
    answer = searcher.search(f'"{name}"', spoken, 5 * limit)
    for result in answer.results if answer.match == "exact" else ():
        hit, key = result.hits[0], (result.session.agent, result.session.id)
        known = found.get(key)
        if name.lower() not in hit.text.lower() or (known and hit.role == "tool_input"):
            continue
        if known and known.how == "edited":
            found[key] = replace(known, said=hit)
        else:
            found[key] = Blamed(result.session, "discussed", hit.transcript, hit.position, hit)
    ordered = sorted(found.values(), key=lambda x: (_ORDER.index(x.how), -x.session.updated))
    return ordered[:limit]


def _as_people_write_it(path: str, cwd: str) -> str:
    """From the root of its project."""
    path = os.path.expanduser(path)
    if not is_anchored(path):
        return path
    absolute = os.path.normpath(os.path.join(cwd, path))
    below = relative_path(absolute, project_of(cwd))
    return os.path.basename(absolute) if below == absolute else below
