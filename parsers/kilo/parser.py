"""Kilo: a fork of opencode, with the same tables and settings under its own name."""

from cockpit.parsers.opencode.parser import OpencodeParser


class KiloParser(OpencodeParser):
    name = "kilo"
    label = "Kilo"
    start_command = ("kilo", "--prompt")
    programs = ("kilo",)


PARSER = KiloParser()
