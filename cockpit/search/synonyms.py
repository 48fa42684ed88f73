"""How a question weeks later differs from what was said: by synonyms, and by words of asking."""

from functools import cache

from cockpit.text.words import stem

_GROUPS = """
db database; repo repository; config configuration settings; auth authentication login
doc documentation; dir directory folder; env environment; dep dependency; param parameter argument
arg argument; func function method; var variable; msg message; pkg package; lib library
id identifier; app application; perf performance; prod production; compat compatibility
k8s kubernetes; js javascript; ts typescript; postgres postgresql; regex regexp; temp temporary
image picture screenshot; dialog modal popup; endpoint route; flag option; column field
delete remove drop; add create; upgrade bump; revert undo rollback; disable deactivate
enable activate; show display; choose pick select; block prevent reject; allow permit
save persist store; fetch download; check verify validate; reduce cut shrink; release ship publish
startup boot launch; shutdown exit quit; crash panic; hang freeze stuck deadlock; bug defect
wrong incorrect; slow sluggish latency; fast quick; large big huge; small tiny; empty blank
missing absent; stale outdated obsolete; duplicate twice; flaky intermittent; parallel concurrent
conflict collide collision clash
"""
# These frame a question, and say little of its subject.
_ASKING = """make made get got getting put keep kept go went use used not no decide decided happen
happened each several around instead thing things way let try tried want wanted need needed still
ever people"""
ASKING_WORDS = frozenset(_ASKING.split())


def synonyms(word: str) -> list[str]:
    return _by_stem().get(stem(word), [])


@cache
def _by_stem() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group in map(str.split, _GROUPS.replace("\n", ";").split(";")):
        for word in group:
            found.setdefault(stem(word), []).extend(other for other in group if other != word)
    return found
