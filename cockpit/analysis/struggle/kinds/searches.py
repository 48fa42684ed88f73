"""search_loop: web searches on one topic."""

import re

from cockpit.analysis.actions import Action
from cockpit.analysis.steps import Step
from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches
from cockpit.model import Call
from cockpit.text.words import stems

_TERMS_KEPT = 40
_FILLER_TEXT = """not no error errors issue issues problem fix solution work working use using docs
documentation official guide tutorial example examples reference api best practice practices latest
current new version vs github stackoverflow install setup configure release notes changelog
설치 설정 방법 해결 오류 에러 문제 예제 사용법 사용 문서 최신"""
_FILLERS = frozenset(_FILLER_TEXT.split())
# Products whose names would count as two shared words, or that have two spellings.
_ONE_NAME = (
    r"(?i)\b(?:react native|spring boot|google cloud|github actions|docker compose|visual studio"
    r"|vs code|sql server|aws \w+|\w+\.js)\b"
)
_VERSION_OR_YEAR = r"(?![45]\d\d$)\d"  # and not an HTTP status
_IDENTIFIER = r"\b(?:[A-Z]+\d{3,}|(?=\w{12})[A-Za-z]+[a-z][A-Z]\w+|E[A-Z]{6,})\b"


class Topic(Case):
    terms: list[str] = []


class Searches(Watcher[Topic]):
    kind = "search_loop"
    label = "searched"
    role = "attempts"

    def on_call(self, position: int, call: Call, state: ThreadState) -> None:
        query = call.subject
        if call.kind != "web_search" or not (asked := _terms_of(query[:300])):
            return
        known = [topic for topic in self.cases if _is_about(asked, topic.terms)]
        if len(known) == 1:  # with it, the topic may now take in one that stood apart
            wider = known[0].terms + asked
            known += [t for t in self.cases if t is not known[0] and _is_about(t.terms, wider)]
        topic = max(known, key=lambda t: t.count) if known else self.start(Topic(), state)
        for other in known:  # this query shows that two topics were one
            if other is not topic and not other.reported:
                self.merge(other, topic)
                asked += other.terms
        topic.subject = topic.subject or query
        topic.terms = list(dict.fromkeys(topic.terms + asked))[:_TERMS_KEPT]
        state.note(topic, position, query)
        state.record([Step(position, "searched", query[:300])])
        topic.reported |= reaches(topic.count, state.settings.search_loop)
        if topic.reported:
            state.note_attempts(topic)

    def on_action(self, action: Action, state: ThreadState) -> None:
        """If a check passes, and something was done after the last search, the answer was found."""
        is_green = action.verdict == "passed" and action.run.purpose == "check"
        for topic in self.reported if is_green or state.recovered == action.position else ():
            if fix := state.fix_since(topic.position):
                self.resolve(topic, state, action.position, fix)

    def on_prompt(self, state: ThreadState) -> None:
        if state.turn.is_new_request and not state.failing:
            self.drop_all(state)


def _terms_of(query: str) -> list[str]:
    words = re.sub(_ONE_NAME, lambda name: re.sub(r"\W", "", name[0]).lower(), query)
    # An error's code or class says more of the topic than any word, so it counts twice.
    codes = [f"#{code.lower()}" for code in re.findall(_IDENTIFIER, words)]
    found = stems(re.sub(r"(?i)site:\S+|[_:-]", " ", words), _FILLERS)
    return [term for term in found if not re.match(_VERSION_OR_YEAR, term)] + codes


def _is_about(asked: list[str], topic: list[str]) -> bool:
    """Sharing a product's name, which is how queries begin, is not enough."""
    shared = sum(speech.is_among(term, topic) for term in asked)
    fewest = min(len(asked), len(topic))
    if fewest == 1:
        return shared == len(asked) == len(topic)
    is_just_the_lead = shared == 2 and asked[:2] == topic[:2]
    return shared >= 2 and (shared > fewest / 2 if is_just_the_lead else shared >= fewest / 3)
