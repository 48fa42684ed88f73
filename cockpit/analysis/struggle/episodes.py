"""An episode: a problem, the attempts on it, what it cost, and how it ended."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from cockpit.analysis.steps import Step, steps_text
from cockpit.text.display import duration, plural, token_count

Kind = Literal[
    "failure_loop",
    "edit_churn",
    "rerun",
    "search_loop",
    "path_confusion",
    "rejected_retry",
    "re_ask",
    "user_correction",
]
Weight = Literal["major", "minor"]  # only what is major is worth the person's attention
# In order of weight: the first kind among a problem's episodes names the problem.
LABELS: dict[Kind, str] = {
    "failure_loop": "failed",
    "edit_churn": "reworked",
    "rerun": "reran",
    "search_loop": "searched",
    "path_confusion": "missed paths",
    "rejected_retry": "retried refused",
    "re_ask": "asked again",
    "user_correction": "corrected",
}
_ATTEMPTS_AT_A_FIX = {"edit_churn", "search_loop"}
_ABOUT_THE_PERSON = {"rejected_retry", "re_ask", "user_correction"}


class Cost(Struct, frozen=True, gc=False):
    seconds: float = 0  # at work, so without the waits for a prompt
    tokens: int = 0  # added to the context
    calls: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds, self.tokens + other.tokens, self.calls + other.calls
        )

    def __sub__(self, other: "Cost") -> "Cost":
        return self + Cost(-other.seconds, -other.tokens, -other.calls)

    def __str__(self) -> str:
        """Such as `4m, 12k tokens, 9 calls`, less what the agent does not record."""
        parts = (
            self.seconds >= 1 and duration(self.seconds),
            self.tokens and f"{token_count(self.tokens)} tokens",
            self.calls and plural(self.calls, "call"),
        )
        return ", ".join(part for part in parts if part)


class Evidence(Struct, frozen=True, gc=False):
    position: int
    text: str  # one line


class Episode(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    subject: str  # one line: the error, command, file, query or words that it is about
    count: int
    position: int  # of its first sign
    end: int  # the position of its last sign, or of what resolved it
    open: bool = False  # neither open nor resolved: the session moved on
    resolved: bool = False
    time: float | None = None
    command: str = ""  # the one that failed
    error: str = ""  # as it was last printed, the most telling line first
    evidence: tuple[Evidence, ...] = ()
    attempts: tuple[Step, ...] = ()  # what did not help
    fix: tuple[Step, ...] = ()
    cost: Cost = Cost()
    weight: Weight = "minor"
    subagent: str = ""  # its name, or else its id; empty on the main thread

    @property
    def key(self) -> str:
        """Names it within its session for as long as it lasts, and holds none of its text."""
        return f"{self.kind}-{self.position}-{int(self.time or 0)}"

    @property
    def title(self) -> str:
        return f"{LABELS[self.kind]} {self.count}x {self.subject}"

    @property
    def status(self) -> Literal["open", "resolved", "unresolved"]:
        return "resolved" if self.resolved else "open" if self.open else "unresolved"

    @property
    def stuck(self) -> bool:
        return self.open and self.weight == "major" and self.kind == "failure_loop"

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
        return any(episode.weight == "major" for episode in self.episodes)

    @property
    def stuck(self) -> bool:
        return self.lead.stuck

    @property
    def cost(self) -> Cost:
        """That of its longest episode: they overlap, so a sum would count work twice."""
        costs = (episode.cost for episode in self.episodes)
        return max(costs, key=lambda cost: (cost.calls, cost.seconds))


def problems(episodes: Iterable[Episode]) -> list[Problem]:
    """The episodes grouped by what they are about, earliest first."""
    weight = list(LABELS)
    groups: list[list[Episode]] = []
    for episode in sorted(episodes, key=lambda e: (weight.index(e.kind), e.position)):
        if group := next((group for group in groups if _belongs(episode, group[0])), None):
            group.append(episode)
        else:
            groups.append([episode])
    return sorted((Problem(tuple(group)) for group in groups), key=lambda item: item.position)


def _belongs(episode: Episode, lead: Episode) -> bool:
    if episode.position > lead.end and not lead.open:
        return False
    if episode.end < lead.position:
        return False
    if episode.kind in _ATTEMPTS_AT_A_FIX and lead.kind in ("failure_loop", "edit_churn"):
        return True
    if {episode.kind, lead.kind} <= _ABOUT_THE_PERSON:
        return episode.kind != lead.kind
    signs = {sign.position for sign in lead.evidence}
    return any(sign.position in signs for sign in episode.evidence)
