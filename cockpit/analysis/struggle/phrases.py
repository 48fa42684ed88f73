"""How people correct, praise, forbid and allow, in English and in Korean.

Each line is a pattern over lower-case text.
"""

import re
from functools import cache

from msgspec import Struct

from cockpit.text.words import has_cjk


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
        """Compiling costs the hook milliseconds, so Korean is tried only where it may be."""
        return [_joined(self.english)] + [_joined(self.korean)] * has_cjk(text)


@cache
def _joined(lines: str) -> str:
    return "|".join(line.strip() for line in lines.strip().split("\n"))


# Conditions, wishes, good news and the person's own slips use the same words as a complaint.
NOT_MEANT = Phrases(
    r"""
    \b(?:if|when(?! i\b)|unless|whether|(?:in|the) case|as long as)\b[^,.;!?\n]*
    \b(?:make sure|ensure|so that|add a)\b[^,.;!?\n]*
    (?:\bno|\bno more|\bno longer|\bwithout|n't) (?:\w+ )?(?:error|fail|crash|hang|problem|issue)\w*
    \b(?:my (?:bad|mistake|fault)|i was wrong|sorry,? i)\b[^.;!?\n]*
    """,
    r"""
    [^.!?\n]*(?:되면|나면|하면|으면|는지|을 때|경우)(?!.* 안 ?[되돼][지잖]|\s안 ?돼)
    [제내]가 (?:잘못|틀렸|실수)\S*|(?:에러|오류|문제)[가는도]? ?(?:안 ?[나뜨떠]|없)\S*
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
    \bread my \w+ again|\bre-?read my|\b(?:second|third|\d\w\w) time (?:i|you)\b
    \b(?:is|are) (?:all )?(?:failing|broken|crashing|blank) now\b|\bshouldn't have been \w+ed\b
    ^\W*(?:and )?now (?:it|(?:the|my|all) \w+)(?:'s| is| are)? (?:fail|broken|crash|blank|won't)
    \byou(?:'re)? (?:did|doing) \w+ again
    \b(?:that|this|it)(?:'s not| is not| isn't) (?:right|correct|it\b|working|fixed)
    (?:^|[.,!] )(?:doesn't|not) work|\b(?:that|this|it) does(?:n't| not) (?:work|compile|build)
    \byou(?:'ve|'re| have| are)? (?:just |also |still )?(?:broke|forgot|missed|ignor|misunderst)
    ^\W*you(?:'ve| have)? (?:just )?(?:removed|deleted|overwrote|left out|skipped) (?:the|my|our)\b
    \b(?:that|this|your \w+) broke\b|\bnot even close|\bback to (?:the previous|how it|the way it)
    \byou(?:'ve|'re| have| are)? \w+ (?:\w+ )?the wrong\b
    \byou (?:keep \w+ing|shouldn't have|were\S* (?:supposed|meant))
    \byou (?:didn't|haven't)(?! need| have)
    \bwhy (?:did|are|would) you (?:just )?(?:chang|delet|remov|touch|edit|do|re[wvn]|ignor)
    \bwhy (?:on earth|the \w+) (?:did|are|would) you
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
    말랬|같은 실수|이전 \S+로 돌려|(?:전혀|완전) (?:다른데|달라)
    틀렸|잘못 ?(?:했|됐|되었|고쳤|고치|이해|짚|수정|바꿨|알아|건드)|엉뚱한
    망가[졌뜨]|말라고|말고 .{1,20}라고
    왜 .{0,20}(?:바꿨|바꿔|지웠|지워|고쳤|건드|삭제했|수정했|뺐)|되돌려|원래대로|원복
    안 ?되[잖지](?! 않)|[했졌]잖
    """,
)
GOING_ON = Phrases(
    r"""
    \b(?:that|this|it) (?:did(?:n't| not) (?:work|change|help|fix|solve)|doesn't (?:help|fix))
    (?:^|[.,!] )did(?:n't| not) (?:work|help|fix)|(?:\bnot|n't) (?:\w+ )?(?:fixed|(?:re)?solved)
    \bstill (?:broken|fail|wrong|red\b|crash|error|throw|hang|happen|overlap|(?:the )?same|no\b)
    \bstill (?:not(?:hing)?\b|(?:does|do|did|is|are|wo|ca)n't|(?:does|did|is|can) ?not)
    \bstill (?:get(?:ting)?|see(?:ing)?|show\w*|says) (?:the (?:same|old|err)|an err|that|\d)
    \bsame (?:error|problem|issue|failure|result|thing|behaviou?r)s?(?:[.,!:\n]|$| again| as before)
    \bsame (?:error|problem|issue)s? (?:even|after|with|happen)|^\W*(?:\S+ )?(?:the )?same\W*$
    \b(?:fail\w*|broken?|wrong|crash\w*|happen(?:ed|ing|s)|missing|errors?|stuck)(?: \w+)? again\b
    \b(?:looks?|is|are) (?:exactly )?(?:the )?same(?: (?:as|like) before| to me|\W*$)|\bred again
    (?:made no|n't \w+ any) differen(?:t|ce)\b|nothing (?:has )?changed|made? (?:it|things) worse
    (?:^|[.,!] |see )no (?:change|difference|luck|improvement)(?:[.,!]|$| after)|\beven worse
    \b(?:problem|issue|error|bug) (?:persists|remains|continues|is back|came back)
    """,
    r"""
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:안 ?[돼되됩나보뜨](?!이게|게)|실패[해하했합])
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:깨[져지졌]|틀[려리렸]|그대로[야네예인다]|똑같)
    (?:아직|여전히|계속|그래도|또)도? [^.!?]{0,16}(?:에러|오류)(?:[가야네다.!]|$| ?[나난남났떠뜨])
    안 ?(?:고쳐[졌져]|바뀌[었네]|됐)|(?:바뀐|달라진) ?게 없|그대로(?:잖|인데|네|야|예요|입니다)
    (?:똑?같은|동일한) (?:에러|오류|증상|문제)(?:[가야네다요.!]|$| ?[나난남났떠뜨발])
    아까(?:랑|와) (?:똑)?같[아은네]|^\W*똑같[아은네습]|해결이? ?(?:안|되지 ?않)|변화가 없|소용 ?없
    마찬가지(?:[야네예입임인]|\W*$)
    """,
)
# Any other "still" tells of a fault too, unless it is about a wish or about what is well.
STILL = Phrases(r"\bstill?\b", "여전히|아직도")
STILL_WELL = Phrases(
    r"""
    (?:\b(?:should|can|could|would|will|must|to)|'ll|'d) still\b|\bstill\b.*\bplease add\b
    \bstill (?:need|want|work|pass|think|like|prefer|keep|use|be\b|have to|review|\w+ing on\b)
    \bstill (?:valid|good|fine|ok|relevant|running|in progress|pending|waiting|open)
    """,
    "(?:여전히|아직도) (?:잘|필요|유효)",
)
# Nearly any verb can tell of a fault, so it is the grammar that counts: a thing does not do it.
NEGATED = Phrases(
    r"""
    (?:n't|\bnot|\bcannot|\w never|\bno longer|\bunable to) (?!(?:just|only|an?|the)\b)\w
    \b(?:is|are|was|has|have|see|get|shows?) no\b|\bnothing\b
    """,
    r"""
    안 ?(?:[돼되된됩됨됐떠뜨뜹뜸]|나[와오옵옴]|보[여이입임]|[열눌][려리림]|먹)
    지 ?않[아았네습는음]|[이가] 없
    """,
)
NO_FAULT = Phrases(
    r"""
    (?:^\W*|[.,;!-] |\n|\b(?:and|please|just) )(?:do ?n[o']t|not|never) (?!\w+(?:ing|ed)\b|work)
    (?:n't|\bnot|\bno) (?:\w+ )?(?:need|want|know|sure|care|mind|matter|worry|have to|decide|bad)
    \b(?:let's|should|must|to|would|rather|may|might) ?n[o']t\b|\bnot to\b|\bor not\b
    """,
    r".*(?:게|야 ?[해돼한]|도록).*|필요[가는]? 없",
)
FAULTY = Phrases(
    r"""
    \bfail|\bbroken?\b|\bcrash|\ba bug\b|\bbugg(?:ed|y)|\bregress|\btime[sd] out|\bdisappear
    \berrors?\b(?! (?:handl|messag|type|log|page|case|format))|\bhangs\b|\bfreezes|\boverlap
    \b(?:is|are|goes|got|looks?|seems?) (?:\w+ )?(?:missing|blank|empty|wrong|incorrect|stuck)\b
    \b(?:is|are|looks?|seems?) (?:\w+ )?(?:off|gone|weird|misaligned)\b|^(?:blank|empty) \w+$
    \b(?:i|we)(?:'m| am| are|'re)? (?:\w+ )?(?:seeing|getting|get|got|see) (?:this|an?|only)\b
    \b(?:get\w*|got|returns|gives) (?:an? )?[45]\d\d\b|\bkeeps \w+ing\b|\bonly (?:shows|works|see)
    \b(?:shows|returns|says|displays|goes)\b[^.\n]*\binstead\b|\bnow i (?:see|get)|\bflicker
    """,
    r"""
    (?:에러|오류)가? ?(?:[나난남났떠뜨뜸]|발생)|실패[해하했합함]|깨[져지졌짐]|사라[져졌짐]
    멈[춰췄]요|이상[해하합함]|잘[려렸림]|먹통|무한 ?로딩|계속 .{1,12}[만] |튕[겨기김]
    """,
)
DOUBTING = Phrases(
    r"""
    [!?]{2}|\b(?:u+gh+|a+r+g+h+|h+m+|uh|e+r*m+|um+|huh|oh no|wtf|seriously|come on|damn|fuck\w*)\b
    (?:^\W*|[.,!-] )(?:but )?_?(?:why|(?:does|did|is|should)n't \w+|did (?:you|we))(?![a-z])
    are (?:you|we) sure|\bi (?:mean|thought|expected)\b|would have (?:expected|thought)|supposed to
    """,
    r"^\W*(?:왜|음|흠|하아|아니)\b|확실[해한]|맞[아나]요?\?|ㅡㅡ|ㅠ|제발|도대체",
)
# How a prompt opens that accepts the work, or asks for the next piece.
MOVING_ON = Phrases(
    r"""
    ^\W*(?:yes|yeah|yep|ok(?:ay)?|great|good|nice|cool|perfect|thanks?|sure)\b(?!.*\bbut\b)
    ^\W*(?:(?:now|also|please)\W+)?(?:can (?:you|we)|let's|add|create|write|commit|push|update)\b
    ^\W*(?:make|implement|go|run|next|another|new|use)\b
    """,
    r"""
    ^\W*(?:네\b|응\b|좋[아습네]|고마|감사|다음)(?!.*(?:는데|근데|지만))
    ^[^.!?]*(?:추가해|만들어|커밋해|작성해) ?[줘주]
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

# The rest are the agent's words, which vary much less from one person to the next.
CLAIMING = Phrases(
    r"""
    \b(?:fixed|done|resolved|complete|pass|should (?:now|work|be)|now \w+s\b|try|refresh|restart)
    """,
    "수정했|고쳤|해결|완료|확인해 ?(?:보|주)",
)
CONCEDING = Phrases(
    r"""
    you(?:'re| are) (?:\w+ )?(?:right|correct)|\bsorry|apolog|my (?:mistake|bad|fault)
    \bi (?:misunderstood|misread|missed|was wrong|should have|broke)
    \bmy (?:previous|earlier|last) (?:fix|change)
    """,
    "맞습니다|죄송|제 실수|제가 (?:잘못|놓[쳤친])",
)
DIAGNOSING = Phrases(
    r"""
    \b(?:the|real|actual) (?:issue|problem|bug|culprit)s? (?:is|was|are|might|must|could)|root cause
    \b(?:let me|i'll|i'm|need to) (?:\w+ ){0,2}(?:investigat|debug|trac[ei]|dig|diagnos|reproduc)
    \b(?:see|found) the (?:\w+ )?(?:issue|problem|bug)\b|\bfound it
    """,
    "원인|문제는|문제를 (?:찾|발견)|디버깅",
)
SETBACK = Phrases(
    r"""
    (?<!you're )\bstill (?:fail|not?\b|broken|get|see|show|crash|hang|stuck|\w+n't|return|block|\d)
    \bsame (?:error|failure)|still the same|did(?:n't| not) (?:work|help|fix)|(?:seems?|is) stuck
    \btry (?:a different|another) (?:approach|way)|\bkeeps? (?:fail|getting|crash|being|timing)
    \b(?:fail\w*|reverted|reset|broken?|crashed|timed out|removed|happened) (?:\w+ )?again\b
    \b(?:changes|fix(?:es)?|work|edits?) (?:were|was|are|got) (?:\w+ )?(?:lost|gone|wiped|reverted)
    """,
    "(?:여전히|아직도?|계속) .{0,20}(?:실패|않|안 |오류|에러)|(?:같은|동일한) (?:오류|에러)",
)
