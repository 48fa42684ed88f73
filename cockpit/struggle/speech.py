"""What the person means by a prompt, in English or Korean."""

import re

from cockpit.text.reference import without_references
from cockpit.text.words import composed

_OPENING = 400  # a correction comes first; what follows may be a pasted log

_QUOTED = r"(?s)```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”"
# Conditions, wishes and the person's own slips use the same words as a correction.
_NOT_MEANT = (
    r"\b(?:if|when|whenever|unless|whether|in case|make sure|ensure|check that|so that|add a"
    r"|my (?:bad|mistake|fault)|i was wrong)\b[^,.;!?\n]*"
)
_DENIAL = (
    r"^\W*(?:no+|nope|nah)\b(?=\s*[,.!:;—-]|\s*$| no\b| not\b| don't| that| i | you | it| use )"
)
_CONTENT = (
    r"\b(?:fine|good|great|perfect|okay|ok|thanks|thank you|all right|no need|that's (?:all|it)"
    r"|never ?mind)\b"
)
_REPEATING = (
    r"\bi(?:'ve| have)? (?:(?:already|just) (?:said|told|gave|given|mentioned|answered|asked"
    r"|specified|provided)|told you|gave you|(?:said|mentioned) (?:that |it |this |so )?"
    r"(?:already|earlier|before|above|in my|at the))|\b(?:as|like) i (?:said|mentioned|wrote)"
    r"|\byou (?:already|just) asked|\b(?:see|read|in) my (?:first|last|earlier|previous) (?:message|prompt)"
)
_CORRECTING = (
    r"^\W*(?:(?:stop|wait|hold on)\W+(?:no|that|you|don't|not|why)\b|stop(?:\s*[,.!]|\s*$| \w+ing\b)"
    r"|wrong\b|incorrect\b|not (?:that|this|there|quite|like|what)\b|(?:undo|revert)\W*$|still\W*$)"
    r"|\b(?:not|isn't) (?:what|how|where|the \w+) i (?:\w+ )?(?:asked|meant|want|said|had in mind)"
    r"|\b(?:that|this|it)(?:'s| is| was| looks) (?:all |just |also |still )?"
    r"(?:wrong|incorrect|backwards|(?:even )?worse|not (?:right|correct|it|working|fixed)|broken)\b"
    r"|\b(?:that|this|it) (?:didn't|doesn't|did not|does not|isn't) (?:work|help|fix|right|change)"
    r"|(?:^|[.,!] )(?:didn't|doesn't|not) work|\bnothing (?:has )?changed|\bno (?:change|difference)[.,!]"
    r"|\bstill (?:broken|fail|wrong|red\b|crash|error|throw|hang|happen|missing|the same|no (?:luck"
    r"|change)|not\b|(?:does|do|is|are|wo|ca)n't|(?:does|is) not|(?:get|getting|see|seeing) (?:the"
    r"|an?|that|this|\d))|\bsame (?:error|problem|issue|failure|result)(?:[.,!:]|$| again| as before)"
    r"|\b(?:fail(?:s|ed|ing)|broken?|wrong|crash(?:es|ed)) again\b"
    r"|\byou(?:'ve| have|'re| are)? (?:just |also |still |completely )?(?:broken?|forgot|missed"
    r"|ignor|misunderst|misread|keep \w+ing|shouldn't have|were(?:n't| not)? supposed|didn't|did not"
    r"|haven't|not listening)|\bwhy (?:did|are|would) you (?:just )?(?:chang|delet|remov|touch|edit"
    r"|do(?:ing)? th|rewr|revert|add|ignor)|(?:^|[.,!] |\b(?:the|'s) )wrong (?:file|branch|function"
    r"|place|one|folder|directory|approach|thing|component|test)|\bi (?:didn't|did not|never) (?:ask"
    r"|say|tell|want|mean)|\bi (?:said|meant|asked (?:for|you))\b"
    r"|\b(?:undo|revert|roll back) (?:that|this|it|those|your|what you)|\b(?:put|change) \w+ back\b"
)
_PLEASED = (
    r"\b(?:(?:that|it|this) (?:works|worked|did it|fixed it)|works now|that's (?:it|right|better)"
    r"|perfect|much better|looks (?:good|great|right)|exactly)\b"
)
_FORBIDDING = r"\b(?:no|not|don't|never|stop|without|avoid|leave)\b"
_ALLOWING = (
    r"\b(?:go ahead|go on|go for it|proceed|yes|(?:try|run|do) (?:it |that )?again|retry|you (?:can|may)"
    r"|accident\w*|mistake|misclick\w*|sorry|oops|ok|okay|do it|continue|approved?)\b"
)
_DEFERRING = r"\b(?:yet|first|before|until|after|then|later)\b"

_KOREAN_NOT_MEANT = r"[^.!?\n]*(?:되면|나면|하면|있으면|으면|는지) |[제내]가 (?:잘못|틀렸|실수)\S*"
_KOREAN_DENIAL = r"^\W*(?:아니(?:야|요|오|지|아니|라고|라니까)?|아뇨|아냐|노노)(?:\W|$)"
_KOREAN_CONTENT = "괜찮|됐어|됐습|좋아|좋습|고마|감사|필요 ?없|충분"
_KOREAN_REPEATING = (
    r"(?:말했|말씀드렸|알려 ?줬|알려 ?드렸|얘기했|적었|적어 ?[놨뒀줬]|[라다]고 ?했)(?:잖|는데|듯|다시피)"
    r"|(?:아까|이미|처음에|위에서?|앞에서|방금) ?.{0,12}(?:말했|말한|말씀드|알려 ?[줬준드]|얘기했|적었)"
)
_KOREAN_CORRECTING = (
    r"^\W*(?:그만(?:해|\W|$)|멈춰|안 ?(?:돼|되네|되는데|됩니다)|[그이]거 말고|거기 말고)"
    r"|(?:그게|그거|이게|이거|그 파일이?|거기가?|그 뜻이|그 말이|그렇게|[한던] (?:게|건)) ?.{0,6}(?:아니[라고야잖에]|아닌데|아닙|말고)"
    r"|(?:아직|여전히|계속|그래도|또)도? .{0,16}(?:안 ?[돼되됩나보뜨]|실패|에러|오류|깨[져지졌]|틀[려리렸]|그대로|똑같)"
    r"|틀렸|잘못 ?(?:했|됐|되었|고쳤|고치|이해|짚|수정|바꿨|알아|건드)|엉뚱한|망가[졌뜨]|말라고|[라다]니까"
    r"|왜 .{0,20}(?:바꿨|바꿔|지웠|지워|고쳤|건드|삭제했|수정했|뺐)|되돌려|원래대로|원복|안 ?되잖|[했졌]잖|똑같은 (?:에러|오류)"
)
_KOREAN_PLEASED = (
    r"잘 ?(?:된다|돼|되네|됩니다|나와)|이제 (?:된다|돼|되네|됩니다|맞)|됐다|완벽|바로 그거"
)
_KOREAN_FORBIDDING = r"지 ?마|지 ?말|말고|안 ?[돼됩]|금지|아니"
_KOREAN_ALLOWING = r"도 (?:돼|됩|좋|괜찮)|진행|계속|다시 (?:해|실행|시도)|실수|잘못 눌|미안|허용|^(?:응|네|그래|좋아)"
_KOREAN_DEFERRING = "먼저|아직|전에|다음에|후에|나중에|나서"


def opening(text: str) -> str:
    """The start of a prompt, in the form that the functions below take."""
    start = composed(without_references(text[: 10 * _OPENING])).replace("’", "'")
    return re.sub(_QUOTED, "…", start).strip()[:_OPENING].lower()


def corrects(said: str, *, answers_question: bool) -> bool:
    """A bare "no" puts nothing right if it answers a question, or declines politely."""
    meant = re.sub(_NOT_MEANT, "", said)
    if not meant.isascii():
        meant = re.sub(_KOREAN_NOT_MEANT, "", meant)
    if _says(meant, _CORRECTING, _KOREAN_CORRECTING):
        return True
    if answers_question:
        return False
    first_sentence = re.split(r"(?<=.{6})[.!?]", meant)[0]
    denies = _says(meant, _DENIAL, _KOREAN_DENIAL)
    if denies and not _says(first_sentence, _CONTENT, _KOREAN_CONTENT):
        return True
    return repeats_themselves(meant)


def repeats_themselves(said: str) -> bool:
    return _says(said, _REPEATING, _KOREAN_REPEATING)


def is_pleased(said: str) -> bool:
    return _says(said, _PLEASED, _KOREAN_PLEASED)


def forbids(said: str) -> bool:
    return _says(said, _FORBIDDING, _KOREAN_FORBIDDING)


def allows(said: str) -> bool:
    """Whether what was refused may be done after all, now or later."""
    if _says(said, _DEFERRING, _KOREAN_DEFERRING):
        return True
    return _says(said, _ALLOWING, _KOREAN_ALLOWING) and not forbids(said)


def _says(said: str, english: str, korean: str) -> bool:
    return bool(re.search(english, said) or (not said.isascii() and re.search(korean, said)))
