import json

import pytest

from cockpit.analysis.own_calls import is_own_call
from cockpit.model import Call
from cockpit.text.reference import as_reference, without_references
from support.history import exactly
from support.transcripts import Claude


@pytest.mark.parametrize(
    ("command", "is_own"),
    [
        ("cockpit search pool", True),
        ("cd app && uv run cockpit show 1a2b 2>&1 | head -40", True),
        ("/opt/bin/cockpit fix 'a; b'; cockpit notes list", True),
        ("cockpit search pool && pytest", False),
        ("make | cockpit fix", False),
        ("cockpit-bridge search", False),
        ("systemctl status cockpit", False),
        ("cockpit", False),
        ("cd cockpit", False),
    ],
)
def test_a_command_is_cockpits_only_if_nothing_else_prints(command, is_own):
    assert is_own_call(Call("1", "Bash", "shell", command)) == is_own


def test_another_servers_tools_are_not_cockpits():
    own = ["mcp__cockpit__recall", "mcp__plugin_cockpit_cockpit__blame", "cockpit_search_notes"]
    others = ["mcp__cockpit_ui__recall", "mcp__jet__cockpit_view", "cockpit_list_servers"]
    assert [name for name in own + others if is_own_call(Call("1", name))] == own


def test_a_reference_is_dropped_when_escaped_or_cut_short_but_a_mention_is_not():
    wrapped = as_reference("note", "secret plan")
    assert without_references(json.dumps([wrapped, "next"])) == '["", "next"]'
    assert without_references(f"see {wrapped[:-25]}") == "see "
    mention = 'it prints <cockpit-reference kind="note"> and then stops'
    assert without_references(mention) == mention


def test_what_follows_a_mention_is_found(home, workspace):
    talk = Claude(home).prompt("strip <cockpit-reference tags from the walrus")
    talk.bash("cockpit log\nnpm test", "narwhal failed").bash("cockpit log | tail", "otter")
    assert [exactly(workspace, x) for x in ("walrus", "narwhal", "otter")] == [[talk.id]] * 2 + [[]]
