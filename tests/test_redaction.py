import ast
import random
import re
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.errors import BadRequest
from echo_daemon.redaction import MARKER, RULES, Redactor
from echo_daemon.redaction.bare import EVERY_LONG_RUN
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


def test_strict_makes_no_exceptions_for_long_runs():
    check(EVERY_LONG_RUN.example, Redactor(strict=True))
    check(EVERY_LONG_RUN.near_miss, Redactor(strict=True))
    check("sha256: «{h64}»", Redactor(strict=True))


def test_a_users_pattern_takes_its_group_or_its_whole_match():
    check("badge «EMP-{d6}», room=«{d4}»", Redactor(patterns=["EMP-[0-9]+", "room=([0-9]+)"]))


@pytest.mark.parametrize("pattern", ["(", "(?=a)b", "a*"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(BadRequest, match=r"redaction\.patterns\.0"):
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
