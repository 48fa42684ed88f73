"""The demo's past: what there is to search for, to review and to be reminded of."""

from cockpit.demo.script import Ask, Change, Read, Run, Say, Script, Step

POOL_ERROR = 'psycopg.errors.DuplicatePreparedStatement: prepared statement "_pg3_0" already exists'
_PUSH_ERROR = (
    "fatal: unable to access 'https://git.example.com/infra.git/': "
    "OpenSSL SSL_connect: SSL_ERROR_SYSCALL in connection to git.example.com:443"
)
_BUILD_ERROR = "Error [ERR_REQUIRE_ESM]: require() of ES Module node_modules/chalk not supported"
_LINT_ERROR = "src/Cart.tsx:31:7 error React Hook useEffect has a missing dependency: 'coupon'"


def pool_failure(test: str) -> Run:
    return Run(f"pytest {test}", f"{POOL_ERROR}\n1 failed, 11 passed in 2.31s", failed=True)


APRIL_FIX = Script(
    "codex",
    "billing",
    "Move invoices behind PgBouncer",
    [
        Ask("Point the invoice worker at PgBouncer, and get the tests green again."),
        Change("billing/settings.py", "DB_PORT = 5432", "DB_PORT = 6432"),
        pool_failure("tests/test_invoices.py"),
        Change("billing/db.py", "max_size=10,", "max_size=2,"),
        pool_failure("tests/test_invoices.py"),
        Change("billing/db.py", "max_size=2,", "max_size=10,"),
        pool_failure("tests/test_invoices.py"),
        Change(
            "billing/db.py",
            "pool = ConnectionPool(DSN)",
            'pool = ConnectionPool(\n    DSN, kwargs={"prepare_threshold": None}\n)',
        ),
        Run("pytest tests/test_invoices.py", "12 passed in 2.10s"),
        Say(
            "PgBouncer in transaction mode hands each transaction to any server connection, so "
            "psycopg's prepared statements collide: `DuplicatePreparedStatement`.\n\n"
            'I turned them off:\n\n```python\nkwargs={"prepare_threshold": None}\n```\n\n'
            "All 12 tests pass."
        ),
    ],
)

# With the days since each.
OLDER = [
    (
        Script(
            "claude",
            "shop",
            "결제 금액 반올림 오류 수정",
            [
                Ask("원화 결제 금액이 1원씩 어긋나요. 반올림 문제 같은데 고쳐 주세요."),
                Read("shop/money.py", 60),
                Change("shop/money.py", "round(amount)", "amount.quantize(WON, ROUND_HALF_UP)"),
                Run("pytest tests/test_money.py", "9 passed in 0.21s"),
                Say(
                    "`round()`는 0.5를 짝수 쪽으로 반올림합니다. 결제 금액은 `ROUND_HALF_UP`으로 "
                    "계산하도록 바꿨고 테스트도 통과합니다."
                ),
            ],
        ),
        64,
    ),
    (
        Script(
            "claude",
            "infra",
            "Pushes fail on the office network",
            [
                Ask("git push dies with SSL_ERROR_SYSCALL, but only on the VPN. Why?"),
                Run("git push --force-with-lease", _PUSH_ERROR, failed=True),
                Run("git config http.version HTTP/1.1", ""),
                Run("git push --force-with-lease", "Branch 'dns' set up to track 'origin/dns'."),
                Say("The VPN's proxy drops HTTP/2 uploads. With HTTP/1.1 the push goes through."),
            ],
        ),
        31,
    ),
    (
        Script(
            "codex",
            "infra",
            "Size the PgBouncer pool",
            [
                Ask("How many server connections should PgBouncer keep for the shop database?"),
                Run("psql -c 'show max_connections'", "max_connections\n200"),
                Say(
                    "Use `default_pool_size = 40` in transaction mode. A prepared statement "
                    "will not outlive its transaction there, so check the drivers first."
                ),
            ],
        ),
        18,
    ),
    (
        Script(
            "codex",
            "billing",
            "야간 정산 배치 타임아웃 조사",
            [
                Ask("야간 정산 배치가 타임아웃으로 실패해요. PgBouncer 때문인지 봐 주세요."),
                Run(
                    "psql -c 'explain select * from ledger where day = now()'", "Seq Scan on ledger"
                ),
                Say("PgBouncer는 원인이 아닙니다. `ledger.day`에 인덱스가 없습니다."),
            ],
        ),
        9,
    ),
]


def slipping(home: str) -> list[Script]:
    """Sessions that begin with the same slip, in a real folder, so the lesson can be written."""
    tasks = ("Add a refund endpoint", "Paginate the order list", "Log slow webhooks", "Drop API v1")
    steps: list[Step] = [
        Run("pytest", "ModuleNotFoundError: No module named 'fastapi'", failed=True),
        Run("uv run pytest", "48 passed in 3.02s"),
        Say("Done, and the tests pass."),
    ]
    for wish in ("Now the schema.", "Mention it in the changelog.", "Is anything left?"):
        steps += [Ask(wish), Run("git status --short", " M app/routes.py"), Say("That is in hand.")]
    return [Script("claude", "api", task, [Ask(f"{task}."), *steps], home=home) for task in tasks]


TO_REVIEW = Script(
    "claude",
    "web",
    "Upgrade the storefront build",
    [
        Ask("Upgrade the storefront's dependencies, and keep the build and lint green."),
        Read("package.json", 70),
        Run("npm update --save", "changed 214 packages in 19s"),
        Run("npm run build", _BUILD_ERROR, failed=True),
        Change("tsconfig.json", '"target": "es2019"', '"target": "es2022"'),
        Run("npm run build", _BUILD_ERROR, failed=True),
        Change("tsconfig.json", '"module": "commonjs"', '"module": "node16"'),
        Run("npm run build", _BUILD_ERROR, failed=True),
        Run("rm -rf node_modules/.cache", ""),
        Run("npm run build", _BUILD_ERROR, failed=True),
        Say("The problem is that chalk 5 is an ES module, and the build script requires it."),
        Change("scripts/build.js", "const chalk = require('chalk')", "import chalk from 'chalk'"),
        Run("npm run build", "built in 4.2s"),
        Run("npm run lint", _LINT_ERROR, failed=True),
        Change("src/Cart.tsx", "}, [items])", "}, [items, total])"),
        Run("npm run lint", _LINT_ERROR, failed=True),
        Read("src/Cart.tsx", 180),
        Change("src/Cart.tsx", "}, [items, total])", "}, [total])"),
        Run("npm run lint", _LINT_ERROR, failed=True),
        Change("src/Cart.tsx", "}, [total])", "}, [coupon])"),
        Run("npm run lint", _LINT_ERROR, failed=True),
        Change("src/Cart.tsx", "}, [coupon])", "}, [items, coupon])"),
        Run("npm run lint", "No problems found."),
        Say("All upgraded. chalk 5 is an ES module, so the build script imports it now."),
    ],
    tokens_per_step=3000,
)

NOTE_ID = "pgbouncer-breaks-prepared-statements"
NOTE = f"""\
---
id: {NOTE_ID}
title: PgBouncer in transaction mode breaks prepared statements
visibility: private
confidence: reproduced
outcome: resolved
tags: [postgres, pgbouncer, psycopg]
environment: {{}}
created_at: 'DATE'
updated_at: 'DATE'
---

## Symptom
`{POOL_ERROR}`, only behind PgBouncer.

## Cause
Each transaction may get another server connection, where that name is already taken.

## Resolution
Connect with `prepare_threshold=None`. The size of the pool has nothing to do with it.
"""
