"""What a simple command is for, judged by its program and arguments."""

import re
from functools import lru_cache
from typing import Literal

Purpose = Literal[
    "look",  # shows what is there, so errors in its output are only being read
    "probe",  # asks something that runs, and changes nothing
    "check",  # a test, build or lint
    "run",  # anything else, which may change things
]
CheckKind = Literal["tests", "lint", "types", "build"]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILTERS = _names("grep egrep fgrep rg ag ack findstr select-string wc awk jq")
LOOKS = FILTERS | _names(
    """cat bat head tail less more nl sed cut sort uniq tr column tee xxd od strings zcat zgrep yq
    ls ll dir tree find fd stat file du df pwd realpath readlink basename dirname diff cmp comm
    echo printf true false : test [ [[ cd pushd popd set exit read for done fi esac } sleep wait
    which where whereis type command whoami id uname hostname date printenv man history
    ps pgrep top lsof ss netstat free uptime nvidia-smi jobs journalctl dmesg md5sum sha256sum
    shasum get-content get-childitem get-location set-location test-path start-sleep write-host
    select-object cockpit"""
)
_PROBES = _names("curl wget http nc ping dig nslookup pg_isready invoke-webrequest")
# Programs that check, and the words that scripts and tasks which check are named with.
_CHECK_PROGRAMS: dict[CheckKind, frozenset[str]] = {
    "tests": _names(
        "pytest unittest tox nox jest vitest mocha ava playwright cypress rspec phpunit ctest act"
    ),
    "types": _names("mypy pyright basedpyright ty tsc tsgo vue-tsc svelte-check phpstan"),
    "lint": _names(
        """ruff flake8 pylint eslint oxlint biome stylelint rubocop golangci-lint staticcheck
        shellcheck swiftlint ktlint actionlint pre-commit prek"""
    ),
    "build": _names(
        """ninja gcc g++ cc clang clang++ javac rustc xcodebuild webpack make gradle gradlew mvn
        mvnw"""
    ),
}
_CHECK_WORDS: dict[CheckKind, frozenset[str]] = {
    "tests": _names("test tests spec e2e nextest"),
    "types": _names("typecheck tsc types dialyzer"),
    "build": _names("build compile assemble"),
    "lint": _names("lint check vet clippy verify validate credo analyze"),
}
_CHECKS = frozenset[str]().union(*_CHECK_PROGRAMS.values())
# Their first argument is a subcommand, a target or a script, and so is part of what they are.
_WITH_SUBCOMMAND = _names(
    """git gh glab go cargo npm pnpm yarn bun deno pip uv poetry conda gem bundle composer mix
    dotnet swift flutter dart make just task rake gradle gradlew mvn mvnw sbt bazel cmake docker
    podman docker-compose kubectl helm terraform systemctl brew apt ruff next vite ng
    rails manage.py"""
)
_GROUPS = _names(
    "compose buildx run pr issue workflow release repo stash bisect remote rollout container"
)
_LOOKING_VERBS = _names(
    """status diff log logs show list ls ps view get describe inspect info search top grep blame
    ls-files ls-tree ls-remote rev-parse rev-list merge-base reflog shortlog cat-file check-ignore
    branch checks watch wait outdated why tree freeze version env doc help images is-active"""
)
_LOOKING_FLAGS = _names("--version --help --collect-only --co --dry-run --list --listTests")
_REWRITING_FLAGS = _names("--fix --write --apply --update-snapshots --snapshot-update")
_WRAPPERS = _names(
    "sudo time timeout nice nohup exec xvfb-run npx bunx uvx xargs do then else if while until"
    " env ! { &"
)
_RUNNERS = _names("uv poetry pipenv pdm hatch bundle pnpm yarn npm")
_ALIASES = {
    "python3": "python",
    "py": "python",
    "pip3": "pip",
    "py.test": "pytest",
    "apt-get": "apt",
}
_INTERPRETERS = _names("python node ruby perl php")
_VALUED_OPTIONS = _names("-C -c -f -e -u -w -n --file --prefix --filter --with --project --env")


@lru_cache(maxsize=256)
def program_of(word: str) -> str:
    """`.venv/bin/python3.12` and `python.exe` are both python."""
    name = word.rpartition("/")[2].rpartition("\\")[2].lower().removesuffix(".exe")
    return "python" if name.startswith("python3.") else _ALIASES.get(name, name)


def unwrapped(words: list[str]) -> list[str]:
    """Without variables, and without the likes of `sudo`, `uv run` and `docker exec web`."""
    while len(words) > 1:
        first, second = program_of(words[0]), words[1]
        if "=" in words[0] or (first == "python" and second.endswith("manage.py")):
            rest = words[1:]
        elif first in _WRAPPERS:
            rest = _after_options(words[1:])[first == "timeout" :]
        elif (first, second) == ("python", "-m") or (first in _RUNNERS and _runs(first, second)):
            rest = _after_options(words[2:])
        elif first in ("docker", "docker-compose", "podman", "kubectl") and "exec" in words[1:3]:
            rest = _after_options(_after_options(words[words.index("exec") + 1 :])[1:])
        elif first in ("pnpm", "yarn", "bun") and second in _CHECKS:
            rest = words[1:]
        else:
            break
        if not rest:
            break
        words = rest
    return words


def name_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    """Such as `go test` or `docker compose up`, and the words after that."""
    name, rest = program_of(words[0]), words[1:]
    if name not in _WITH_SUBCOMMAND:
        return name, rest
    while after := _after_options(rest):
        verb, rest = after[0], after[1:]
        if verb != "run" or name not in ("npm", "pnpm", "yarn", "bun"):
            name += " install" if verb == "i" else f" {verb}"
            if verb not in _GROUPS or name in ("go run", "cargo run", "docker run", "dotnet run"):
                break
    return name, rest


def purpose_of(name: str, arguments: list[str], script: str) -> Purpose:
    program, _, verbs = name.partition(" ")
    if program in LOOKS or name == "env":
        return "look"
    if arguments == ["-v"] and program not in _CHECKS and not verbs:
        return "look"
    if not _LOOKING_FLAGS.isdisjoint(arguments) or name in ("git add", "git fetch", "git remote"):
        return "look"
    if verbs.rpartition(" ")[2] in _LOOKING_VERBS and name != "go get":
        return "look"
    if program in _PROBES:
        return "run" if {"-X", "-d", "--data", "-o", "-O"}.intersection(arguments) else "probe"
    if program in _INTERPRETERS and (script or arguments[:1] in (["-c"], ["-e"])):
        return "probe"
    if not _REWRITING_FLAGS.isdisjoint(arguments):
        return "run"
    return "check" if check_kind(name, arguments) else "run"


def check_kind(name: str, arguments: list[str]) -> CheckKind | None:
    program, _, verbs = name.partition(" ")
    is_launcher = program in _INTERPRETERS or program in ("bash", "sh")
    named = arguments[0].rpartition("/")[2] if is_launcher and arguments else verbs or program
    words = re.findall("[a-z2]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", named).lower())
    if {"type", "check"} <= set(words) or name == "cargo check":
        return "types"
    if program in _CHECKS and (not verbs or program in _CHECK_PROGRAMS["lint"]):
        return next(kind for kind, programs in _CHECK_PROGRAMS.items() if program in programs)
    kinds = (kind for kind, known in _CHECK_WORDS.items() if not known.isdisjoint(words))
    return next(kinds, "lint" if "--check" in arguments else None)


def _runs(runner: str, verb: str) -> bool:
    return verb in ("exec", "dlx") or (verb == "run" and runner not in ("npm", "pnpm", "yarn"))


def _after_options(words: list[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in _VALUED_OPTIONS else 1
    return words[at:]
