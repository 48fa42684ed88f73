"""What a command line means: what it runs, what it edits, and whether its exit code is true."""

from functools import lru_cache

from msgspec import Struct

from cockpit.analysis.shell.edits import printed_text, shell_edits
from cockpit.analysis.shell.outputs import blaming_lines
from cockpit.analysis.shell.programs import (
    FILTERS,
    CheckKind,
    Purpose,
    check_kind,
    name_and_arguments,
    purpose_of,
    rewrites,
    unwrapped,
)
from cockpit.analysis.shell.splitting import Part, split_command
from cockpit.model import Edit

_WEIGHT: dict[Purpose, int] = {"look": 0, "probe": 1, "run": 2, "check": 3}
_WAITS = frozenset(("sleep", "start-sleep", "wait", "watch"))
_VERBOSITY = ("-q", "-v", "-x", "-s", "--quiet", "--verbose", "--silent", "--tb", "--no-header")
_EVERYTHING = ("", ".")
_LONGEST_TARGET = 120


class Run(Struct, frozen=True, omit_defaults=True, gc=False):
    """What makes two simple commands the same, whatever their options, wrappers and pipes."""

    name: str
    targets: tuple[str, ...] = ()
    folder: str = ""  # where the line went with cd
    purpose: Purpose = "run"
    kind: CheckKind | None = None  # of a check

    def is_same(self, other: "Run") -> bool:
        return self.is_same_program(other) and self.targets == other.targets

    def is_same_program(self, other: "Run") -> bool:
        elsewhere = self.folder and other.folder and self.folder != other.folder
        return self.name == other.name and not elsewhere

    def settles(self, failed: "Run", output: str) -> bool:
        """Whether a pass of this shows that what failed with `output` now works."""
        if not self.is_same_program(failed) or (self.purpose == "look" != failed.purpose):
            return False
        if self.targets == failed.targets:
            return True
        added = [target for target in self.targets if target not in failed.targets]
        if self.purpose == "check" and all(_includes(t, failed.targets) for t in added):
            return True
        if not added or not all(_includes(target, self.targets) for target in failed.targets):
            return False
        # A narrower run counts if it is of just what failed.
        names = [target.rpartition("::")[2].removesuffix("/...") for target in added]
        blamed = blaming_lines(output)
        failures = [line for line in blamed if line.startswith(("FAIL ", "FAIL\t", "FAILED "))]
        is_blamed = all(any(name in line for line in blamed) for name in names)
        return is_blamed and all(any(name in line for name in names) for line in failures)


class Command(Struct, frozen=True, gc=False):
    runs: tuple[Run, ...]
    main: Run  # the one that the line is there for
    words: frozenset[str]  # all that can affect how it ends
    edits: tuple[Edit, ...]
    changes: bool  # it may have changed something
    hides_exit: bool  # a pipe or a later command supplies the exit code
    filter: str | None  # the words of a grep or the like that a program's output goes through
    waits: bool
    detached: bool  # it goes on in the background

    @property
    def only_waits(self) -> bool:
        return self.waits and self.main.purpose == "look"


@lru_cache(maxsize=256)
def parse_command(line: str) -> Command:
    parts = simple_commands(line) or [Part([""])]
    runs: list[Run] = []
    edits: list[Edit] = []
    words: set[str] = set()
    folder, hides_exit, changes = "", False, False
    printed = ""  # the text that the last part piped on
    for part in parts:
        name, arguments = name_and_arguments(unwrapped(part.words))
        part.script = part.script or (printed if name == "tee" else "")
        printed = printed_text(name, arguments, part) if part.then == "|" else ""
        if name == "cd" and arguments:
            folder = arguments[0].rstrip("/").rpartition("/")[2]
        own_edits = shell_edits(name, arguments, part)
        purpose = "run" if own_edits else purpose_of(name, arguments, part.script)
        kind = check_kind(name, arguments) if purpose == "check" else None
        runs.append(Run(name, _targets(name, arguments, part.script), folder, purpose, kind))
        edits += own_edits
        changes |= purpose == "run" or (purpose == "check" and rewrites(name, arguments))
        if purpose != "look":
            words.update(name.split() if name == "git commit" else part.words)
            words.update(word for word in arguments if word.startswith("--"))
            hides_exit |= part is not parts[-1] and part.then != "&&" and not own_edits
            hides_exit |= name == "psql" and "-c" not in arguments  # a script's error exits 0
            hides_exit |= part.words[0] == "rtk"  # it condenses output, and may drop the code
    main = runs[0] if len(runs) == 1 else _main(runs)
    return Command(
        runs=tuple(runs),
        main=main,
        words=frozenset([word for word in words if not word.startswith(_VERBOSITY)]),
        edits=tuple(edits),
        changes=changes,
        hides_exit=hides_exit,
        filter=_filter(parts, runs) if len(parts) > 1 else None,
        waits=any(run.name in _WAITS for run in runs),
        detached=parts[-1].then == "&",
    )


@lru_cache(maxsize=64)
def simple_commands(line: str) -> list[Part]:
    """With `bash -c '...'` and `ssh host '...'` replaced by what they run."""
    flat = []
    for part in split_command(line):
        words = unwrapped(part.words) if " " in part.words[-1] else []
        is_shell = len(words) > 2 and words[0].endswith("sh")
        if is_shell and (words[-2] in ("-c", "-lc") or words[0] == "ssh"):
            inner = split_command(words[-1]) or [part]
            inner[-1].then = part.then
            flat += inner
        else:
            flat.append(part)
    return flat


def _filter(parts: list[Part], runs: list[Run]) -> str | None:
    fed, words = False, []
    for part, run in zip(parts, runs, strict=True):
        if fed and run.name in FILTERS:
            words += part.words
        fed = part.then == "|" and (fed or run.purpose != "look")
    return " ".join(words).lower() or None


def _main(runs: list[Run]) -> Run:
    """The last of the weightiest. Of mere looks, the first that is more than a preamble."""
    main = max(reversed(runs), key=lambda run: _WEIGHT[run.purpose])
    if main.purpose != "look":
        return main
    return next((run for run in runs if run.name not in ("cd", "echo", "sleep")), main)


def _targets(name: str, arguments: list[str], script: str) -> tuple[str, ...]:
    if name in ("git commit", "gh pr create"):  # the wording differs from one try to the next
        return ()
    targets = [word for word in (*arguments, script) if word and word[0] != "-"]
    return tuple([_plain(t) if len(t) < _LONGEST_TARGET else fingerprint(t) for t in targets])


def _plain(target: str) -> str:
    return target.removeprefix("./").rstrip("/") or target


def _includes(wide: str, targets: tuple[str, ...]) -> bool:
    folder = wide.removesuffix("...").rstrip("/")
    inside = (folder + "/", folder + "::")
    return folder in _EVERYTHING or any(t == wide or t.startswith(inside) for t in targets)


def fingerprint(text: str) -> str:
    """A short stand-in for text that is only compared. The same in every process."""
    from zlib import crc32

    return f"{crc32(text.encode(errors='replace')):08x}"
