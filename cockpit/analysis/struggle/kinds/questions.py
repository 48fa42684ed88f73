"""re_ask: the agent asks for what the person already gave."""

import re
from itertools import takewhile

from cockpit.analysis.actions import Action
from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches
from cockpit.model import Call
from cockpit.text.words import stem, stems, whole_words

_PROMPTS_KEPT = 12
_PROMPT_KEPT = 1500
_ENDING = 500

_WANTS_A_VALUE = (
    r"(?i)\b(?:which|what|where|who|how (?:many|much|long|often)|provide|specify|tell me|give me"
    r"|share|remind me|need (?:the|your)|confirm the|do you have|know the)\b"
    r"|몇|어느|어떤|무엇|무슨|뭐|뭔|뭘|어디|얼마|누구|어떻게 되|(?:알려|말씀해) ?주"
)
# What to take up next is a new choice, though the person named the candidates.
_ABOUT_ORDER = (
    r"(?i)\b(?:first|next|start with|begin with|priorit\w+|else|instead|now|do about)\b"
    r"|먼저|부터|다음|대신"
)
_FILLER_TEXT = """use used using like want prefer need know please tell provide specify share give
remind set name named called let one exactly go put many much just ok okay yes no thanks run confirm
말씀해 어떻게 뭔가
몇 어느 어떤 무엇 무슨 뭐로 뭔가요 뭘로 어디 어디로 얼마 번으로 번인가요 번을 번호 이름 걸로
것으로 할까요 쓸까요 사용 설정 하나요 할지 될까요 되나요 하면 인가요 원하시나요 알려 주세요
알려주세요 주시겠어요 알려주시겠어요 해줘 으로 초로 개로 분으로"""
_FILLERS = frozenset(_FILLER_TEXT.split())
_ARTICLES = ("the", "a", "an", "our", "my")  # what follows one is another thing
_OLD_VALUE = r"(?i)\b(?:from|off|not|instead of)(?: [a-z]+){0,2} \S*\d\S*"
_NEARBY = 3  # words between the name of a thing and its value


class Questions(Watcher[Case]):
    kind = "re_ask"
    label = "asked again"
    role = "person"
    given: list[str] = []  # the first prompt, and the latest prompts and answers
    context: str = ""  # the end of the reply that awaits an answer
    question: str = ""  # its last sentences that ask something
    asked_at: int = 0
    noted: bool = False

    def on_reply(self, position: int, text: str, state: ThreadState) -> None:
        self.question, self.asked_at, self.noted = state.turn.question, position, False
        self.context = text[-_ENDING:] * bool(self.question)

    def on_call(self, position: int, call: Call, state: ThreadState) -> None:
        self.on_reply(position, call.subject, state)  # only a question tool's asks anything
        self.on_turn_end(state)

    def on_action(self, action: Action, state: ThreadState) -> None:
        if action.call.kind == "ask" and action.verdict == "passed" and not action.call.plan:
            self._answered(action.said or action.output, state)

    def on_prompt(self, state: ThreadState) -> None:
        if state.turn.is_new_request:
            self.drop_reported(state)
        if not state.subagent:
            self._answered(state.turn.text, state)

    def on_turn_end(self, state: ThreadState) -> None:
        """Report it before the person answers, if an earlier prompt plainly holds the answer."""
        if self.noted or not _wants_a_value(self.question):
            return
        asked, known = stems(self.question, _FILLERS), _words(self.context)
        for prompt in self.given if asked else ():
            said = stems(prompt)
            if all(speech.is_among(term, said) for term in asked):
                values = _values_near(_asked_for(self.question), prompt)
                if values and not any(value in known for value in values):
                    self._note(f"given before: {values[0]}", state)
                    return

    def _answered(self, answer: str, state: ThreadState) -> None:
        """Any prompt, or the result of a question tool."""
        if self.question and not self.noted and self._was_given(answer):
            self._note(f"answer: {answer}", state)
        self.given.append(answer[:_PROMPT_KEPT])
        del self.given[1 : 1 - _PROMPTS_KEPT]
        self.context = self.question = ""

    def _was_given(self, answer: str) -> bool:
        if speech.repeats_themselves(speech.opening(answer)):
            return True
        wants_a_value, choices = _wants_a_value(self.question), _choices(self.question)
        if len(answer) > 200 or re.search(_ABOUT_ORDER, self.question):
            return False
        said, asked = stems(answer, _FILLERS), stems(self.question, _FILLERS)
        offered = stems(self.context)
        # A bare number is the same answer only next to the same name.
        new = [term for term in said if term not in asked and not term.isdigit()]
        for prompt in self.given:
            told = stems(" ".join(s for s in speech.sentences(prompt) if "?" not in s))
            # Of the choices that the question lists, the person had named this one alone.
            named = [term for term in choices if term in told]
            if said and named == said[:1] and not _is_the_task(named[0], prompt):
                return True
            if not wants_a_value:
                continue
            if set(_values_near(asked, prompt)) & set(_words(answer)) - set(_words(self.context)):
                return True
            if 0 < len(new) <= 3 and all(term in told and term not in offered for term in new):
                return True
        return False

    def _note(self, proof: str, state: ThreadState) -> None:
        case = self.cases[-1] if self.cases else self.start(Case(), state)
        case.subject, self.noted = self.question, True
        state.note(case, self.asked_at, f"{self.question[:120]} ({proof[:70]})")
        case.reported |= reaches(case.count, state.settings.re_ask)


def _words(text: str) -> list[str]:
    return whole_words(text, names=True)


def _wants_a_value(question: str) -> bool:
    return bool(
        question and re.search(_WANTS_A_VALUE, question) and not re.search(_ABOUT_ORDER, question)
    )


def _choices(question: str) -> list[str]:
    pairs = re.findall(r"(\S+?),? (?:or|또는|아니면) (\S+)", question)
    pairs += re.findall(r"(\S+)[와과랑] (\S+) 중", question)
    return stems(" ".join(word for pair in pairs for word in pair))


def _is_the_task(term: str, prompt: str) -> bool:
    """In "speed up the export", the export is what to work on, and was not chosen from several."""
    return f"the {term}" in prompt.lower()


def _asked_for(question: str) -> list[str]:
    """The thing's name: after the question word in English, and mostly before it in Korean."""
    word = re.search(_WANTS_A_VALUE, question)
    before, after = (question[: word.start()], question[word.end() :]) if word else ("", "")
    if word and not word[0].isascii() and word[0] not in ("어느", "어떤", "무슨"):
        return stems(before, _FILLERS)[-1:]
    phrase = re.split(r"(?i)(?<=\w\w) (?:should|do|does|would|shall|to|for|of|is|are)\b", after)[0]
    found = stems(phrase, _FILLERS)
    return found[-1:] if phrase.isascii() else found[:1]


def _values_near(names: list[str], prompt: str) -> list[str]:
    """Numbers and identifiers that the prompt states close to one of `names`."""
    values = []
    for sentence in speech.sentences(re.sub(_OLD_VALUE, "", prompt)):
        words = [] if sentence.endswith("?") else _words(sentence)
        for at, word in enumerate(words):
            if speech.is_among(stem(word), names):
                before = words[max(0, at - (1 if word.isascii() else 2)) : at]
                after = takewhile(lambda w: w not in _ARTICLES, words[at + 1 : at + 1 + _NEARBY])
                near = [*before, *after]
                values += [w for w in near if w.isascii() and not w.isalpha() and len(w) > 1]
    return values
