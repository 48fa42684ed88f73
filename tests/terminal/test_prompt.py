import pytest

from cockpit.terminal.notification import notification
from cockpit.terminal.prompt import prompt_state
from cockpit.terminal.tmux import Capture
from support.agents import DIALOG, EMPTY_PROMPT, RULE

DRAWN_CURSOR = "\x1b[7m \x1b[0m"


@pytest.mark.parametrize(
    ("screen", "expected"),
    [
        (EMPTY_PROMPT, "empty"),
        (f"{RULE}\n\x1b[39m❯\xa0@{DRAWN_CURSOR}\n{RULE}", "empty"),
        (f'{RULE}\n❯ @\x1b[7mT\x1b[0;2mry "fix lint"\x1b[0m\n{RULE}', "empty"),
        ("\x1b[1m›\x1b[0m @\x1b[2mAsk anything\x1b[0m\n\n  ? for shortcuts", "empty"),
        ("╭──────╮\n│ > @   │\n╰──────╯", "empty"),
        (f"{RULE}\n❯ ab@{DRAWN_CURSOR}\n{RULE}", "typed"),
        (f"{RULE}\n❯ @\x1b[7ma\x1b[0mb\n{RULE}", "typed"),
        (f"{RULE}\n❯ @\x1b[7ma\x1b[0m\n{RULE}", "typed"),
        (f"{RULE}\n❯ @\x1b[38;5;2mgreen\x1b[38;2;2;2;2m is not faint\n{RULE}", "typed"),
        (f"{RULE}\n❯ @\n  second line\n{RULE}", "typed"),
        (f"{RULE}\n❯ @\n\n  third line\n{RULE}", "typed"),
        (f"{RULE}\n❯ first\n  second@\n{RULE}", "typed"),
        ("  ╭──────╮\n  │ ❯ @   │\n  ╰─── m ─╯", "empty"),
        ("  ╭──────╮\n  │ ❯ a   │\n  │   b@   │\n  ╰─── m ─╯", "typed"),
        (f" ╭──────╮\n │ > @{DRAWN_CURSOR}  │\n ╰──────╯", "empty"),
        (f"     {RULE}\n     ❯ @\x1b[38;5;102mWhat now?\x1b[39m\n     {RULE}", "empty"),
        (f"     {RULE}\n     ❯ \x1b[38;5;15mhello@\n     {RULE}", "typed"),
        ("  Delete it?\n    ❯ @Yes\n      No", "absent"),
        (DIALOG, "absent"),
        (f"❯ an old prompt\n\n{RULE}\n! @\n{RULE}", "absent"),
        (f"❯ an old prompt\n\n{RULE}\n  Pick one@", "absent"),
        (" Proceed?\n ❯ 1. Yes\n   2. No\n@", "absent"),
        ("> Apply the edit? (Y)es/(N)o\nuser@@host:~$ ", "absent"),
        ("@", "absent"),
    ],
)
def test_the_prompt_is_told_from_dialogs_shells_and_hints(screen, expected):
    row = screen[: screen.index("@")].count("\n")
    assert prompt_state(Capture(screen.replace("@", "", 1).split("\n"), row)) == expected


def test_a_notification_cannot_carry_a_sequence_of_its_own():
    assert notification("a\x07\x1b[2J;b", {}) == "\x1b]9;cockpit: a,b\x07"


def test_a_notification_passes_through_tmux():
    assert notification("a", {"TMUX": "x"}) == "\x1bPtmux;\x1b\x1b]9;cockpit: a\x07\x1b\\"
