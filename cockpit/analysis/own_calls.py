"""Tells the calls in which an agent asks cockpit itself: their output is no new knowledge."""

import re

from cockpit.model import Call

_COMMANDS = "search show context blame fix review notes log lessons replay"
# Agents join a server's name to a tool's in several ways. Only __ says where the first one ends.
_MCP_TOOL = r"""(?x) mcp__(?:plugin_cockpit_)?cockpit__\w+
    | (?:mcp[_-])?cockpit[_./:-]{1,2}
      (?:recall|read_session|known_fix|blame|\w+_notes?|checkpoint|session_status)"""


def is_own_call(call: Call) -> bool:
    """Whether all that the call prints is cockpit's, through MCP or the shell."""
    if call.kind != "shell":
        return "cockpit" in call.name and re.fullmatch(_MCP_TOOL, call.name) is not None
    if "cockpit" not in call.subject:
        return False
    from cockpit.analysis.shell.programs import program_of, unwrapped
    from cockpit.analysis.shell.splitting import split_command

    printers, is_piped_to = [], False
    for part in split_command(call.subject):
        if not is_piped_to and part.words[0] != "cd":
            printers.append(unwrapped(part.words))
        is_piped_to = part.then == "|"
    return bool(printers) and all(
        program_of(program) == "cockpit" and "".join(rest[:1]) in _COMMANDS.split()
        for program, *rest in printers
    )
