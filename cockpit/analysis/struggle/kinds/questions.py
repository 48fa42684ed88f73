"""re_ask: the agent asks for what the person already gave."""

import re
from itertools import takewhile

from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.cases import DetectorState, PendingEpisode, Watcher, reaches
from cockpit.analysis.struggle.terms import is_among, stem, terms, tokens
from cockpit.settings import StruggleSettings

_PROMPTS_KEPT = 12
_PROMPT_KEPT = 1500
_ENDING = 500

_SIGNS_OF_ASKING = ("?", "？", "lease ", "I need", "me know", "주세요", "알려")
_SENTENCE_END = r"(?<=[.?!？])\s+|\n+"
_REQUEST = (
    r"(?i)[?？]|\bplease (?:tell|provide|give|specify|share|confirm)|\bi need (?:to know|the|your)"
    r"|let me know (?:wh(?:at|ich|ere|o)\b|the|how (?:many|long))|(?<!면 )(?:알려|말씀해) ?주"
)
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


class Questions(Watcher[PendingEpisode]):
    kind = "re_ask"
    given: list[str] = []  # the first prompt, and the latest prompts and answers
    context: str = ""  # the end of the reply that awaits an answer
    question: str = ""  # its last sentences that ask something
    asked_at: int = 0
    noted: bool = False

    def replied(self, position: int, text: str) -> None:
        may_ask = any(sign in text[-_ENDING:] for sign in _SIGNS_OF_ASKING)
        self.context, self.asked_at, self.noted = text[-_ENDING:] * may_ask, position, False
        sentences = re.split(_SENTENCE_END, self.context) if may_ask else []
        self.question = " ".join([s for s in sentences if re.search(_REQUEST, s)][-2:])

    def went_on(self) -> None:
        """The agent did not wait for an answer."""
        self.context = self.question = ""

    def waits(self, book: DetectorState, settings: StruggleSettings) -> None:
        """Report it before the person answers, if an earlier prompt plainly holds the answer."""
        if self.noted or not _wants_a_value(self.question):
            return
        asked, known = terms(self.question, _FILLERS), tokens(self.context)
        for prompt in self.given if asked else ():
            said = terms(prompt)
            if all(is_among(term, said) for term in asked):
                values = _values_near(_asked_for(self.question), prompt)
                if values and not any(value in known for value in values):
                    self._note(f"given before: {values[0]}", book, settings)
                    return

    def answered(self, answer: str, book: DetectorState, settings: StruggleSettings) -> None:
        """Any prompt, or the result of a question tool."""
        if self.question and not self.noted and self._was_given(answer):
            self._note(f"answer: {answer}", book, settings)
        self.given.append(answer[:_PROMPT_KEPT])
        del self.given[1 : 1 - _PROMPTS_KEPT]
        self.went_on()

    def _was_given(self, answer: str) -> bool:
        if speech.repeats_themselves(speech.opening(answer)):
            return True
        wants_a_value, choices = _wants_a_value(self.question), _choices(self.question)
        if len(answer) > 200 or re.search(_ABOUT_ORDER, self.question):
            return False
        said, asked = terms(answer, _FILLERS), terms(self.question, _FILLERS)
        offered = terms(self.context)
        # A bare number is the same answer only next to the same name.
        new = [term for term in said if term not in asked and not term.isdigit()]
        for prompt in self.given:
            told = terms(" ".join(s for s in re.split(_SENTENCE_END, prompt) if "?" not in s))
            # Of the choices that the question lists, the person had named this one alone.
            named = [term for term in choices if term in told]
            if said and named == said[:1] and not _is_the_task(named[0], prompt):
                return True
            if not wants_a_value:
                continue
            if set(_values_near(asked, prompt)) & set(tokens(answer)) - set(tokens(self.context)):
                return True
            if 0 < len(new) <= 3 and all(term in told and term not in offered for term in new):
                return True
        return False

    def _note(self, proof: str, book: DetectorState, settings: StruggleSettings) -> None:
        case = self.cases[-1] if self.cases else self.start(PendingEpisode(), book)
        case.subject, self.noted = self.question, True
        book.note(case, self.asked_at, f"{self.question[:120]} ({proof[:70]})")
        case.reported |= reaches(case.count, settings.re_ask)


def answer_in(result: str) -> str:
    """Question tools give back `"question"="answer"` within words of their own, or JSON."""
    pairs = re.findall(r'"="(.*?)"(?=[.,]|$)|"answers": ?\["(.*?)"\]', result[:4000])
    return " ".join(map("".join, pairs)) or result


def _wants_a_value(question: str) -> bool:
    return bool(
        question and re.search(_WANTS_A_VALUE, question) and not re.search(_ABOUT_ORDER, question)
    )


def _choices(question: str) -> list[str]:
    pairs = re.findall(r"(\S+?),? (?:or|또는|아니면) (\S+)", question)
    pairs += re.findall(r"(\S+)[와과랑] (\S+) 중", question)
    return terms(" ".join(word for pair in pairs for word in pair))


def _is_the_task(term: str, prompt: str) -> bool:
    """In "speed up the export", the export is what to work on, and was not chosen from several."""
    return f"the {term}" in prompt.lower()


def _asked_for(question: str) -> list[str]:
    """The thing's name: after the question word in English, and mostly before it in Korean."""
    word = re.search(_WANTS_A_VALUE, question)
    before, after = (question[: word.start()], question[word.end() :]) if word else ("", "")
    if word and not word[0].isascii() and word[0] not in ("어느", "어떤", "무슨"):
        return terms(before, _FILLERS)[-1:]
    phrase = re.split(r"(?i)(?<=\w\w) (?:should|do|does|would|shall|to|for|of|is|are)\b", after)[0]
    found = terms(phrase, _FILLERS)
    return found[-1:] if phrase.isascii() else found[:1]


def _values_near(names: list[str], prompt: str) -> list[str]:
    """Numbers and identifiers that the prompt states close to one of `names`."""
    values = []
    for sentence in re.split(_SENTENCE_END, re.sub(_OLD_VALUE, "", prompt)):
        words = [] if sentence.endswith("?") else tokens(sentence)
        for at, word in enumerate(words):
            if is_among(stem(word), names):
                before = words[max(0, at - (1 if word.isascii() else 2)) : at]
                after = takewhile(lambda w: w not in _ARTICLES, words[at + 1 : at + 1 + _NEARBY])
                near = [*before, *after]
                values += [w for w in near if w.isascii() and not w.isalpha() and len(w) > 1]
    return values
