"""The edits that a shell command makes."""

import re

from cockpit.analysis.shell.splitting import Part
from cockpit.model import Edit

RESTORED = "\0restored"  # an Edit's new text, when the file went back to a saved version
_SUBSTITUTION = r"s([/|#@,])((?:\\.|(?!\1).)*+)\1((?:\\.|(?!\1).)*+)\1"
_WRITES = r"""\.write(?:_text|_bytes|lines)?\(|writeFile|\.dump\("""
_OPENED = r"""(?:open|Path|FileSync)\(\s*["']([^"'\n]+)["']|= ?["']([\w./-]+\.[a-z]{1,5})["']"""
_WRITERS = frozenset(("cat", "echo", "printf", "sed", "awk", "jq"))
_BACKUPS = (".bak", ".orig", ".old", ".backup")
_PATCHED = r"(?m)^\+\+\+ (?:b/)?(\S+)"


def shell_edits(name: str, arguments: list[str], part: Part) -> list[Edit]:
    if name in ("sed", "perl") and any(map(_is_in_place, arguments)):
        return _substitutions(arguments)
    if part.output and name in _WRITERS and _is_source(part.output):
        return [Edit(part.output, new="" if part.appends else part.script or " ".join(arguments))]
    if name in ("git checkout", "git restore") and "--staged" not in arguments:
        return [Edit(path, new=RESTORED) for path in arguments if _has_extension(path)]
    if name in ("cp", "mv") and len(arguments) >= 2 and _has_extension(arguments[-1]):
        return [Edit(arguments[-1], new=RESTORED if arguments[-2].endswith(_BACKUPS) else "")]
    if name in ("tee", "set-content") and (part.script or name != "tee"):
        return [Edit(path, new=part.script) for path in arguments if _has_extension(path)][:1]
    if name in ("patch", "git apply"):
        return [Edit(path) for path in re.findall(_PATCHED, part.script)]
    if name in ("python", "node", "ruby"):
        return _scripted(part.script or " ".join(arguments))
    return []


def printed_text(name: str, arguments: list[str], part: Part) -> str:
    """What it prints, if the command line spells that out."""
    return " ".join(arguments) if name in ("echo", "printf") else part.script * (name == "cat")


def _is_in_place(word: str) -> bool:
    return word.startswith(("-i", "-pi", "-0pi", "-Ei", "-ri", "--in-place"))


def _has_extension(word: str) -> bool:
    _, dot, extension = word.rpartition(".")
    return bool(dot) and extension.isalpha() and " " not in word


def _is_source(path: str) -> bool:
    return not path.startswith(("/dev/", "/tmp/", "$")) and not path.endswith((".log", ".out"))


def _substitutions(arguments: list[str]) -> list[Edit]:
    script, *paths = [word for word in arguments if word and not word.startswith("-")] or [""]
    swap = re.search(_SUBSTITUTION, script)
    old, new = (swap[2].replace("\\", ""), swap[3].replace("\\", "")) if swap else ("", "")
    return [Edit(path, old, new) for path in paths if not re.match(_SUBSTITUTION, path)]


def _scripted(script: str) -> list[Edit]:
    opened = re.search(_WRITES, script) and re.search(_OPENED, script)
    return [Edit(opened[1] or opened[2])] if opened else []
