"""The turn in hand: what the person said, and whether that pushes back on the agent's work."""

import re

from msgspec import Struct

from cockpit.analysis.actions import Action, file_name
from cockpit.analysis.cause import announced_cause
from cockpit.analysis.struggle import phrases, speech
from cockpit.model import Call, Event, Prompt, Reply
from cockpit.text.request import request_in

# No sign but the first two is enough alone: half of those who speak of a failure ask for a feature.
_POINTS = {
    "again": 5,  # they say that it goes on, or paste the same error
    "corrects": 5,
    "fault": 3,  # they speak of one, or show an error or a picture
    "pasted": 2,  # an error or a log
    "doubts": 2,
    "stopped": 2,  # they refused a call to say it
    "picture": 1,  # with a longer text
    "moves on": -2,
    "changed": 1,  # the turn before edited files
    "follows": 1,  # there was a pushback just before
    "conceded": 4,  # the agent says that it was wrong
    "diagnosed": 2,  # it looks for a cause, or names one
    "reworked": 2,  # it edits a file of the turn before
}
_ENOUGH = 5
_PROMPTS_APART = 3
_REPLIES_HEARD = 4  # later ones are about the work, and no longer answer the person
_CAPTION = 100  # with more words than this, a picture is as likely a design to follow
_TEXT_KEPT = 1500
_FILES_KEPT = 20


class Turn(Struct, omit_defaults=True):
    """Signs gather as the agent answers, so a prompt can turn out to be a pushback later."""

    position: int = 0  # of the prompt
    text: str = ""
    said: str = ""  # the same, as `speech` takes it
    error: str = ""  # a line that they pasted
    signs: list[str] = []
    is_answer_to_work: bool = False  # it is the person's, and the agent had acted before it
    is_new_request: bool = False
    pushes_back: bool = False
    just_pushed_back: bool = False  # the latest event showed it
    replies: int = 0
    has_worked: bool = False
    claimed: bool = False  # its last reply says that something is done, or to try it
    question: str = ""  # what its last reply asks
    refused: bool = False  # agents follow a refusal with an interruption of their own
    files: list[str] = []
    # Of earlier turns:
    has_acted: bool = False  # before the agent has, there is nothing to correct
    earlier_files: list[str] = []
    earlier_errors: list[str] = []
    calm: int = _PROMPTS_APART  # prompts since the last pushback

    @property
    def tells_of_a_fault(self) -> bool:
        return "again" in self.signs or "fault" in self.signs

    def add(self, position: int, event: Event, action: Action | None) -> None:
        self.just_pushed_back = False
        if isinstance(event, Prompt):
            self._begin(position, event)
        elif isinstance(event, Reply):
            self._add_reply(event.text)
        elif isinstance(event, Call):
            self.has_acted = self.has_worked = True
            self.refused = False
            asks = event.kind == "ask" and not event.plan
            self.question = speech.question_in(event.subject) if asks else ""
        elif action:
            self.refused |= action.outcome == "rejected"
            self.question *= action.verdict != "passed"
            # A plan or a document is reworked in any discussion.
            names = [file_name(x.path) for x in action.edits if not x.path.endswith(".md")]
            self.files = list(dict.fromkeys(self.files + names))[-_FILES_KEPT:]
            self._weigh(reworked=any(name in self.earlier_files for name in names))

    def _begin(self, position: int, prompt: Prompt) -> None:
        text = request_in(prompt.text)
        is_retyped = not self.has_worked  # they stopped the agent at once, or add to their words
        tried = bool(self.claimed or self.files or self.pushes_back)
        self.position, self.text, self.said = position, text[:_TEXT_KEPT], speech.opening(text)
        self.error = speech.pasted_error(text)
        self.is_answer_to_work = self.has_acted and not prompt.subagent
        signs = self._signs(text, prompt.pictures, tried) if not prompt.subagent else {}
        is_objection = signs.get("corrects") or signs.get("again")
        self.is_new_request = not (self.question or self.refused or is_objection)
        if not is_retyped:
            self.calm = 0 if self.pushes_back else self.calm + 1
            self.signs, self.pushes_back = ["follows"] * (self.calm < _PROMPTS_APART), False
            self.earlier_files, self.files = self.files, []
            self.earlier_errors = [*self.earlier_errors, _identity(self.error)][-_PROMPTS_APART:]
        self.replies, self.question = 0, ""
        self.has_worked = self.claimed = self.refused = False
        self._weigh(**signs)

    def _signs(self, text: str, pictures: int, tried: bool) -> dict[str, bool]:
        said = self.said
        is_pasted = bool(self.error) or speech.pastes_a_log(text)
        is_shown = is_pasted or (pictures > 0 and len(said) < _CAPTION)
        is_same_error = bool(self.error) and _identity(self.error) in self.earlier_errors
        goes_on = speech.says_it_goes_on(text) or (is_same_error and self.has_worked)
        corrects = self.has_acted and speech.corrects(said, answers=bool(self.question))
        return {
            "again": goes_on and tried,
            "corrects": corrects,
            "pasted": is_pasted,
            "moves on": phrases.MOVING_ON.found_in(said) and not (corrects or goes_on or is_pasted),
            "changed": bool(self.files),
            "fault": goes_on or is_shown or speech.tells_of_a_fault(said),
            "doubts": phrases.DOUBTING.found_in(said),
            "stopped": self.refused,
            "picture": pictures > 0 and not is_shown,
        }

    def _add_reply(self, text: str) -> None:
        self.has_acted = self.has_worked = True
        self.replies += 1
        self.question = speech.question_in(text)
        self.claimed = phrases.CLAIMING.found_in(f"{text[:200]}\n{text[-300:]}".lower())
        if self.replies <= _REPLIES_HEARD and self.is_answer_to_work and not self.pushes_back:
            start = text[:300].lower().replace("’", "'")
            self._weigh(
                conceded=phrases.CONCEDING.found_in(start),
                diagnosed=phrases.DIAGNOSING.found_in(start) or bool(announced_cause(text)),
            )

    def _weigh(self, **signs: bool) -> None:
        self.signs += [sign for sign, holds in signs.items() if holds and sign not in self.signs]
        has_points = sum(_POINTS[sign] for sign in self.signs) >= _ENOUGH
        if has_points and not self.pushes_back and self.is_answer_to_work:
            self.pushes_back = self.just_pushed_back = True


def _identity(error: str) -> str:
    return re.sub(r"\S*\d\S*", "", error)
