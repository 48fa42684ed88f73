import pytest

from cockpit.demo.stage import Stage
from cockpit.history.catch_up import catch_up
from cockpit.live import monitor, watch
from cockpit.widgets import app
from support.app import NOW


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(app, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(monitor, "_WIDE_SECONDS", 0.02)
    monkeypatch.setattr(watch, "_NEW_FILE", (0, 0))


@pytest.fixture
def demo(tmp_path):
    """The demo's workspace at NOW, played to its end and indexed."""
    stage = Stage(tmp_path / "demo", NOW - 30)
    while stage.play_next(NOW - 10):
        pass
    catch_up(stage.workspace)
    return stage.workspace
