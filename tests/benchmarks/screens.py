"""The real app on a pseudo-terminal of 50 by 40: from a cause to the text being painted."""

import fcntl
import os
import pty
import select
import statistics
import struct
import termios
import time

import psutil
from scratch import COCKPIT, Figure, milliseconds

from cockpit.text.display import strip_escapes
from support.transcripts import Claude

_LIVE_SESSIONS, _IDLE_SECONDS, _MESSAGES = 20, 20, 50_000
_PATIENCE = 60  # seconds


class Terminal:
    def __init__(self, scratch):
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 40, 50, 0, 0))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave)
        where = {"env": scratch.environ, "cwd": scratch.home, "start_new_session": True}
        self.process = psutil.Popen([COCKPIT], **streams, **where)
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.process.children(), self.process):
            process.kill()
        self.process.wait()
        os.close(self._master)

    def until(self, text, typed=""):
        """The seconds from typing to `text` being written to the terminal."""
        start, output = time.perf_counter(), b""
        os.write(self._master, typed.encode())
        while text not in strip_escapes(output.decode(errors="ignore")):
            left = start + _PATIENCE - time.perf_counter()
            if left < 0 or not select.select([self._master], [], [], left)[0]:
                raise TimeoutError(f"{text!r} never showed")
            output += os.read(self._master, 2**16)
        return time.perf_counter() - start

    def retype(self, query, pause):
        self.until("", "\x15")
        self.rest(0.3)
        self.until("", query)
        self.rest(pause)

    def settle(self):
        """Waits until the app has read the long session, which is work and not idling."""
        self.process.cpu_percent()
        for _ in range(_PATIENCE // 4):
            self.rest(4)
            if self.process.cpu_percent() < 20:
                return

    def rest(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self._master], [], [], left)[0]:
                os.read(self._master, 2**16)


def measure(scratch):
    _write_searchable(scratch.home)
    for number in range(_LIVE_SESSIONS):
        talk = Claude(scratch.home, start=time.time() - 60 + number).prompt("tidy up")
        talk.bash("ls", tokens=84_000).call("Bash", {"command": "make"}, None)
    scratch.run(COCKPIT, "index")

    starts = []
    for _ in range(5):
        with Terminal(scratch) as terminal:
            starts.append((first := terminal.until("help"), first + terminal.until("42%")))
    yield milliseconds("first frame", statistics.median(first for first, _ in starts))
    yield milliseconds("first figures", statistics.median(filled for _, filled in starts))

    with Terminal(scratch) as terminal:
        terminal.settle()
        before = sum(terminal.process.cpu_times()[:4])
        terminal.rest(_IDLE_SECONDS)
        used = (sum(terminal.process.cpu_times()[:4]) - before) / _IDLE_SECONDS
        yield Figure(f"idle CPU, {_LIVE_SESSIONS} live sessions", 100 * used, "%")
        lags = []
        for percent in range(51, 60):
            talk.bash("ls", tokens=2000 * percent)
            lags.append(terminal.until(f"{percent}%"))
            terminal.rest(0.33)
        yield milliseconds("new line to screen, slowest", max(lags))
        yield from _searching(terminal)


def _searching(terminal):
    terminal.until("", "/")
    terminal.rest(4)
    lags = []
    for letter in "abcdefg":
        terminal.retype("quokka ", 1)
        lags.append(terminal.until(f"found{letter}", "龜鶴鷺鯨蟹蜂狸"[ord(letter) - ord("a")]))
    yield milliseconds("keystroke to painted results", statistics.median(lags))
    terminal.retype("marathonneedle", 2)
    yield milliseconds(f"opening {_MESSAGES:,} messages", terminal.until("message 25005", "\r"))


def _write_searchable(home):
    """Sessions that one more keystroke singles out, and a marathon with a match in its middle."""
    for letter, sign in zip("abcdefg", "龜鶴鷺鯨蟹蜂狸", strict=True):
        Claude(home, start=1.7e9).prompt("look").reply(f"{sign} found{letter} quokka")
    for _ in range(30):
        Claude(home).prompt("quokka")
    marathon = Claude(home)
    for number in range(_MESSAGES):
        say = marathon.reply if number % 2 else marathon.prompt
        say("marathonneedle" if number == _MESSAGES // 2 else f"message {number}")
