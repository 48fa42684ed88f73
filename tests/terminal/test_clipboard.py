import os

import pytest

from cockpit.terminal.clipboard import copy_to_system

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


@pytest.mark.parametrize(
    ("platform", "variables", "program", "ending", "is_copied"),
    [
        ("darwin", {}, "pbcopy", "", True),
        ("darwin", {"SSH_CONNECTION": "far"}, "pbcopy", "", False),
        ("linux", {"DISPLAY": ":9"}, "xsel", "", True),
        ("linux", {"DISPLAY": ":9"}, "xclip", "exit 1", False),
        ("linux", {}, "xclip", "", False),
    ],
)
def test_only_what_a_program_took_is_copied(home, platform, variables, program, ending, is_copied):
    (home / program).write_text(f"#!/bin/sh\n{ending}\n/bin/cat > {home}/clipboard\n")
    (home / program).chmod(0o755)
    assert copy_to_system("가격", {"PATH": str(home), **variables}, platform) == is_copied
    assert [path.read_text("utf-8") for path in home.glob("clipboard")] == ["가격"] * is_copied
