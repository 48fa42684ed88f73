"""An episode: a problem, the attempts on it, what it cost, and how it ended."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from cockpit.analysis.clock import Cost
from cockpit.analysis.steps import Step, steps_text

Weight = Literal["major", "minor"]  # only what is major is worth the person's attention
# What a kind is to a problem. Among episodes of one weight, the first role names the problem.
Role = Literal["symptom", "attempts", "slip", "person"]


class Evidence(Struct, frozen=True, gc=False):
    position: int
    text: str  # one line


class Round(Struct, frozen=True):
    """A complaint, the cause given for it and the edits that followed. An episode may have many."""

    symptom: str
    error: str
    cause: str
    steps: tuple[Step, ...]


class Episode(Struct, frozen=True, omit_defaults=True):
    kind: str
    subject: str  # one line: the error, command, file, query or words that it is about
    count: int
    position: int  # of its first sign
    end: int  # the position of its last sign, or of what resolved it
    open: bool = False  # neither open nor resolved: the session moved on
    resolved: bool = False
    time: float | None = None
    last_time: float | None = None  # of its last sign
    command: str = ""  # the one that failed
    error: str = ""  # as it was last printed, the most telling line first
    cause: str = ""  # as the agent last stated it
    standing: Round | None = None  # the last one that nothing has disproved
    evidence: tuple[Evidence, ...] = ()
    attempts: tuple[Step, ...] = ()  # what did not help
    fix: tuple[Step, ...] = ()
    cost: Cost = Cost()
    label: str = "failed"
    role: Role = "symptom"
    weight: Weight = "minor"
    subagent: str = ""  # its id, or in a review its name; empty on the main thread

    @property
    def key(self) -> str:
        """Names it within its session for as long as it lasts, and holds none of its text."""
        place = "subagent" if self.subagent else self.position  # a review moves a subagent's
        return f"{self.kind}-{place}-{int(self.time or 0)}"

    @property
    def title(self) -> str:
        who = f"{self.subagent} (subagent) " if self.subagent else ""
        return f"{who}{self.label} {self.count}x {self.subject}"

    @property
    def status(self) -> Literal["open", "resolved", "unresolved"]:
        return "resolved" if self.resolved else "open" if self.open else "unresolved"

    @property
    def stuck(self) -> bool:
        return self.open and self.weight == "major" and self.role == "symptom"

    @property
    def fix_text(self) -> str | None:
        return steps_text(self.fix) or None


class Problem(Struct, frozen=True):
    """The episodes about one thing, which read as one item."""

    episodes: tuple[Episode, ...]

    @property
    def lead(self) -> Episode:
        return self.episodes[0]

    @property
    def position(self) -> int:
        return min(episode.position for episode in self.episodes)

    @property
    def end(self) -> int:
        return max(episode.end for episode in self.episodes)

    @property
    def open(self) -> bool:
        return not self.lead.resolved and any(episode.open for episode in self.episodes)

    @property
    def major(self) -> bool:
        return self.lead.weight == "major"

    @property
    def stuck(self) -> bool:
        return self.lead.stuck

    @property
    def cause(self) -> str:
        return next((episode.cause for episode in self.episodes if episode.cause), "")

    @property
    def cost(self) -> Cost:
        """That of its longest episode: they overlap, so a sum would count work twice."""
        costs = (episode.cost for episode in self.episodes)
        return max(costs, key=lambda cost: (cost.calls, cost.seconds))


def is_housekeeping(step: Step) -> bool:
    """Whether it only saves or publishes the work, which is no attempt at a problem."""
    saves = r"(?:cd \S+ && )?(?:git (?:-C \S+ )?(?:add|commit|push)\b|gh pr )"
    return step.verb == "ran" and re.match(saves, step.subject) is not None


def problems(episodes: Iterable[Episode]) -> list[Problem]:
    """The episodes grouped by what they are about, earliest first."""
    roles = get_args(Role)
    groups: list[list[Episode]] = []
    for episode in sorted(episodes, key=lambda e: (e.weight, roles.index(e.role), e.position)):
        if group := next((group for group in groups if _belongs(episode, group[0])), None):
            group.append(episode)
        else:
            groups.append([episode])
    return sorted((Problem(tuple(group)) for group in groups), key=lambda item: item.position)


def _belongs(episode: Episode, lead: Episode) -> bool:
    if episode.position > lead.end and not lead.open:
        return False
    if episode.end < lead.position or episode.subagent != lead.subagent:
        return False
    if (episode.role, lead.role) == ("attempts", "symptom"):
        return True
    if episode.role == lead.role != "slip":
        return episode.kind != lead.kind
    signs = {sign.position for sign in lead.evidence}
    return any(sign.position in signs for sign in episode.evidence)
