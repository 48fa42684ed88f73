"""Requests for research or implementation in an English sentence: a verb where an order goes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cockpit.briefs.asks import Work

_CHOICES = r"(?:options|alternatives|approaches|libraries|solutions|ways|candidates|prior art)"
_UNKNOWN = (
    rf"(?:{_CHOICES}|how (?!many|much|it looks)|best \w+|(?:vs|versus|why|cause|bottlenecks?)\b)"
)
_FEW_WORDS = r"(?:(?!not?\b|nothing\b)[\w-]+ ){0,3}?"
_RESEARCH = (
    r"(?:research|survey|study|audit)(?! (?:notes?|findings?|results?|team|papers?|from|by)\b)"
    r"|investigat|explor|analy[sz]|evaluat|assess|diagnos|examin|search(?:ing)? (?:the web|online)"
    r"|dig(?:ging)? through|get(?:ting)? familiar"
    r"|review(?= (?:the )?(?:available|existing|possible)\b)"
    r"|(?:look|dig)(?:g?ing)? into|read(?:ing)? up|(?:find|figur|work)(?:e|ing)? out"
    r"|(?:track|hunt)(?:ing)? down|root[- ]caus|troubleshoot|(?:get|getting) to the bottom"
    r"|(?:spik|profil)(?=(?:e|ing) (?:on|the|an?|our)\b)|map(?:ping)? out|famili?ari[sz]"
    r"|(?:review|look|search|find|identify|weigh|consider|learn|determin|understand|discover|check"
    rf"|gather|trac|pinpoint|locat|collect)\w*(?= (?:\S+ ){{0,4}}{_UNKNOWN})"
    r"|(?:determin|learn|discover|look(?:ing)? at)(?=\w* (?:what|which|whether|where)\b)"
    r"|understand(?=\w* (?!that\b))|see(?= how\b)"
    r"|(?:compar|benchmark)(?=\w* (?!the (?:output|result|change)|it\b|them\b))"
    r"|read(?:ing)?(?= (?:\S+ ){1,5}to (?:understand|learn|find out)\b)"
    rf"|(?:do|conduct|perform|carry(?:ing)? out|run)(?:n?ing)? {_FEW_WORDS}"
    r"(?:research|investigation|survey|analysis|evaluation|comparison|spike|deep[- ]dive)"
)
_IMPLEMENTATION = (
    r"implement|build(?! (?:failed|broke|times?)\b)|cod(?=(?:e|ing) (?:it|up|the|an?)\b)|develop"
    r"|fix|refactor|add|creat|writ|rewrit|migrat|integrat|patch|apply|ship|replac|updat|chang"
    r"|modify|renam|remov|port|wir|set(?:ting)? (?:it )?up|prototyp|switch|swap|upgrad|convert"
    r"|adopt|deploy|optimi[sz]|make (?=it (?:\w+er|work|pass)\b)it"
    r"|extend|introduc|resolv|solv|repair|install|enabl|put (?:\S+ ){1,3}in place"
    r"|speed(?:ing)? (?:\S+ ){0,3}?up|correct(?= (?:it|them|the)\b)|improv|eliminat|mitigat|reduc"
    r"|address(?= (?:it|them|the|any|each|what\w*)\b)|work(?:ing)? around|adjust|handl|revert"
    r"|roll(?:ing)? back|sort(?:ing)? (?:it|them) out|rework|redesign|restructur|rebuild|configur"
    r"|(?:roll|hook|clean)(?:ing)? (?:\S+ ){0,3}?(?:out|up)|delet|tun|harden|automat|stabili[sz]"
    r"|(?:mov|cut)(?=(?:e|ing)? (?:us|it|them|everything|our \w+|the \w+) (?:over|to|onto|off)\b)"
    r"|use (?:\S+ ){1,4}to (?:implement|build|fix)"
    r"|(?:mak|do|start|begin|finish|proceed|land|submit|push|deliver|commit|go ahead)"
    rf"(?:e|ing)? {_FEW_WORDS}(?:changes?|fix(?:es)?|edits|implementation|patch)"
)
# What may stand between the start of a clause and its order.
_LEAD = (
    r"please|first|firstly|second|next|then|finally|lastly|also|now|just|only|so|afterwards?"
    r"|after that|go ahead|go|take a(?= look)|briefly|\w{3,}ly|let[’']s"
    r"|(?:can|could|would|will) you|help (?:me|us)"
    r"|(?!(?:we|i)(?: will|[’']ll))"
    r"(?:you|we|i)(?: will|[’']ll| should| must| can| are| need| have|[’']d| would| want| like"
    r"| you| someone| to| going| is)+"
    r"|(?:your|the) (?:\w+ )?(?:task|job|goal|mission|aim|plan|step) "
    r"(?:\w+ )?is(?: to)?|(?:be|make) sure to|(?:need|try|proceed|remember) to|(?<=and )to"
)
_BEFORE_GERUND = (
    r"(?:start|begin|finish|follow up)(?: by| with)?|after|followed by|(?<=ll )be"
    r"|(?:this|the) \w+ (?:involves|requires|includes|consists of)"
)
_JOINT = r"^|[,:(—–→&+]|(?<=research)/|\s-+\s|->|\b(?:and|then|but|so|before(?: you)?)\b"
_ORDER = (
    rf"(?i)(?P<joint>{_JOINT})[\W\d_]{{0,12}}(?:x\] )?(?:(?:{_LEAD}),? ){{0,4}}"
    rf"(?P<gerund>(?:{_BEFORE_GERUND}) )?"
    rf"(?P<verb>(?P<research>{_RESEARCH})|{_IMPLEMENTATION})(?:e|(?P<ing>p?ing))?"
    r"(?![\w(-]|\.\w|/(?!impl))"
)
# Ways to change code are too many to list, but the ways to tell of findings are few. So after
# research, any other verb that acts on its result is taken for implementation.
_ON_THE_RESULT = (
    r"(?i)\b(?:and|then),? (?P<verb>[a-z]{3,}) "
    r"(?:it|them(?! by\b)|the (?:best|winner|winning|\w{3,}est))\b"
)
_TELLING = """
analyse analyze annotate answer assess attach back benchmark break categorise categorize check
choose cite classify collect compare confirm consider count cover cross define demonstrate describe
determine discuss document draft draw email estimate evaluate examine explain explore file find flag
follow give group hand highlight identify include inspect investigate judge justify keep label leave
link list locate map mark measure mention name note order organise organize outline paste pick plot
post prepare present print prioritise prioritize produce profile propose provide put quantify quote
rank rate read recommend record report reproduce research return review run save score select send
share show sketch sort state study suggest sum summarise summarize tabulate tell test trace try
understand validate verify weigh write
about after are before but does for from has how into its over that was were what when where whether
which who why with
"""
_LABEL = (
    r"(?i)[\W\d_]*(?:(?:phase|step|part|stage) \w+\W+)?"
    r"(?:(?P<research>research|investigation|exploration|discovery)|implementation)"
    r"(?: (?:phase|steps?|tasks?))?[\s*_]*(?:$|:(?!.*\b(?:done|complete|finished|see|none)))"
)
_BOTH = (
    r"(?i)^\W*(?:\w+: |(?:I|we)\S* (?:like|want|need) )?(?:an? )?"
    r"(?:research|survey|investigation|analysis|evaluation)"
    r"(?: (?:of|on|into) .{1,80}?)?,? (?:and|&|\+|then"
    r"|followed by) (?:then )?(?:the |an )?(implementation)\b"
    r"(?! (?:is|are|was|were|will|comes|notes|details|plans?)\b)"
)

_AS_NOUN = (
    r"(?i)[*_]*(?::.*\b(?:done|complete|finished|see|none)"
    r"| (?:is|was|are|were|has|have|will|of|shows|showed|suggests|fails|done|already|nothing|no)\b)"
)
# Writing down what was found is part of the research.
_WRITING = r"(?i)writ|creat|add|updat|build|develop"
_DOCUMENT = (
    r"(?i) (?:up\b(?! an? (?:fix|patch))|down\b|me\b"
    r"|(?:(?!(?:to|for|in|of|on|with|that|and)\b)\S+ ){0,4}"
    r"(?:reports?|summar(?:y|ies)|notes|findings|comparison(?: \w+)?|recommendations?|proposal|plan"
    r"|memo|write-?up|overview|list|doc|document|results|conclusions?|links|sources|answer|matrix"
    r"|post-?mortem|rfc|adr|tickets?|issues?|spreadsheet|diagram|slides|outline|estimate"
    r"|timeline|brief|understanding|picture|analysis|\S+\.(?:md|txt))"
    r"(?:\W*$|,| (?:to|for|in|into|of|on|with|that|and|about|at|as|\w+ing)\b))"
)
_NEGATION = r"(?i:\b(?:not|never|no need to|without|avoid)\b|n[’']t\b)"
_ON_FAILURE = r"(?i)^\W*(?:if|when|should) .*\b(?:fails?|breaks?|stuck|unsure|unclear|needed)\W*$"
_PUT_OFF = (
    r"(?i)[^,]*\b(?:later|tomorrow|next (?:week|sprint)|(?:separate|later|next|another|future"
    r"|follow-up) (?:session|task|brief|ticket))"
)
# "a tool to parse and evaluate", "how others design and build": the verb is not said to the reader.
_SHARED_SUBJECT = (
    r"(?i)(?:\b(?:that|which) (?:can|will|should)|\b(?:an?|how|what|whether) (?:[\w-]+ ){0,3}to"
    r"|\b(?:they|how (?:others|we|users|people|(?:other )?(?:teams|projects))))(?: \w+,)* \w+,? ?$"
    r"|\bhow (?:others|people|(?:other )?(?:teams|projects|companies)) (?!do\b)\w+ \w+ \w+ $"
    r"|\b(?:lets?|allows?) (?:the )?(?:users?|people|us|them|\w+s) [^,]*$|\busers can [^,]*$"
)


def asks(sentence: str) -> Iterator[tuple[Work, int]]:
    """Each request, with its offset."""
    if label := re.match(_LABEL, sentence):
        yield "research" if label["research"] else "implementation", 0
    if both := re.match(_BOTH, sentence):
        yield "research", 0
        yield "implementation", both.start(1)
    researched = len(sentence)  # where research is first asked for
    takes_gerunds = False  # as after "start by researching"
    for order in re.finditer(_ORDER, sentence):
        takes_gerunds |= bool(order["gerund"]) or order[0].lower().lstrip(", ").startswith("before")
        before, after = sentence[: order.start()], sentence[order.end() :]
        if (takes_gerunds or not order["ing"]) and _is_request(order, before, after):
            yield "research" if order["research"] else "implementation", order.start("verb")
            researched = min(researched, order.end()) if order["research"] else researched
    for offset in _acts_on_the_result(sentence[researched:]):
        yield "implementation", researched + offset


def _acts_on_the_result(rest: str) -> Iterator[int]:
    for order in re.finditer(_ON_THE_RESULT, rest):
        verb = order["verb"].lower()
        is_plain = (
            not re.search(r"(?:[^s]s|ed|[a-z]{3}ing|ly)$", verb) and verb not in _TELLING.split()
        )
        is_said = re.search(rf"{_NEGATION}|\b(?:we|I) ", rest[: order.start()]) is None
        if is_plain and is_said and not re.match(_PUT_OFF, rest[order.end() :]):
            yield order.start("verb")


def _is_request(order: re.Match[str], before: str, after: str) -> bool:
    if re.match(_AS_NOUN, after) or re.match(_PUT_OFF, after):
        return False
    if order["research"] and re.search(_ON_FAILURE, before):
        return False
    if re.match(_WRITING, order["verb"]) and re.match(_DOCUMENT, after):
        return False
    if order["gerund"] and order["gerund"].lower() == "after " and re.search(r", (?:we|I) ", after):
        return False  # "After researching it, we chose..."
    if re.search(r"(?i)\b(?:then|but|just|only|instead)\b", order[0]):
        return True
    joint = order["joint"].lower()
    if joint == "," and re.search(_NEGATION, before) and re.search(r"\bn?or\b", after):
        return False  # "Do not refactor, add features or fix bugs"
    if joint == "and" and re.search(rf"{_NEGATION} \w+ $", before):
        return False
    is_in_list = joint == "and" or (joint == "," and re.match(r",| (?:and|or)\b", after))
    return not (is_in_list and re.search(_SHARED_SUBJECT, before))
