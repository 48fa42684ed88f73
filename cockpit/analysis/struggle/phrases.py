"""How people correct, praise, forbid and allow, in English and in Korean.

Each line is a pattern over lower-case text.
"""

import re

from msgspec import Struct


class Phrases(Struct, frozen=True):
    english: str
    korean: str

    def found_in(self, text: str) -> bool:
        return any(re.search(pattern, text) for pattern in self._patterns(text))

    def captured_in(self, text: str) -> str:
        matches = (re.search(pattern, text) for pattern in self._patterns(text))
        return next((match[1] for match in matches if match), "")

    def removed_from(self, text: str) -> str:
        for pattern in self._patterns(text):
            text = re.sub(pattern, "", text)
        return text

    def _patterns(self, text: str) -> list[str]:
        """Compiling costs the hook milliseconds, so only a language that is there is tried."""
        languages = [self.english] * bool(re.search("[a-z]", text))
        languages += [self.korean] * (not text.isascii())
        return ["|".join(line.strip() for line in lines.strip().split("\n")) for lines in languages]


# Conditions, wishes and the person's own slips use the same words as a correction.
NOT_MEANT = Phrases(
    r"""
    \b(?:if|when|whenever|unless|whether|in case|make sure|ensure|so that|add a)\b[^,.;!?\n]*
    \b(?:my (?:bad|mistake|fault)|i was wrong|sorry,? i)\b[^.;!?\n]*
    """,
    r"""
    [^.!?\n]*(?:되면|나면|하면|으면|는지|을 때|경우)(?!.* 안 ?[되돼][지잖]|\s안 ?돼)
    [제내]가 (?:잘못|틀렸|실수)\S*
    """,
)
DENYING = Phrases(
    r"""
    ^\W*(?:(?:actually|hm+|um+|uh|oh|ugh)\W+)?(?:no+|nope|nah)(?:\s*[,.!:;—-]|\s*$)
    ^\W*(?:no+|nope) (?:no|not|don't|that|i|you|it|use|the)\b|^not the [^,.]*,
    """,
    r"^\W*(?:아니(?:야|요|오|지|아니|라고|라니까)?|아뇨|아냐|노노)(?:\W|$)",
)
CONTENT = Phrases(
    r"\b(?:fine|good|great|perfect|ok(?:ay)?|thanks?|no need|that's (?:all|it)|never ?mind)\b",
    "괜찮|됐어|됐습|좋[아습다네]|고마|감사|필요 ?없|충분",
)
REPEATING = Phrases(
    r"""
    \bi(?:'ve| have)? (?:already|just) (?:said|told|g[ai]ve|mention|answer|ask|specif|provid)
    \bi (?:told|gave) you|\b(?:as|like) i (?:said|mentioned|wrote)|\byou (?:already|just) asked
    \b(?:said|mentioned) (?:that |it |this |so )?(?:already|earlier|before|above|in my|at the)
    \b(?:see|read|in) my (?:first|last|earlier|previous|original) (?:message|prompt|request)
    """,
    r"""
    (?:말했|말씀드렸|알려 ?줬|알려 ?드렸|얘기했|적었|적어 ?[놨뒀줬]|고 ?했)(?:잖|는데|듯|다시피)
    [라다]니까
    (?:아까|이미|처음에|위에|앞에서|방금).{0,12}(?:말했|말한|말씀드|알려 ?[줬준드]|얘기했|적었)
    """,
)
CORRECTING = Phrases(
    r"""
    ^\W*(?:stop|wait|hold on)\W+(?:no|that|you|don't|not|why)\b|^\W*stop(?:\s*[,.!]|$)
    ^\W*(?:please )?(?:stop \w+ing\b|(?:don't|do not|never) do (?:that|this|it)\b)
    ^\W*(?:wrong|incorrect|not (?:that|this|there|quite|like|what))\b|^\W*(?:undo|revert)\W*$
    (?:not|n't|opposite of) (?:what|how|where|the \w+) (?:i|we)\b|\bwho (?:told|asked) you
    \b(?:that|this|it)(?:'s| is| looks) (?:\w+ )?(?:wrong|incorrect|backwards|worse|broken)
    \b(?:that|this|it)(?:'s| is) (?:way |far )?(?:too (?:much|compl)|overkill|the other way)
    \b(?:that|this) was wrong|^\W*(?:that|this)(?:'s not| is not| isn't) (?:the|my|our|what)\b
    ^\W*i (?:don't|do not) want (?:a|an|that|this|it|you)\b|\bread my \w+ again|\bre-?read my
    \b(?:is|are) (?:all )?(?:failing|broken|crashing|blank) now\b|\bshouldn't have been \w+ed\b
    ^\W*(?:and )?now (?:it|(?:the|my|all) \w+)(?:'s| is| are)? (?:fail|broken|crash|blank|won't)
    (?:made no|n't \w+ any) differen(?:t|ce)\b|\byou(?:'re)? (?:did|doing) \w+ again
    \b(?:that|this|it)(?:'s not| is not| isn't) (?:right|correct|it\b|working|fixed)
    \b(?:that|this|it) (?:did|does)(?:n't| not) (?:work|help|fix|change|compile|build)
    (?:^|[.,!] )(?:didn't|doesn't|not) work|nothing (?:has )?changed|made? (?:it|things) worse
    \bstill (?:broken|fail|wrong|red\b|crash|error|throw|hang|happen|overlap|the same|no luck)
    \bstill (?:not\b|(?:does|do|is|are|wo|ca)n't|(?:does|is) not|(?:there|off|missing)[.,!]?$)
    \bstill (?:get(?:ting)?|see(?:ing)?|show\w*|says) (?:the (?:same|old|err)|an err|that|\d)
    \bsame (?:error|problem|issue|failure|result)(?:[.,!:]|$| again| as before)
    \b(?:fail(?:s|ed|ing)|broken?|wrong|crash(?:es|ed)) again\b
    \byou(?:'ve|'re| have| are)? (?:just |also |still )?(?:broke|forgot|missed|ignor|misunderst)
    ^\W*you(?:'ve| have)? (?:just )?(?:removed|deleted|overwrote|left out|skipped) (?:the|my|our)\b
    \b(?:that|this|your \w+) broke\b|\bnot even close|\bback to (?:the previous|how it|the way it)
    \byou(?:'ve|'re| have| are)? \w+ (?:\w+ )?the wrong\b
    \byou (?:keep \w+ing|shouldn't have|were\S* (?:supposed|meant))
    \byou (?:didn't|haven't)(?! need| have)
    \bwhy (?:did|are|would) you (?:just )?(?:chang|delet|remov|touch|edit|do|re[wvn]|ignor)
    \bwhy (?:on earth|the \w+) (?:did|are|would) you|^\W*(?:it|that|this) still (?!work|pass|need)
    (?:^|[.,!] |the |'s )wrong (?:file|branch|function|place|one|folder|directory|approach|thing)
    \bi (?:didn't|did not|never) (?:ask|say|tell|want|mean)|\bi only (?:wanted|asked)
    \bthat's (?:the|a) [^.!?]*[.,;] i (?:wanted|need|want)\b
    \bi (?:said|meant|asked (?:for|you))\b|\b(?:put|change) \w+ back\b
    \b(?:undo|revert|roll back) (?:that|this|it|those|your|what you|the last (?:change|edit))
    """,
    r"""
    ^\W*(?:그만(?:해|\W|$)|멈춰|안 ?(?:돼|되네|되는데|됩니다)|[그이]거 말고|거기 말고)
    (?:[그이][게거]|그 파일|거기|그 [뜻말]|그렇게).{0,7}(?:아니[라고야잖에]|아닌데|아닙)
    [말원청][한하]?[던는]? [게건].{0,7}(?:아니[라고야잖에]|아닌데|아닙)
    (?:그[게거]|그 파일|거기|그렇게).{0,7}(?:말고|하지 ?마)
    누가 .{1,20}(?:래|랬|라고 했)|내가 언제|라고 (?:한 적[은이]? 없|안 했)|시키지(?:도)? 않|안 시켰
    (?:요청|말|얘기|부탁)한 .{0,8}(?:다르|달라)|반대로 (?:했|됐|되었)|빠뜨렸|빼먹었|왜 자꾸
    방금 .{0,12}취소해|^\W*다시 해(?:[.!]|$)|^\W*이제 .{1,16}안 ?(?:돼|나와|보여|떠|되네)요?\W*$
    말랬|아까(?:랑|와) (?:똑)?같[아은네]|같은 실수|이전 \S+로 돌려|(?:전혀|완전) (?:다른데|달라)
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:안 ?[돼되됩나보뜨](?!이게|게)|실패[해하했합])
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:깨[져지졌]|틀[려리렸]|그대로[야네예인다]|똑같)
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:에러|오류)(?:[가야네다.!]|$| ?[나난남났떠뜨])
    틀렸|잘못 ?(?:했|됐|되었|고쳤|고치|이해|짚|수정|바꿨|알아|건드)|엉뚱한
    망가[졌뜨]|말라고|말고 .{1,20}라고
    안 ?(?:고쳐졌|바뀌었|됐)|(?:바뀐|달라진) ?게 없|그대로(?:잖|인데)
    왜 .{0,20}(?:바꿨|바꿔|지웠|지워|고쳤|건드|삭제했|수정했|뺐)|되돌려|원래대로|원복
    안 ?되[잖지](?! 않)|[했졌]잖|똑같은 (?:에러|오류)
    """,
)
PLEASED = Phrases(
    r"""
    \b(?:that|it|this) (?:works|worked|did it|fixed it)|works now|that's (?:it|right|better)
    \b(?:perfect|much better|looks (?:good|great|right)|exactly)\b
    """,
    "잘 ?(?:된다|돼|되네|됩니다|나와)|이제 (?:된다|돼|되네|됩니다|맞)|됐다|완벽|바로 그거",
)
FORBIDDING = Phrases(
    r"\b(?:no|not|don't|never|stop|without|avoid|leave)\b",
    "지 ?마|지 ?말|말고|안 ?[돼됩]|금지|아니",
)
JUST_NO = Phrases(
    r"""
    \b(?:no(?:pe)?|not|don't|never|stop|leave|alone|please|any\w*|ever|way|myself|need|keep|want)\b
    \b(?:absolutely|run|touch|delete|remove|drop|install|new|dep(?:s|endenc\w+)|files?|folder|data)\b
    """,
    r"\S*지 ?[마말]\S*|안 ?[돼됩]\S*|아니\S*|[그이][거건]\S*|절대\S*|금지|\S+면(?= 안)",
)
RULING_OUT = Phrases(
    r"(?:don't|do not|never|stop) (?:use|using|install) ([\w@/.-]*\w)(?: again)?(?:[.,;!]\s|\W*$)",
    r"(?:^|[.,!] )([a-z][a-z0-9@/.-]*)[은는을를]? (?:절대 )?(?:쓰지|사용하지|설치하지) ?[마말]",
)
FOREVER = Phrases(r"\b(?:never|ever)\b", "절대")
ALLOWING = Phrases(
    r"""
    \b(?:go (?:ahead|on|for it)|proceed|continue|yes|ok(?:ay)?|do it|approved?|you (?:can|may))\b
    \b(?:(?:try|run|do) (?:it |that )?again|retry|accident|mistake|misclick|sorry|oops)
    """,
    """
    도 (?:돼|됩|좋|괜찮)|진행|계속|다시 (?:해|실행|시도)
    실수|잘못 눌|미안|허용|^(?:응|네|그래|좋아)
    """,
)
DEFERRING = Phrases(
    r"\b(?:yet|first|before|until|after|then|later)\b", "먼저|아직|전에|다음에|후에|나중에|나서"
)
