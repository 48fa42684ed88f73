"""A project's lessons, and what the person can do with one."""

from __future__ import annotations

import os
import time
from collections import Counter, defaultdict
from contextlib import suppress
from math import inf
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.fixes import Failure
from cockpit.analysis.guards import goes_round_a_guard
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.findings import Findings, Found, read_findings
from cockpit.history.fixes import short_hash
from cockpit.history.lessons.decisions import Decision, Status, changing_decisions, read_decisions
from cockpit.history.lessons.instructions import (
    FileChange,
    file_change,
    instruction_files,
    instructions_of,
    is_covered,
)
from cockpit.history.lessons.slips import FEWEST_SESSIONS, Slip, find_slips
from cockpit.history.lessons.wording import worded
from cockpit.projects import folder_key, is_same_folder
from cockpit.text.display import day, plural
from cockpit.text.secrets import safe_line
from cockpit.workspace import Workspace

NONE_FOUND = f"No lessons: no slip has struck in {FEWEST_SESSIONS} sessions. That is usual."

_LONGEST_TEXT = 500
_DONE: dict[Status, str] = {
    "new": "It waits for your decision.",
    "accepted": "Accepted. Sessions that start from now on read it.",
    "private": "Kept private. The hook gives it at the start of this project's sessions.",
    "dismissed": "Dismissed. Undo brings it back.",
}
_ORDER: tuple[Status, ...] = ("new", "accepted", "private", "dismissed")
_GIVEN: tuple[Status, ...] = ("accepted", "private")  # the agents have it


class Count(Struct, frozen=True):
    failures: int
    sessions: int  # all in that time, with or without a failure

    def __str__(self) -> str:
        return f"{plural(self.failures, 'failure')} in {plural(self.sessions, 'session')}"


class Lesson(Struct, frozen=True):
    decision: Decision  # as it stands, or as it would be stored
    failures: list[Found[Failure]]  # the oldest first
    before: Count | None = None  # the agents had it
    since: Count | None = None

    @property
    def sessions(self) -> list[str]:
        return list(dict.fromkeys(one.session for one in self.failures))

    @property
    def standing(self) -> str:
        """Its status and its figures, in a line."""
        decision = self.decision
        if not self.since:
            last = f", last {day(self.failures[-1].time)}" if self.failures else ""
            return f"{decision.status} · {Count(len(self.failures), len(self.sessions))}{last}"
        place = ", ".join(Path(file).name for file in decision.files)
        status = f"in {place}" if place else decision.status
        return f"{status} since {day(decision.time)} · before: {self.before} · since: {self.since}"


class Plan(Struct, frozen=True):
    """A decision, and the changes to the project's files that go with it. Nothing is done yet."""

    decision: Decision
    changes: list[FileChange]

    @property
    def diff(self) -> list[str]:
        return [line for change in self.changes for line in change.diff]

    @property
    def outcome(self) -> str:
        return _DONE[self.decision.status]


class LessonBook:
    def __init__(self, workspace: Workspace, archive: Archive) -> None:
        self._workspace, self._archive = workspace, archive
        self._is_pooled = workspace.settings.recall.scope == "all"

    def lessons(self, project: str | None) -> list[Lesson]:
        """The lessons of one project or of all, those that wait for a decision first."""
        decisions = read_decisions(self._workspace.paths)
        offered = (self._lesson(place, slip, decisions) for place, slip in self._slips(project))
        lessons = {lesson.decision.id: lesson for lesson in offered if lesson}
        for one in decisions:  # one whose slip is no longer found can still be undone
            is_here = not project or is_same_folder(project, one.project)
            if one.status in _GIVEN and is_here and not self._workspace.excludes(one.project):
                lessons.setdefault(one.id, Lesson(one, []))
        return sorted(lessons.values(), key=lambda lesson: _ORDER.index(lesson.decision.status))

    def struck(
        self, sessions: list[Session], since: float | None = None, until: float | None = None
    ) -> list[Lesson]:
        """The lessons whose slips these sessions made in the period, the most frequent first."""
        ids, projects = {one.id for one in sessions}, {one.project for one in sessions}

        def count(lesson: Lesson) -> int:
            times = (one.time for one in lesson.failures if one.session in ids)
            return sum((since or 0) <= time < (until or inf) for time in times)

        with suppress(CockpitError):  # a damaged file, which `lessons` reports
            found = self.lessons(projects.pop() if len(projects) == 1 else None) if ids else []
            found = [x for x in found if x.decision.status != "dismissed" and count(x)]
            return sorted(found, key=count, reverse=True)
        return []

    def find(self, id_or_prefix: str, project: str) -> Lesson:
        """The one lesson whose id starts so, here or else in any project. Raises CockpitError."""
        wanted = id_or_prefix.strip().lower()
        for place in (project, None):
            found = [x for x in self.lessons(place) if wanted and x.decision.id.startswith(wanted)]
            if len(found) > 1:
                raise CockpitError(f"{wanted!r} starts the ids of {len(found)} lessons")
            if found:
                return found[0]
        raise CockpitError(f"no lesson has the id {wanted!r}; `cockpit lessons --all` lists them")

    def plan(self, lesson: Lesson, status: Status | None, text: str | None = None) -> Plan:
        """Plans to give it a status, other words or both. The status "new" undoes a decision."""
        old = lesson.decision
        status = status or ("new" if old.status == "dismissed" else old.status)
        words = old.text if text is None else _checked(text)
        files = old.files if status == "accepted" else []
        if status == "accepted" and not files:
            files = [str(x) for x in instruction_files(old.project, _agents(lesson.failures))]
        changes = [
            file_change(old.project, Path(x), old.text, words if x in files else "")
            for x in dict.fromkeys([*files, *filter(os.path.exists, old.files)])
        ]
        created = [x for x in files if x in old.created or not os.path.exists(x)]
        since = (old.time if old.status in _GIVEN else time.time()) if status in _GIVEN else 0
        new = replace(old, status=status, text=words, time=since, files=files, created=created)
        return Plan(new, changes)

    def carry_out(self, plan: Plan) -> None:
        decision = plan.decision
        for change in plan.changes:
            change.saved.check_writable()
        with changing_decisions(self._workspace.paths) as decisions:
            created = decisions[decision.id].created if decision.id in decisions else []
            for change in plan.changes:
                change.write(was_ours=str(change.saved.path) in created)
            is_dismissed = decision.status == "dismissed"  # then it needs no text, for good
            bare = Decision(decision.id, decision.status, decision.marks)
            decisions[decision.id] = bare if is_dismissed else decision

    def _slips(self, project: str | None) -> list[tuple[str, Slip]]:
        """The slips, each with its project. Where fixes cross projects, so do their counts."""
        paths = self._workspace.paths
        if self._is_pooled:
            slips = find_slips(paths, read_findings(paths, None, None))
            if project:
                return [(project, x) for x in slips if folder_key(project) in _projects(x)]
            return [(Counter(y.project for y in x.calls).most_common(1)[0][0], x) for x in slips]
        everything = read_findings(paths, None, project)
        groups: defaultdict[str, Findings] = defaultdict(Findings)
        for failure in everything.failures:
            groups[folder_key(failure.project)].failures.append(failure)
        for fix in everything.fixes:
            groups[folder_key(fix.project)].fixes.append(fix)
        groups.pop("", None)
        return [
            (x.failures[-1].project, x) for own in groups.values() for x in find_slips(paths, own)
        ]

    def _lesson(self, project: str, slip: Slip, decisions: list[Decision]) -> Lesson | None:
        calls, wording = slip.calls, worded(slip, self._workspace.language)
        keys = [*(one.finding.signature for one in slip.failures), str(calls[0].time)]
        marks = [short_hash(folder_key(project), key) for key in dict.fromkeys(keys)]
        offer = Decision(marks[0], "new", marks, 0, project, wording.text, wording.quoted)
        decision = next((one for one in decisions if {*marks} & {*one.marks}), offer)
        if decision.status == "dismissed":
            return Lesson(replace(offer, id=decision.id, status="dismissed"), calls)
        if decision.status != "new":
            return Lesson(decision, calls, *self._counts(decision, calls))
        is_told = is_covered(wording, instructions_of(project, _agents(calls)))
        return None if is_told or goes_round_a_guard(wording.text) else Lesson(decision, calls)

    def _counts(self, decision: Decision, calls: list[Found[Failure]]) -> tuple[Count, Count]:
        """Its failures in the sessions that began before the decision, and in those since."""
        place = folder_key(decision.project)
        struck = Counter(one.session for one in calls if folder_key(one.project) == place)
        sql = "SELECT session, project, started FROM transcripts"
        rows = self._archive.rows(
            f"{sql} WHERE subagent = '' AND NOT hidden AND updated >= ?", calls[0].time
        )
        periods: tuple[list[int], list[int]] = [], []
        for session, project, started in rows:
            if folder_key(project) == place:
                periods[started >= decision.time].append(struck[session])
        return Count(sum(periods[0]), len(periods[0])), Count(sum(periods[1]), len(periods[1]))


def _checked(text: str) -> str:
    line = safe_line(text, _LONGEST_TEXT + 1)
    if not 0 < len(line) <= _LONGEST_TEXT:
        raise CockpitError(f"a lesson is one line of 1 to {_LONGEST_TEXT} characters")
    return line


def _agents(failures: list[Found[Failure]]) -> set[str]:
    return {one.agent for one in failures} or {""}


def _projects(slip: Slip) -> set[str]:
    return {folder_key(one.project) for one in slip.failures}
