"""The two kinds of work that one session should not mix."""

from typing import Literal

Work = Literal["research", "implementation"]
