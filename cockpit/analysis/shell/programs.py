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
    select-object cockpit do then else { base64 md5 mktemp"""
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
    "tests": _names("test tests spec e2e nextest pytest vitest jest"),
    "types": _names("typecheck tsc mypy pyright dialyzer"),
    "build": _names("build compile assemble"),
    "lint": _names("lint eslint check vet clippy verify validate credo analyze"),
}
_CHECKS = frozenset[str]().union(*_CHECK_PROGRAMS.values())
# Their first argument is a subcommand, a target or a script, and so is part of what they are.
_WITH_SUBCOMMAND = _names(
    """git gh glab go cargo npm pnpm yarn bun deno pip uv poetry conda gem bundle composer mix
    dotnet swift flutter dart make just task rake gradle gradlew mvn mvnw sbt bazel cmake docker
    podman docker-compose kubectl helm terraform systemctl brew apt ruff next vite ng
    rails manage.py mise turbo nx moon lerna poe invoke zig stack cabal lein biome playwright"""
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
_REWRITING = _names("fix fmt format write apply update-snapshots snapshot-update")
_WRAPPERS = _names(
    "sudo time timeout nice nohup exec xvfb-run npx bunx uvx xargs do then else if while until"
    " env ! { & gtimeout stdbuf caffeinate cross-env rtk"
)
_RUNNERS = _names("uv poetry pipenv pdm hatch rye pixi conda bundle pnpm yarn npm")
_SCRIPT_RUNNERS = _names("npm pnpm yarn bun mise turbo nx moon lerna")  # `run` is optional
_WRAPPER_VERBS = _names("run exec x proxy test lint err")
_TAKE_NAMES = _names(  # their arguments are never commands or tasks
    "rm rmdir mkdir cp mv ln touch open code kill pkill killall chmod tar zip source . export"
)
_DATABASES = _names("sqlite3 psql mysql duckdb")
_ALIASES = {
    "python3": "python",
    "py": "python",
    "pip3": "pip",
    "py.test": "pytest",
    "apt-get": "apt",
}
_INTERPRETERS = _names("python node ruby perl php")
_VALUED_OPTIONS = _names(
    "-C -c -f -e -u -w -n -F --file --prefix --filter --with --project --env --cwd --dir --extra"
    " --directory --workspace --group"
)
_WRAPPED = _CHECKS | _WITH_SUBCOMMAND | _INTERPRETERS | _names("npx bunx uvx")
_KNOWN = _WRAPPED | LOOKS | _PROBES | _TAKE_NAMES | _DATABASES | _names("bash sh zsh ssh")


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
        elif (first not in _KNOWN or first == "mise") and (inner := _wrapped_by_stranger(words)):
            rest = inner
        elif first in _WRAPPERS:
            rest = _after_options(words[1:])[first.endswith("timeout") :]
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


def _wrapped_by_stranger(words: list[str]) -> list[str]:
    """A known program right after an unknown one, or after its `--`, is what really runs."""
    rest = words[1:]
    if rest[0] in _WRAPPER_VERBS:
        rest = rest[rest.index("--") + 1 :] if "--" in rest else rest[1:]
    elif rest[0][:1] == "-" and "--" in rest and words[0] not in _WRAPPERS:
        rest = rest[rest.index("--") + 1 :]
    is_command = rest and (rest[0] in _CHECKS or (rest[0] in _WRAPPED and len(rest) > 1))
    is_command = is_command or (words[1] == "proxy" and rest)
    return rest if is_command else []


def name_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    """Such as `go test` or `docker compose up`, and the words after that."""
    name, rest = program_of(words[0]), words[1:]
    if name not in _WITH_SUBCOMMAND:
        # Any other task runner is known by its task.
        task = rest[rest[:1] == ["run"] :] if name not in _KNOWN else []
        is_task = task and task[0].partition(":")[0] in ("test", "lint", "build", "typecheck")
        return (f"{name} {task[0]}", task[1:]) if is_task else (name, rest)
    while after := _after_options(rest):
        verb, rest = after[0], after[1:]
        if verb != "run" or name not in _SCRIPT_RUNNERS:
            name += " install" if verb == "i" else f" {verb}"
            if verb not in _GROUPS or name in ("go run", "cargo run", "docker run", "dotnet run"):
                break
    return name, rest


def purpose_of(name: str, arguments: list[str], script: str) -> Purpose:
    program, _, verbs = name.partition(" ")
    if program in LOOKS or name == "env" or "=" in program:
        return "look"
    if arguments == ["-v"] and program not in _CHECKS and not verbs:
        return "look"
    if not _LOOKING_FLAGS.isdisjoint(arguments) or name in ("git add", "git fetch", "git remote"):
        return "look"
    verb = verbs.rpartition(" ")[2] if verbs or program in _KNOWN else "".join(arguments[:1])
    if verb in _LOOKING_VERBS and name != "go get":
        return "look"
    if program in _PROBES or name == "gh api":
        sends = {"-X", "--method", "-d", "--data", "-o", "-O"}.intersection(arguments)
        return "run" if sends else "probe"
    if program in _DATABASES and re.match(r"(?i)\s*(?:select|\.|\\d)", "".join(arguments[-1:])):
        return "probe"
    if program in _INTERPRETERS and (script or arguments[:1] in (["-c"], ["-e"])):
        return "probe"
    return "check" if check_kind(name, arguments) else "run"


def check_kind(name: str, arguments: list[str]) -> CheckKind | None:
    program, _, verbs = name.partition(" ")
    is_launcher = program in _INTERPRETERS or program in ("bash", "sh")
    named = arguments[0].rpartition("/")[2] if is_launcher and arguments else verbs or program
    words = _name_words(named) | ({"test"} if "--test" in arguments[:1] else set())
    if {"type", "check"} <= words or {"types", "check"} <= words or name == "cargo check":
        return "types"
    if program in _CHECKS and (not verbs or verbs == "ci"):
        return next(kind for kind, programs in _CHECK_PROGRAMS.items() if program in programs)
    is_binary = (
        named == program
        and not is_launcher
        and not re.match(r"test|lint|check|build|run.|.+\.\w+$", named)
    )
    if is_binary or program in ("git", "gh") or words & {"generate", "gen", "setup", "clean"}:
        words = set()
    kinds = (kind for kind, known in _CHECK_WORDS.items() if not known.isdisjoint(words))
    return next(kinds, "lint" if "--check" in arguments else None)


def rewrites(name: str, arguments: list[str]) -> bool:
    """Whether a check also mends what it finds."""
    options = (word[2:] for word in arguments if word.startswith("--"))
    return "--check" not in arguments and not _REWRITING.isdisjoint((*_name_words(name), *options))


def _name_words(name: str) -> set[str]:
    return set(re.findall("[a-z2]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _runs(runner: str, verb: str) -> bool:
    return verb in ("exec", "dlx") or (verb == "run" and runner not in ("npm", "pnpm", "yarn"))


def _after_options(words: list[str]) -> list[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in _VALUED_OPTIONS else 1
    return words[at:]
