"""Wait for what another thread or process does."""

import time


def eventually(condition):
    """The limit only keeps a broken test from hanging."""
    for _ in range(1500):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("never happened")
