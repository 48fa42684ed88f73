"""Reads TOML within limits, past which the parser would run out of stack or memory."""

from __future__ import annotations

import re
import tomllib
from typing import Any

_SIZE_LIMIT = 1_000_000
_DEPTH_LIMIT = 50
_KEY_PART = r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+)"""


def parse_toml(text: str) -> dict[str, Any]:
    """The file's values. Raises ValueError."""
    if len(text) > _SIZE_LIMIT:
        raise ValueError(f"it is larger than {_SIZE_LIMIT // 1_000_000} MB")
    if text.count(".") >= _DEPTH_LIMIT and re.search(f"{_KEY_PART}{{{_DEPTH_LIMIT}}}", text):
        raise ValueError(f"a key has more than {_DEPTH_LIMIT} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
