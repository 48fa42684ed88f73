"""The demo's running sessions."""

from cockpit.demo.history import pool_failure
from cockpit.demo.script import Ask, Change, Compact, Halt, Plan, Read, Run, Say, Script, Step


def _convert(*modules: str) -> list[Step]:
    return [
        step
        for number, module in enumerate(modules)
        for step in (
            Read(f"shop/{module}.py", 120 + 90 * (number % 3)),
            Change(
                f"shop/{module}.py", "with connect(DSN) as db:", "with pool.connection() as db:"
            ),
            Run(f"pytest tests/test_{module}.py", f"{4 + number} passed in 0.8s"),
        )
    ]


_TODOS = ("Start PgBouncer", "Convert what checkout calls", "Convert checkout", "Load test")

SHOP = Script(
    "claude",
    "shop",
    "Move checkout to the connection pool",
    [
        Ask("Every request opens its own database connection. Move the shop to one shared pool."),
        Read("shop/models.py", 900),
        *_convert("auth", "cart", "catalog", "coupons", "email", "exports", "fraud", "ledger"),
        *_convert("loyalty", "media", "pricing", "refunds", "returns", "reviews"),
        Say("Fourteen modules use the pool now. Checkout and what it calls are left."),
        Compact(),
        Ask("Go on with checkout, and run it through PgBouncer as production does."),
        Plan(_TODOS, 0),
        Run("docker compose up pgbouncer", "", in_background=True),
        Read("shop/models.py", 640),
        *_convert("search", "shipping", "stock", "tax"),
        Run(
            "docker compose logs pgbouncer", "LOG stats: 0 xacts/s, 0 queries/s, wait 0 us\n" * 760
        ),
        Read("shop/models.py", 640),
        *_convert("users", "wallet", "webhooks"),
        Run("ruff check shop", "All checks passed!"),
        Plan(_TODOS, 2),
        Read("shop/models.py", 640),
    ],
    tokens_per_step=1000,
    branch="feat/pool",
)

AUDIT = Script(
    "claude",
    "shop",
    "Find leaked cursors",
    [
        Ask("Look through shop/ for cursors that are never closed, and list them."),
        *(Read(f"shop/{module}.py", 700) for module in ("exports", "ledger", "media")),
        Run("rg -n 'cursor[(]' shop", None),
    ],
    parent=SHOP.id,
)

METRICS = Script(
    "claude",
    "shop",
    "Export the pool's metrics",
    [
        Ask("Export the size of the pool, and its waiting time, to Prometheus."),
        Read("shop/db.py", 80),
        Change("shop/db.py", "pool.open()", "pool.open()\nwatch(pool)"),
        Run("pytest tests/test_metrics.py", None),
    ],
    tokens_per_step=2600,
    branch="feat/pool",
    teammate="metrics",
)

DEPS = Script(
    "claude",
    "shop",
    "Update the dependencies",
    [
        Ask("Update the dependencies, one major version at a time."),
        Run("uv lock --upgrade-package django", "Updated django v5.2.7 -> v6.0"),
        Halt("Credit balance is too low"),
    ],
    branch="chore/deps",
    worktree="deps",
)

# Played one by one while the app is open.
SHOP_GETS_STUCK: list[Step] = [
    Change("shop/checkout.py", "with connect(DSN) as db:", "with pool.connection() as db:"),
    pool_failure("tests/test_checkout.py"),
    Change("shop/db.py", "max_size=20,", "max_size=4,"),
    pool_failure("tests/test_checkout.py"),
    Read("shop/db.py", 80),
    Change("shop/db.py", "max_size=4,", "max_size=4, max_idle=1,"),
    pool_failure("tests/test_checkout.py"),
    Change("shop/db.py", "max_size=4, max_idle=1,", "max_size=20,"),
    pool_failure("tests/test_checkout.py"),
    Say("It still fails, and the pool's size makes no difference. Shall I try another driver?"),
]

INFRA = Script(
    "claude",
    "infra",
    "Rotate the staging certificates",
    [
        Ask("Rotate the staging certificates before they expire on Friday."),
        Read("staging/tls.tf", 210),
        Read("modules/ingress/main.tf", 1400),
        Change("staging/tls.tf", "validity_days = 90", "validity_days = 45"),
        Run("terraform plan", "Plan: 2 to add, 0 to change, 2 to destroy."),
        Run("terraform apply -target=module.tls", None),
    ],
    tokens_per_step=7300,
    branch="fix/expiry",
)

DOCS = Script(
    "codex",
    "docs",
    "설치 안내서 한국어 번역",
    [
        Ask("설치 안내서를 한국어로 번역해 주세요."),
        Read("guide/install.md", 240),
        Change("guide/ko/install.md", "## Requirements", "## 요구 사항"),
        Run("mkdocs build --strict", "Documentation built in 1.4 seconds"),
        Say("번역을 마쳤습니다. 빌드도 경고 없이 통과합니다."),
    ],
    tokens_per_step=4100,
)
