"""The one fold over a session's events, which all that shows or says anything reads."""

from collections.abc import Iterable

from msgspec import Struct, field

from cockpit.analysis.actions import Action, Actions
from cockpit.analysis.activity import Activity
from cockpit.analysis.checks import Checks
from cockpit.analysis.context_usage import ContextUsage
from cockpit.analysis.phase import Phase
from cockpit.analysis.progress import Progress
from cockpit.analysis.struggle.detector import Detector
from cockpit.analysis.tally import Tally
from cockpit.analysis.trend import Trend
from cockpit.model import Event
from cockpit.settings import StruggleSettings


class Analysis(Struct):
    """Takes redacted events, and judges each call once for all its parts.

    It can be saved between any two events, and its size is bounded.
    """

    settings: StruggleSettings = StruggleSettings()
    tally: Tally = field(default_factory=Tally)
    actions: Actions = field(default_factory=Actions)
    checks: Checks = field(default_factory=Checks)
    struggle: Detector = field(default_factory=Detector)
    phase: Phase = field(default_factory=Phase)
    progress: Progress = field(default_factory=Progress)
    context_usage: ContextUsage = field(default_factory=ContextUsage)
    trend: Trend = field(default_factory=Trend)
    activity: Activity = field(default_factory=Activity)

    def add(self, event: Event) -> Action | None:
        """Returns the call that the event ends, as it was judged."""
        position = self.tally.events
        self.tally.add(event)
        action = self.actions.add(position, event)
        self.checks.add(event, action)
        self.struggle.add(position, event, action, self.settings)
        self.phase.add(position, event, action)
        self.progress.add(event, action)
        self.context_usage.add(event, action)
        self.trend.add(event)
        self.activity.add(position, event, action)
        return action


def analyse(events: Iterable[Event], settings: StruggleSettings, start: int = 0) -> Analysis:
    """Folds events, of which the first is at position `start` of its transcript."""
    analysis = Analysis(settings, Tally(events=start))
    for event in events:
        analysis.add(event)
    return analysis
