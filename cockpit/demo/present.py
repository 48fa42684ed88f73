"""The demo's running sessions."""

from cockpit.demo.history import pool_failure
from cockpit.demo.script import Ask, Change, Compact, Read, Run, Say, Script, Step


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
        Read("shop/models.py", 640),
        *_convert("search", "shipping", "stock", "tax"),
        Run(
            "docker compose logs pgbouncer", "LOG stats: 0 xacts/s, 0 queries/s, wait 0 us\n" * 760
        ),
        Read("shop/models.py", 640),
        *_convert("users", "wallet", "webhooks"),
        Read("shop/models.py", 640),
    ],
    tokens_per_step=1150,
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
        Run("terraform apply", None),
    ],
    tokens_per_step=7300,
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
