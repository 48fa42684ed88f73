"""The hook's own faults go to a log that `cockpit doctor` shows, and never to the agent."""

import os

from cockpit.hook.invocation import Invocation, enable_libraries
from cockpit.parsers.hooks import Occasion, PayloadError
from cockpit.state.logfile import FAULTS


class Guard:
    """Logs and swallows what goes wrong inside it, so that the steps after it still run."""

    def __init__(self, invocation: Invocation) -> None:
        self._invocation = invocation
        self.occasion: Occasion | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Exception):
            self.log(_message(error), _where(error))
        return isinstance(error, Exception)

    def log(self, message: str, where: str = "") -> None:
        about = {"agent": self._invocation.mode, "message": message, "where": where}
        if self.occasion:
            about |= {"event": self.occasion.name, "session": self.occasion.session[:256]}
        try:
            self._invocation.log(FAULTS).append(**about)
        except OSError:  # a full disk or a read-only folder, which doctor finds by itself
            return


def _message(error: Exception) -> str:
    if isinstance(error, PayloadError):
        return str(error)
    name = type(error).__name__
    try:
        enable_libraries()
        from cockpit.text.secrets import safe_line
    except ImportError as missing:
        return f"{name}; {missing}"
    return safe_line(f"{name}: {error}", 400)


def _where(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace is None or isinstance(error, PayloadError):
        return ""
    folder, name = os.path.split(trace.tb_frame.f_code.co_filename)
    return f"{os.path.basename(folder)}/{name}:{trace.tb_lineno}"
