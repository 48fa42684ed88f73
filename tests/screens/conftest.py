import pytest

from cockpit.history.catch_up import catch_up
from support.transcripts import APRIL, Claude, Codex

DAY = 86400
LOG = [f"collected line {n}" for n in range(60)]


@pytest.fixture
def history(workspace, home):
    """Three archived sessions in two projects: `pool`, `tls` and `korean`."""
    pool = Claude(home, "pool", start=APRIL - 9 * DAY).title("Fix the pool leak")
    pool.prompt("Checkout hangs under load. Is it the **pool**?").think("Perhaps a leak.")
    log = "\n".join([*LOG[:30], "TimeoutError: QueuePool limit reached", *LOG[30:]])
    pool.bash("pytest tests/test_checkout.py", log, failed=True)
    pool.edit("/work/shop/db.py", "db = connect()\nrun(db)", "with connect() as db:\nrun(db)")
    pool.reply("## Cause\n- `connect` was never closed\n```python\ndb.close()  # always\n```")
    tls = Codex(home, "tls", cwd="/work/infra", start=APRIL - 5 * DAY)
    tls.prompt("Pushes fail with SSL_ERROR_SYSCALL under load").bash(
        "git push", "fatal", failed=True
    )
    tls.reply("The proxy cuts long uploads. I raised its timeout.")
    korean = Claude(home, "korean", start=APRIL - 2 * DAY)
    korean.prompt("야간 배치가 타임아웃으로 실패해요").reply("인덱스를 추가했습니다.")
    catch_up(workspace)
    return {"pool": pool, "tls": tls, "korean": korean}


@pytest.fixture
def pastes(monkeypatch):
    """What the screens hand to the app for an agent's prompt."""
    texts = []
    monkeypatch.setattr(
        "cockpit.widgets.agents.AgentActions.tell", lambda _, x, **__: texts.append(x)
    )
    return texts


@pytest.fixture
def catch_ups(monkeypatch):
    """One entry for each time that the indexer is started."""
    starts = []
    monkeypatch.setattr(
        "cockpit.history.background.BackgroundIndexer.start", lambda _: starts.append(1)
    )
    return starts
