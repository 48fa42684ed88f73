"""Requests for research or implementation in an English sentence: a verb where an order goes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cockpit.briefs.work import Work

_CHOICES = r"(?:options|alternatives|approaches|libraries|solutions|ways|candidates|prior art)"
_FEW_WORDS = r"(?:(?!not?\b|nothing\b)[\w-]+ ){0,3}?"
_RESEARCH = (
    r"(?:research|survey|study|audit)(?! (?:notes?|findings?|results?|team|papers?|from|by)\b)"
    r"|investigat|explor|analy[sz]|evaluat|assess|diagnos|examin|search(?:ing)? the web"
    r"|(?:look|dig)(?:g?ing)? into|read(?:ing)? up|(?:find|figur|work)(?:e|ing)? out"
    r"|(?:review|look|search|find|identify|weigh|consider|learn)\w*"
    rf"(?= (?:\S+ ){{0,4}}(?:{_CHOICES}|how (?!many|much)|best \w+|(?:vs|versus)\b))"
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
    r"|use (?:\S+ ){1,4}to (?:implement|build|fix)"
    rf"|(?:mak|do|start|begin|finish|proceed)(?:e|ing)? {_FEW_WORDS}"
    r"(?:changes?|fix(?:es)?|edits|implementation)"
)
# What may stand between the start of a clause and its order.
_LEAD = (
    r"please|first|firstly|second|next|then|finally|lastly|also|now|just|only|so|afterwards?"
    r"|after that|go ahead|go|briefly|\w{3,}ly|let[’']s|(?:can|could|would|will) you|help (?:me|us)"
    r"|(?!(?:we|i)(?: will|[’']ll))"
    r"(?:you|we|i)(?: will|[’']ll| should| must| can| are| need| have|[’']d| would| want| like"
    r"| you| to| going| is)+|(?:your|the) (?:\w+ )?(?:task|job|goal|mission|aim|plan|step) "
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
_LABEL = (
    r"(?i)[\W\d_]*(?:(?:phase|step|part|stage) \w+\W+)?"
    r"(?:(?P<research>research|investigation|exploration|discovery)|implementation)"
    r"(?: (?:phase|steps?|tasks?))?[\s*_]*(?:$|:(?!.*\b(?:done|complete|finished|see|none)))"
)
_BOTH = r"(?i)^\W*(?:\w+: )?research (?:and|&|\+) (implementation)\b"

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
    r"|understanding|analysis|\S+\.(?:md|txt))"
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
    r"|\b(?:lets?|allows?) (?:the )?(?:users?|people|us|them|\w+s) [^,]*$|\busers can [^,]*$"
)


def asks(sentence: str) -> Iterator[tuple[Work, int]]:
    """Each request, with its offset."""
    sentence = re.sub(r"\s", " ", sentence)
    if label := re.match(_LABEL, sentence):
        yield "research" if label["research"] else "implementation", 0
    if both := re.match(_BOTH, sentence):
        yield "implementation", both.start(1)
    takes_gerunds = False  # as after "start by researching"
    for order in re.finditer(_ORDER, sentence):
        takes_gerunds |= bool(order["gerund"]) or order[0].lower().lstrip(", ").startswith("before")
        before, after = sentence[: order.start()], sentence[order.end() :]
        if (takes_gerunds or not order["ing"]) and _is_request(order, before, after):
            yield "research" if order["research"] else "implementation", order.start("verb")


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
