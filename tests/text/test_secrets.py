import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.text.secrets import redact, safe_line

TAIL = "Qx7Lm2Vb9Rt4Kc8Wz1Hn5Jd3Fg6Ps0YeAu7iOq2E"
KEY_LINES = "\n".join([TAIL + TAIL[:24]] * 3)
BEGIN, END = (f"-----{edge} OPENSSH PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        *(
            (" ({}) ", prefix + TAIL)
            for prefix in ["sk-ant-api03-", "sk-proj-", "sk_live_", "ghp_"]
        ),
        *(
            ("키는 {} 입니다", prefix + TAIL)
            for prefix in ["github_pat_", "glpat-", "xoxb-", "AIza"]
        ),
        *((r'"a\n{}"', prefix + TAIL) for prefix in ["hf_", "npm_", "xai-", "ya29."]),
        ("키는{}입니다", "ghp_" + TAIL),
        ("id {}", "AKIA" + TAIL[:16].upper()),
        ("jwt {} end", f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}"),
        (BEGIN + "{}" + END, f"\n{KEY_LINES}\n"),
        (BEGIN + "{}\n[cut off]", f"\n{KEY_LINES}"),
        ("postgres://app:{}@db.example/shop", "hunter"),
        ("redis://:{}@cache:6379", "p@ss%20w0rd"),
        ("https://{}@example.com/shop.git", TAIL),
        ("curl -H 'Authorization: Bearer {}'", TAIL),
        ("Authorization: Basic {}", "YWRtaW46c2VjcmV0=="),
        ("curl -u admin:{} example.com", "hunter22"),
        ("mysql -u root -p{} shop", "hunter22"),
        ("login --password {} now", "hunter22"),
        ("export DB_PASSWORD={}", "letmein"),
        ("PGPASSWORD={} psql", "correct_horse"),
        ("AWS_SECRET_ACCESS_KEY={}", f"{TAIL[:13]}/{TAIL[13:]}"),
        ("aws_secret_access_key = {}", TAIL),
        ("SECRET_KEY = '{}'", "dj-(ng0)#x!y z"),
        ('{{"apiKey": "{}"}}', "3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c"),
        (r"{{\"password\":\"{}\"}}", "open sesame"),
        ("  password: {}\n  user: app", "swordfish"),
        ("Server=db;Pwd={};", "swordfish"),
        ("GET /v1?access_token={}&page=2", TAIL),
        ("X-Api-Key: {}", TAIL),
        *((name + "={}", TAIL) for name in ["accessKey", "AccountKey", "privateKey"]),
        ("비밀번호: {}", "tiger1234"),
        ('password        = "{}"', "swordfish"),
        ("password\t= {}", "tiger1234"),
        ('const token: string = "{}"', TAIL),
        ("client-key-data: {}", TAIL),
        ("<password>{}</password>", "tiger1234"),
        ("- name: DB_PASSWORD\n  value: {}", "tiger1234"),
        ("password: |\n  {}", "tiger1234"),
        ('setenv("SECRET_KEY", "{}")', TAIL),
        ("ENV API_KEY {}", TAIL),
        ("--client-secret {}", TAIL),
        ("machine git login me password {}", "tiger1234"),
        ("my password is {} for now", "tiger1234"),
        ("비밀번호는 {}입니다", "tiger1234"),
        ("CREATE USER app WITH PASSWORD '{}';", "swordfish"),
        ("docker login -u me -p {} registry", "tiger1234"),
        ("sshpass -p {} ssh db", "tiger1234"),
        ("/bot123456789:{}/getMe", "AA" + TAIL),
        ("/photo?sv=2020&sig={}&sp=r", TAIL),
        ("-H 'Cookie: theme=dark; id={}' -v", f"{TAIL}; lang=ko; csrf={TAIL}"),
        ("Set-Cookie: id={}; SameSite=Lax", TAIL),
        ('{{"auth": "{}"}}', TAIL + "=="),
        # Whatever its length, first character or quoting.
        ('{{"id_token": "{}", "ttl": 60}}', TAIL * 300),
        ("REFRESH_TOKEN={}\nPORT=80", TAIL * 300),
        *(("SMTP_PASSWORD={}\n", first + TAIL[:9]) for first in "$%*<[{(/~!#-@&"),
        *(("password: '{}'", first + TAIL[:9]) for first in "$%*<[{(/~!#-@&"),
        *(("DB_PASS={} make", f"ab{inner}cd9") for inner in "&;,'\"\\<"),
        ("REDIS_PASSWORD={}", "x1"),
        ('"password": "{}",', r"it\"s mine"),
        ("password: '{}'", "it''s mine"),
        ('secret_key = """{}"""', f"\n{TAIL}\n{TAIL}\n"),
        ('api_key = r"{}"', "tiger"),
        ('"api_key": "{}', TAIL),
        ("passphrase: {} # old\nuser: app", "correct horse battery staple"),
        ("[db]\npassword = {}\n", "swordfish"),
        ("  POSTGRES_PASSWORD: {}\n", "mysecretpassword"),
        ("private_key: |\n  {}\nport: 22", f"{TAIL}\n  {TAIL}"),
        ("${{DB_PASSWORD:-{}", "tiger1234}"),
        # Headers and DSNs.
        ("Authorization: {}", TAIL),
        ("Proxy-Authorization: Custom {}", TAIL),
        ('headers={{"Authorization": "Token {}"}}', "abc123"),
        ("curl --cookie 'a=1; sid={}' x", TAIL),
        ("amqp://app:{}@mq/jobs?from=a@b.example", "a/b#c?d"),
        ('sql.Open("mysql", "root:{}@unix(/tmp/my.sock)/shop")', "p@ss:word"),
        ("jdbc:oracle:thin:scott/{}@db:1521", "tiger"),
        ("host=db password={} dbname=shop", "swordfish"),
        ("mysql -p'{}' shop", "open sesame"),
        # Markdown, tables and pairs.
        ("- **API key**: `{}`", "swordfish"),
        ("**Client secret:** {}", TAIL),
        ("Access Token: {}", TAIL),
        ("| Password | `{}` |", "tiger1234"),
        ("| API key | {} |", TAIL),
        ("token       {}", TAIL),
        ("the root password is `{}`.", "swordfish"),
        ('{{"Key": "ApiToken",\n "Value": "{}"}}', "swordfish"),
        ('{{"value": "{}", "name": "DB_PASSWORD"}}', "swordfish"),
        ('<add key="DbPassword" value="{}"/>', "swordfish"),
        ("<key>password</key>\n<string>{}</string>", "open sesame"),
        ("ParameterKey=DBPassword,ParameterValue={}", "swordfish"),
        ("define('DB_PASSWORD', '{}');", "tiger1234"),
        ('webhookKey: "{}"', TAIL),
        ("TOKEN_FOR_CI={}", TAIL),
        *(
            (frame, "Winter2031!")
            for frame in [
                "MAILER_KEY={}",
                "_Password_: {}",
                "Password (staging): {}",
                "Password for root: {}",
                "Password:\n```\n{}\n```",
                "password: !!str {}",
                "<password><![CDATA[{}]]></password>",
                '{{"name": "API_KEY", "type": "PLAINTEXT", "value": "{}"}}',
                r"{{\\\"password\\\": \\\"{}\\\"}}",
                'source.setPassword("{}")',
                "root:{}@/shop",
                "requirepass {}",
                "openssl rsa -passin pass:{}",
            ]
        ),
        ('passphrase = "{}"', "this is a phrase"),
    ],
)
def test_a_secret_is_taken_out_and_its_surroundings_stay(frame, secret):
    assert redact(frame.format(secret)) == frame.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 in 3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c",
        "/srv/task-runner-with-a-very-long-name/sk-learn-compatible-estimator/token.py:12: error",
        "cache_key=9fceb02d0ae598e95dc970b74767f19372d61af8",
        '"idempotency_key": "3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c"',
        "token = lexer.next_token(); max_tokens=4096; password = form.password",
        "def login(password: str, secret: bytes | None = None): connect(password=password)",
        "API_KEY=$API_KEY PASSWORD=${DB_PASSWORD} token: <your token> secret: '{{ vault }}'",
        "PWD=/home/dev/shop OLDPWD=/tmp SSH_KEY=~/.ssh/id_ed25519",
        "invalid password: expected at least eight characters",
        "Unexpected token: identifier",
        "http://localhost:8080/users/@me and git@example.com:shop/api.git ssh://git@example.com/x",
        "docker run -u 1000:1000 shop; git push -u origin main:release; mysql --port 3306",
        "the bearer of-bad-news-arrives",
        "the token expired; the password is incorrect; secret db-credentials-v2 not found",
        "reset token 3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c in token base64url.py:12",
        "cache_key 9fceb02d0ae598e95dc970b74767f19372d61af8; password sha256(salt)",
        "az login -p $PASSWORD; 토큰은 4096개, 비밀번호는 필수입니다",
        "cannot load secret: AccessDeniedException",
        "failed to refresh token: context-deadline-exceeded",
        "Error: invalid api key: Unauthorized",
        "(using password: NO)",
        '{"password": ["Must be at least 8 characters."], "api_key": "is not valid"}',
        "password: Option<String>,\n  api_key: SecretStr\n  secret: [u8; 32]\n  token: Token2",
        "ticket_key: OPS-20411, objectKey: 'img/2031/a1b2c3d4.png', shard_key='eu.west.v2'",
        'cacheKey = "9fceb02d0ae598e95dc970b74767f19372d61af8"',
        "secret: Uint8Array, redis_key = 'cart:9f8a7b6c5d4e3f2a1b', http://[::1]:80/a@b",
        "shadow_pass = ShadowPass3D",
        "docker run --user app:app shop; docker exec -u node:staff web sh",
        "http://127.0.0.1:8080/invite?to=me@example.com",
        'input("Password: "); print("done")',
        "connect({ apiKey: config.key, password: userPassword })",
        "git checkout -b feature/a-long-name-for-a-branch",
    ],
)
def test_what_is_no_secret_stays(text):
    assert redact(text) == text


@given(
    st.lists(st.sampled_from(["password", "=", ": ", '"', "ghp_", TAIL, "://", "@", "\n", "값"]))
)
def test_redacting_twice_changes_nothing_more(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once


@pytest.mark.parametrize("piece", ["token=", 'password="', "a://b:", "sk-a-", "_key ", "secret>"])
def test_a_run_of_triggers_leaves_the_next_line_alone(piece):
    assert redact(piece * 5000 + "\nDB_PASSWORD=tiger\nend").endswith("=[redacted]\nend")


@pytest.mark.parametrize("name", ["AWS_SESSION_TOKEN=", "token: ", "client-key-data: "])
def test_the_tail_that_older_rules_left_of_a_long_value_is_taken_out(name):
    assert redact(f"{name}[redacted]{TAIL}==\n") == f"{name}[redacted]\n"


def test_a_colour_code_inside_a_secret_does_not_hide_it_in_a_line():
    assert safe_line(f"use\nghp_{TAIL[:4]}\x1b[0m{TAIL[4:36]} \ud800") == "use [redacted] ?"
