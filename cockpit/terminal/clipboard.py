"""The system's clipboard, for terminals that ignore OSC 52."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress


def copy_to_system(text: str, environ: Mapping[str, str], platform: str = sys.platform) -> bool:
    """Gives the text to a clipboard program. True only if one took it."""
    for command, encoding in _programs(environ, platform):
        with suppress(OSError, subprocess.SubprocessError):
            subprocess.run(
                command,
                input=text.encode(encoding, "replace"),
                stdout=subprocess.DEVNULL,  # X11's programs stay behind, and would hold a pipe open
                stderr=subprocess.DEVNULL,
                env={**environ, "LC_ALL": "en_US.UTF-8"},  # pbcopy reads by the locale
                timeout=2,
                check=True,
            )
            return True
    return False


def _programs(environ: Mapping[str, str], platform: str) -> Iterator[tuple[list[str], str]]:
    if "SSH_CONNECTION" in environ:  # this machine's clipboard is not the person's
        return
    if platform == "darwin":
        yield ["pbcopy"], "utf-8"
    if platform == "win32" or "WSL_DISTRO_NAME" in environ:
        yield ["clip.exe"], "utf-16"
    if environ.get("WAYLAND_DISPLAY"):
        yield ["wl-copy"], "utf-8"
    if environ.get("DISPLAY"):
        yield ["xclip", "-selection", "clipboard"], "utf-8"
        yield ["xsel", "--clipboard", "--input"], "utf-8"
