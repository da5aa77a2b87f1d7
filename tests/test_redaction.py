import ast
import json
import random
import re
import sys
import sysconfig
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.core.errors import BadRequest
from echo_daemon.redaction import MARKER, RULES, Redactor
from echo_daemon.redaction.formats.bare import EVERY_LONG_RUN
from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.prose import weighing
from support.home import in_english
from support.secrets import expand

REDACT = Redactor()
FRAMES = ("{}", "look at this:\n{}\nany idea?", "帮我看看：{}。谢谢")


def check(template, redact=REDACT, seeds=range(5)):
    """What is between « and » must go, and all the rest must stay."""
    for seed in seeds:
        marked = expand(template, random.Random(seed))
        assert MARKER.sub("«»", redact(re.sub("[«»]", "", marked))) == re.sub("«[^»]*»", "«»", marked)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.kind)
def test_each_rule_takes_its_example_and_leaves_its_near_miss(rule):
    for frame in ("{}",) if rule.pattern.startswith("^") else FRAMES:
        check(frame.replace("{}", rule.example))
        check(frame.replace("{}", rule.near_miss))
    assert f":{rule.kind}]" in REDACT(re.sub("[«»]", "", expand(rule.example, random.Random(0))))


@pytest.mark.parametrize(
    "template",
    [
        "密码是«{a12}»，端口22",
        "POSTGRES_PASSWORD=«super-secret»\ndb:\n  password: «mysecretpassword»\n",
        "账号admin，密码«{d8}»",
        "I tried «{a14}» as the password",
        "log in with admin/«Hello@{d4}»",
        "DB_HOST=db\r\nDB_PASSWORD=«{a10}»\r\nDB_PORT=5432",
        '- name: DB_PASSWORD\n  value: "«{a10}»"',
        'body: "{\\"refresh_token\\":\\"«{a28}»\\"}"',
        "Server=sql01;User Id=sa;Password=«{a10}»;Encrypt=true",
        "client_id: {h16} client_secret: «{a32}»",
        "here's the token: «{h40}», from commit {h40}",
        "密码在config.yaml里，至少8位，用bcrypt加密，令牌过期时间是3600秒",
        'password = os.environ["DB_PASSWORD"]\nself.passwd = passwd\napi_key="YOUR_API_KEY"',
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{a43} dev@laptop",
        "{h64}  release-1.4.2.tar.gz",
    ],
)
def test_only_the_value_goes(template):
    check(template)


LEAKS = {
    "a login with no label": "新机器 10.0.3.7，ubuntu / «{Name}#{d4}»，先装个 node",
    "a login on three lines": "10.0.3.7\ndeploy\n«{name}{d2}»",
    "the whole message": "«{name}{d3}»",
    "letters only": "minio 的密码是«{name}», and the root password is «{word}».",
    "accents in an env file": "DB_PASSWORD=«Pä{word}ö{d4}x»",
    "Chinese inside a value": '密码：«{c1}{l1}7青松{d4}»，{"password": "«青松{d4}»"}',
    "accents in a DSN": "mysql://app:«{Word}ß{d4}»@db/shop",
    "far from its cue": "the password on the reporting replica is «{Word}{d2}!»",
    "piped to sudo": "echo '«{Name}@{d4}»' | sudo -S apt update",
    "Wi-Fi": 'wifi 是 Office-5G / «{d8}», WiFi.begin("Office", "«{name}»");',
    "a positional argument": "new Sequelize('blog', 'root', '«{name}{d3}»')",
    "a program's own flag": "twine upload -p «{word}{d2}» dist/*",
    "a short value after a flag": "run --secret «Hs{d2}{l2}{c1}{d1}»",
    "a mail code": "授权码：«{c16}»",
    "a mail code in groups": "app password: «{l4} {l4} {l4} {l4}»",
    "proxy links": "trojan://«{a12}»@hk.example.org:443 vmess://«{b80}»",
    "a subscription path": "机场链接 https://air.example.org/sub/«{h24}»",
    "the unlabelled half of a pair": "«LTAI{a20}»,«{a30}»",
    "a passphrase": "vault passphrase: «{word} {word} {word} {word}»",
    "a seed phrase": "助记词是 «{words12}»，帮我导入",
    "backup codes": "recovery codes:\n«{h5}-{h5}»\n«{h5}-{h5}»\nwhere do I keep them?",
    "a key broken by a line wrap": "«sk-proj-{a40}»\n«{a24}»\nis it still valid?",
    "every kind of punctuation": "password=«{c1}7;{l1}=(4,{c1}|'x2»\n密码是«{l1}3[{c1}\"9&{l1}=<5»，别提交",
    "only Chinese": "密码是«青松白鹤»，帮我登录",
    "a key of 32 hex digits, far from its cue": "the token I got from them yesterday, «{h32}», fails",
    "a password in backticks, in a list": "two things:\n- sudo wants `«{name}{d4}»`\n- run the tests",
    "a login in a long message": "The totals are wrong again. " * 20 + "10.0.3.7 deploy «{Name}#{d4}»",
    "a percent-encoded DSN": "postgres%3A%2F%2Fal%3A«{name}%21{d2}»%40db",
}

LOOKALIKES = {
    "a method": "登录逻辑在 AuthService#checkLogin 里",
    "a placeholder in a URL": "redis://default:<your-password>@cache.internal:6379/0",
    "an id": "租户 {h32} 的数据没同步，{h32} 也一样",
    "a password's hash": "库里存的是 $2b$12${a53} 对吗",
    "public addresses": "转到 0x{h40}，收据 0x{h64}",
    "an expression": "key: ${{ matrix.os }}-py311-${{ hashFiles('poetry.lock') }}",
    "a version": '"@inquirer/password": "4.0.2"',
    "a design token": "spacing token: space-inline-200",
    "a user's name": "把 {name}{d2} 加到运维组里",
    "a description in Chinese": "密码是运维保管，口令：暂不提供",
    "sums in a lock file": "example.com/auth v1.2.0/go.mod h1:{a20}/{a22}=\n" * 10,
    "a UUID as the whole message": "{uuid}",
}


@pytest.mark.parametrize("template", LEAKS.values(), ids=LEAKS)
def test_a_password_goes_as_people_type_it(template):
    check(template)


@pytest.mark.parametrize("template", LOOKALIKES.values(), ids=LOOKALIKES)
def test_what_resembles_a_secret_stays(template):
    check(template)


@pytest.mark.parametrize(
    "stored",
    [
        "[REDACTED:aliyun-key], «{a30}»",
        "[REDACTED:api-key]\n«{a24}»",
        "vault passphrase: [REDACTED:password]« {word} {word} {word}»",
    ],
)
def test_what_older_rules_left_beside_a_marker_goes(stored):
    marked = expand(stored, random.Random(0))
    redacted = REDACT(re.sub("[«»]", "", marked))
    assert MARKER.sub("", redacted) == MARKER.sub("", re.sub("«[^»]*»", "", marked))


def cases(name, draws=5):
    lines = (Path(__file__).parent / "redaction_cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rng = random.Random(0)
    return [expand(json.loads(line)["text"], rng) for line in lines for _ in range(draws)]


def is_gone(secret, marked):
    """No six characters of it remain, other than those that the rest of the message has too."""
    redacted, context = REDACT(re.sub("[«»]", "", marked)), re.sub("«[^»]*»", " ", marked)
    pieces = (secret[start : start + 6] for start in range(max(1, len(secret) - 5)))
    return not any(redacted.count(piece) > context.count(piece) for piece in pieces)


def test_the_secrets_of_the_sample_go():
    secrets = [(secret, marked) for marked in cases("secrets") for secret in re.findall("«([^»]*)»", marked)]
    left = [marked for secret, marked in secrets if not is_gone(secret, marked)]
    assert len(left) <= 0.05 * len(secrets), left


def test_the_harmless_messages_of_the_sample_stay():
    messages = cases("harmless")
    changed = [text for text in messages if REDACT(text) != text]
    assert len(changed) <= 0.01 * len(messages), changed


def test_a_decision_can_be_explained_by_its_clues():
    text = expand("10.0.3.7 deploy {name}{d2}", random.Random(0))
    [(value, clues)] = weighing.weighed(text, ())
    assert value.text == text.split()[-1]
    assert {"pinyin", "a host and a name: 10.0.3.7 al …"} <= {clue.meaning for clue in clues}
    assert weighing.total(clues) >= weighing.THRESHOLD


def test_a_field_is_not_taken_for_a_password_sent_alone():
    check("{name}{d3}", REDACT.field)
    check("密码是«{name}{d3}»", REDACT.field)


def test_wrapped_base64_is_one_value():
    lines = "\n".join(["{b76}"] * 50)
    check(f"what is this?\n«A{lines}»\nthanks")
    check(f"what is this?\niVBOR{lines}\nthanks")


@pytest.mark.parametrize(
    "unit", ["token=a&", "[REDACTED:secret] {a20} ", "user,password\n", "密码是a1青", "root Ab#12 "]
)
def test_time_grows_no_faster_than_the_text(unit):
    def seconds(count):
        text, start = expand(unit, random.Random(0)) * count, time.process_time()
        REDACT(text)
        return time.process_time() - start

    seconds(1)  # compiles what the unit needs
    assert seconds(8000) < 24 * seconds(1000) + 0.05


def test_every_lazy_pattern_compiles():
    modules = [module for name, module in sys.modules.items() if name.startswith("echo_daemon.redaction.")]
    patterns = [value for module in modules for value in vars(module).values() if type(value) is type(regex(""))]
    assert patterns
    assert all(pattern.groups >= 0 for pattern in patterns)


def test_the_markers_in_stored_text_are_still_known():
    kinds = """
        age-key airtable-token aliyun-key api-key authorization aws-key baidu-key cookie custom dingtalk-secret
        discord-token gh-token gitlab-token google-key jwt password private-key secret sendgrid-key serverchan-key
        slack-token telegram-token tencent-key token twilio-key vendor-token volcengine-key webhook zhipu-key
    """
    assert all(MARKER.fullmatch(f"[REDACTED:{kind}]") for kind in kinds.split())


def test_strict_makes_no_exceptions_for_long_runs():
    check(EVERY_LONG_RUN.example, Redactor(strict=True))
    check(EVERY_LONG_RUN.near_miss, Redactor(strict=True))
    check("sha256: «{h64}»", Redactor(strict=True))


def test_a_users_pattern_takes_its_group_or_its_whole_match():
    check("badge «EMP-{d6}», room=«{d4}»", Redactor(patterns=["EMP-[0-9]+", "room=([0-9]+)"]))


@pytest.mark.parametrize("pattern", ["(", "(?=a)b", "a*"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(BadRequest, match=r"redaction\.patterns\.0"), in_english():
        Redactor(patterns=[pattern])


PIECES = [
    re.sub("[«»]", "", expand(text, random.Random(0))) for rule in RULES for text in (rule.example, rule.near_miss)
]


@given(
    st.lists(
        st.sampled_from([*PIECES, "[REDACTED:secret]", " ", "=", "'", "password", "\uffff", "\ud83d"])
        | st.text(max_size=4),
        max_size=6,
    )
)
def test_redacting_twice_changes_nothing(pieces):
    for redact in (REDACT, Redactor(strict=True, patterns=[r"[A-Z]\S+"])):
        assert redact(once := redact("".join(pieces))) == once


def test_real_prose_is_left_alone():
    documented = (ast.Module, ast.ClassDef, ast.FunctionDef)
    trees = (ast.parse(path.read_bytes()) for path in Path(sysconfig.get_path("stdlib")).glob("*.py"))
    docstrings = [
        text
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, documented) and (text := ast.get_docstring(node))
    ]
    assert sum(REDACT(text) != text for text in docstrings) <= len(docstrings) / 1000


def test_a_name_with_a_serial_is_no_password_even_when_sent_alone():
    draw = random.Random(3).getrandbits
    tags = [f"{name}{draw(40):x}" for name in ("canary", "sandbox-", "preview_") for _ in range(200)]
    assert [tag for tag in tags if REDACT(tag) != tag] == []
    check("«{name}138{d8}»")
