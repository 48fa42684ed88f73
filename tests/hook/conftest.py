import pytest

from cockpit.paths import Paths
from cockpit.state.log import read_faults
from support.hooks import Hooked
from support.transcripts import Claude


@pytest.fixture
def session(home):
    return Claude(home, cwd=home / "shop")


@pytest.fixture
def hook(session):
    """The hook hides its faults from the agent, so the test must look for them."""
    yield Hooked(session)
    assert read_faults(Paths.locate()) == []
