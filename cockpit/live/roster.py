"""The sessions side by side: their order, what tells them apart, and where they collide."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import Clash, SessionView
from cockpit.projects import project_name, relative_path
from cockpit.text.display import one_line

_LINGER_SECONDS = 120  # that a session keeps its row after it has ended


class Seating:
    """Keeps each running session in its row, whatever its state. A new one comes last."""

    def __init__(self) -> None:
        self._seats: list[SessionKey] = []

    def order(self, views: Sequence[SessionView], now: float, *, anew: bool) -> list[SessionView]:
        """Those without a team, then each team, then those that run no more.

        `anew` gives up the old rows, as long as sessions are still being read.
        """
        kept = [] if anew else self._seats
        staying = [
            view
            for view in sorted(views, key=lambda view: (view.project, view.started, view.id))
            if view.status.is_running
            or (view.key in kept and now - (view.status.since or 0) < _LINGER_SECONDS)
        ]
        keys = [view.key for view in staying]
        self._seats = [key for key in dict.fromkeys([*kept, *keys]) if key in keys]
        seats = {key: seat for seat, key in enumerate(self._seats)}
        at_work = {view.status.team for view in staying}

        def place(view: SessionView) -> tuple[bool, str, int, float]:
            team, seat = view.status.team, seats.get(view.key, len(seats))
            is_current = team in at_work if team else view.key in seats
            return not is_current, team, seat, -view.updated

        return sorted(views, key=place)


def told_apart(views: Sequence[SessionView]) -> list[SessionView]:
    """Tags each with the first of its name, branch, worktree and title that no other shares.

    One that runs gives way only to others that run.
    """

    def choices(view: SessionView) -> list[str]:
        folder = one_line(project_name(view.cwd))
        named = (view.tag or view.branch, folder if folder != view.project else "")
        return list(dict.fromkeys(filter(None, named)))

    def counted(rivals: Iterable[SessionView]) -> Counter[tuple[str, str]]:
        return Counter((v.project, tag) for v in rivals for tag in ("", *choices(v), v.title))

    among_all, among_running = counted(views), counted(v for v in views if v.status.is_running)
    tagged = []
    for view in views:
        shared = among_running if view.status.is_running else among_all
        tags = (tag for tag in (*choices(view), "", view.title) if shared[view.project, tag] == 1)
        tagged.append(replace(view, tag=next(tags, f"{view.id[-4:]} {view.title}")))
    return tagged


def clashes(views: Iterable[SessionView]) -> tuple[Clash, ...]:
    """The uncommitted files that several running sessions have edited, by their whole paths."""
    editors: dict[str, list[SessionView]] = defaultdict(list)
    for view in views:
        for path, change in view.summary.files.items() if view.status.is_running else ():
            if not change.committed:
                editors[path].append(view)
    files: dict[tuple[SessionKey, ...], list[str]] = defaultdict(list)
    for path, sessions in editors.items():
        if len(sessions) > 1:
            name = one_line(relative_path(path, sessions[0].cwd))
            files[tuple(session.key for session in sessions)].append(name)
    return tuple(Clash(keys, tuple(names)) for keys, names in files.items())
