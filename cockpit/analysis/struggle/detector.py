"""Turns a session's events into episodes. Feeding them in pieces equals feeding them at once."""

from typing import Any

from msgspec import Struct, field

from cockpit.analysis.actions import Action
from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.cases import DetectorState, Watcher
from cockpit.analysis.struggle.episodes import Episode, Evidence, Problem, problems
from cockpit.analysis.struggle.kinds.churn import Churn
from cockpit.analysis.struggle.kinds.corrections import Corrections
from cockpit.analysis.struggle.kinds.failures import Failures
from cockpit.analysis.struggle.kinds.paths import WrongPaths
from cockpit.analysis.struggle.kinds.questions import Questions, answer_in
from cockpit.analysis.struggle.kinds.refusals import Refusals
from cockpit.analysis.struggle.kinds.reruns import Reruns
from cockpit.analysis.struggle.kinds.searches import Searches
from cockpit.model import Call, Event, Interrupt, Prompt, Reply, Result, TurnEnd
from cockpit.settings import StruggleSettings

_ENDED_KEPT = 500


class Detector(Struct, omit_defaults=True):
    """Follows the main thread."""

    book: DetectorState = field(default_factory=DetectorState)
    failures: Failures = field(default_factory=Failures)
    churn: Churn = field(default_factory=Churn)
    reruns: Reruns = field(default_factory=Reruns)
    searches: Searches = field(default_factory=Searches)
    paths: WrongPaths = field(default_factory=WrongPaths)
    refusals: Refusals = field(default_factory=Refusals)
    questions: Questions = field(default_factory=Questions)
    corrections: Corrections = field(default_factory=Corrections)
    has_acted: bool = False  # before the agent has, there is nothing to correct
    just_refused: bool = False  # agents follow a refusal with an interruption of their own

    @property
    def episodes(self) -> list[Episode]:
        """Open and ended, earliest first. They are copies that later events do not change."""
        watchers = (*self._watchers_of_calls, self.corrections)
        ongoing = [episode for watcher in watchers for episode in watcher.episodes]
        return sorted(self.book.closed + ongoing, key=lambda episode: episode.position)

    @property
    def problems(self) -> list[Problem]:
        """The episodes grouped by what they are about, major and minor, earliest first."""
        return problems(self.episodes)

    @property
    def major_problems(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.major]

    @property
    def stuck(self) -> Episode | None:
        """What the main thread is stuck on. Its `count` says how often it has failed."""
        stuck = (episode for episode in self.episodes if episode.stuck and not episode.subagent)
        return max(stuck, key=lambda episode: episode.count, default=None)

    @property
    def errors(self) -> list[Evidence]:
        """The errors of commands that have not passed since, newest first, from the first failure.

        These are what to look up in the known fixes. Here a text may have a few lines.
        """
        troubles = sorted(self.failures.cases, key=lambda trouble: -trouble.position)
        return [Evidence(t.position, t.error) for t in troubles if t.in_work and not t.set_aside]

    def add(
        self, position: int, event: Event, action: Action | None, settings: StruggleSettings
    ) -> None:
        if event.subagent:
            return
        self.book.clock.add(event)
        match event:
            case Call():
                self._add_call(position, event, settings)
            case Result() if action:
                self._add_action(action, settings)
            case Prompt():
                self._add_prompt(position, event.text, settings)
            case Reply():
                self.has_acted = True
                self.questions.replied(position, event.text)
            case TurnEnd():
                self.questions.waits(self.book, settings)
            case Interrupt() if self.has_acted and not self.just_refused:
                self.corrections.interrupted(position, self.book, settings)
        del self.book.closed[:-_ENDED_KEPT]

    @property
    def _watchers_of_calls(self) -> tuple[Watcher[Any], ...]:
        tools = (self.failures, self.churn, self.reruns, self.searches, self.paths)
        return (*tools, self.refusals, self.questions)

    def _add_call(self, position: int, call: Call, settings: StruggleSettings) -> None:
        self.has_acted, self.just_refused = True, False
        self.questions.went_on()
        if call.kind == "web_search":
            self.searches.searched(position, call.subject, self.book, settings)
        elif call.kind == "ask":
            self.questions.replied(position, call.subject)
            self.questions.waits(self.book, settings)

    def _add_action(self, action: Action, settings: StruggleSettings) -> None:
        book = self.book
        for watcher in self._watchers_of_calls:
            if watcher.cases:
                watcher.drop_older(settings.calls_apart, book)
        self.churn.add(action, book, settings)
        settled = self.failures.add(action, book, settings)
        if action.verdict == "failed" and action.run.purpose != "look" and (errors := self.errors):
            self.churn.set_back(action.position, errors[0].text)
        elif any(trouble.in_work for trouble in settled):
            self.churn.passed(action, book)
            self.searches.passed(action, book)
        elif action.verdict == "passed" and action.run.purpose == "check":
            self.searches.passed(action, book)
        self.reruns.add(action, book, settings)
        self.paths.add(action, book, settings)
        self.refusals.add(action, book, settings)
        if action.call.kind == "ask" and action.verdict == "passed":
            self.questions.answered(answer_in(action.output), book, settings)
        self.just_refused |= action.outcome == "rejected"
        book.waited = bool(action.command and action.command.only_waits)
        book.record(action.steps)

    def _add_prompt(self, position: int, text: str, settings: StruggleSettings) -> None:
        book, said = self.book, speech.opening(text)
        self.corrections.forget(book, settings)
        if self.has_acted and speech.corrects(said, answers_question=bool(self.questions.question)):
            self.corrections.corrected(position, text, book, settings)
            self.churn.set_back(position)
        else:
            is_pleased = bool(self.corrections.cases) and speech.is_pleased(said)
            self.corrections.prompted(position, text, book, is_pleased=is_pleased)
            if not self.questions.question and not self.just_refused:
                self._change_subject()
        self.questions.answered(text, book, settings)
        self.refusals.prompted(position, said, book)
        self.reruns.prompted(said, book)
        self.just_refused = False

    def _change_subject(self) -> None:
        """A new request ends what is not tied to a command that still fails."""
        ended: list[Watcher[Any]] = [self.paths]
        if not self.errors:
            ended += [self.churn, self.searches]
        for watcher in ended:
            watcher.drop_all(self.book)
        for watcher in (self.questions, self.refusals):
            watcher.drop_reported(self.book)
