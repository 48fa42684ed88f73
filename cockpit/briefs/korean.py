"""Requests for research or implementation in a Korean sentence: a verb with an ending that asks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cockpit.briefs.asks import Work

# Nouns that make a verb with 하다, then verbs of their own in each form that a request takes.
_RESEARCH_NOUNS = (
    r"조사|리서치|연구|탐색|분석|검토|비교|파악|평가|진단|점검|규명|추적|벤치마크|(?i:research)"
)
_RESEARCH_VERBS = (
    r"(?:알아|찾아|살펴) ?(?:보고|봐|보세요|보십시오|보자|본 ?(?:뒤|후|다음))"
    r"|알아(?:내고|내서|낸 ?(?:뒤|후|다음))"
    r"|(?:원인|이유|병목|방법|방안|대안|사례|후보|자료|도구|라이브러리)[을를]?"
    r" (?:찾(?:고|아서?|은 ?(?:뒤|후|다음))|밝히고|밝혀서?)"
)
_IMPLEMENTATION_NOUNS = (
    r"구현|개발|수정|적용|추가|도입|리팩[터토]링|코딩|구축|연동|교체|변경|반영"
    r"|마이그레이션|작성|패치|통합|개선|배포|해결|최적화|전환|이전(?=하)|제거|보완|제작"
    r"|튜닝|연결|설치|삭제|이관|교정|조치|업그레이드|업데이트|자동화|병렬화|(?i:implement)"
)
_IMPLEMENTATION_VERBS = (
    r"만들(?:어(?![지진졌])|고|자|라|기$| 것)|만드세요|고쳐(?![지진졌])"
    r"|고치(?:고|세요|자|기$)|고칠 것|바꿔|바꾸(?:고|세요)|짜 ?(?:줘|주세요|봐|보세요)"
    r"|(?:붙여|넣어|옮겨|줄여|없애) ?(?:줘|주세요)"
)
_ASKING = (
    r"(?:[을를도]|까지|부터|만)?(?: ?(?:좀|먼저|바로))? ?(?:진행|수행|시작|완료)?(?: (?=바|부탁))?"
    r"(?:하고|하여|해(?![본봤온왔둔뒀준줬놓])|하세요|하시고|하십시오|하시오|하시기|하라|하자"
    r"|합시다|합니다|한다|할 ?것|하기(?:$| 바)|하되|하며|하면 (?:됩|돼)"
    r"|(?:한|하신|해 ?본|마친|끝낸)? ?(?:뒤|후|다음)(?:에|에는)?\b"
    r"|맡아|순서?(?:으?로|대로)|및|부탁|바랍|바람|요망|요청[합드]|[가이]? ?필요(?:합|해|하다|$)"
    r"|[:,→]|->|$)"
    r"|(?:[와과]|부터|에서)(?= (?:구현|개발|수정|적용))"
)
_REQUEST = (
    rf"(?P<research>(?:{_RESEARCH_NOUNS})(?:{_ASKING})|{_RESEARCH_VERBS})"
    rf"|(?:{_IMPLEMENTATION_NOUNS})(?:{_ASKING})|{_IMPLEMENTATION_VERBS}"
)
_NOT_ASKED = (
    r" ?(?:있|싶지|[서선][는도]? ?안|둔|뒀|두었|놓[은았]|준|줬|주신|봤|보았|본 (?!뒤|후|다음)"
    r"|[주보]지 ?[마말않])"
    r"|.{0,3}(?:금지|불필요|필요 ?없|완료(?![하해]))"
    r"|야 ?(?:할|하는|하나|될)"
    r"|서? \S+[한된둔] (?:문서|내용|결과|자료|노트)"  # what earlier work produced
    r"|[^,]{0,25}[하되내주]는 ?(?:함수|기능|모듈|스크립트|도구|코드|클래스|로직|프로그램|API|지)"
)
# Writing down what was found is part of the research.
_WRITING = r"작성|만[들드]|추가|수정"
_DOCUMENT = (
    r"(?:보고서|리포트|문서|요약본?|[ 교]표|목록|계획서?|제안서|[천선]안|결과|결론|노트|\.md)"
    r"(?:[을를로만에]|으로)? (?:\S+[로게히] )?$"
)
_PUT_OFF = r"(?:나중에|추후|다음 (?:세션|작업)|별도)\S* (?:\S+ )?$"
_REPORTED = r"(?:[했었았됐였](?:습니다|어요?|다|음)|예정\S*)$"


def asks(sentence: str) -> Iterator[tuple[Work, int]]:
    """Each request, with its offset."""
    sentence = sentence.rstrip(" \t*_")
    if re.search(_REPORTED, sentence) and not re.search(r"(?:좋겠|야겠)\S*$", sentence):
        return
    for request in re.finditer(_REQUEST, sentence):
        before, after = sentence[: request.start()], sentence[request.end() :]
        if re.match(_NOT_ASKED, after) or re.search(_PUT_OFF, before):
            continue
        if request["research"]:
            yield "research", request.start()
        elif not (re.match(_WRITING, request[0]) and re.search(_DOCUMENT, before)):
            yield "implementation", request.start()
