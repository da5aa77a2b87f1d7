import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer

from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.config import Settings
from echo_daemon.doors import cli
from support.home import ECHOD
from support.logs import DAY, now
from support.secrets import api_key
from support.terminal import on_a_terminal

ROOT = Path(__file__).parent.parent


def test_each_outcome_has_its_exit_status(home):
    assert home.run("query", "x").returncode == 4
    home.log().say("ancient", at=now() - 40 * DAY).say("use --no-verify")
    for arguments, status in (
        (["query", "--", "--no-verify"], 0),
        (["query", "zebra"], 1),
        (["show", "abcdef"], 1),
        (["query", "--no-verify"], 2),
        (["day", "1/2/2027"], 2),
        (["query", "--since", "today", "--until", "yesterday"], 2),
        (["query", "ancient"], 3),
        (["bucket", "ancient"], 3),
        (["query", "ancient", "--include-expired"], 0),
    ):
        done = home.run(*arguments)
        assert done.returncode == status, arguments
        assert status != 2 or done.stderr.count("\n") == 1
    home.configure("enabled = false")
    assert [home.run(command).returncode for command in ("query", "scan", "status")] == [5, 5, 0]


def test_control_characters_are_inert_except_in_json_and_raw(home):
    text = "\x1b]0;owned\x07 hello \x9b2J\rthere"
    home.log("/srv/\x1b[2Jshop").say(text)
    (hit,) = home.ask("query")["hits"]
    assert hit["text"] == text
    assert (
        subprocess.run([ECHOD, "show", hit["id"], "--raw"], env=home.env, capture_output=True, check=True).stdout
        == text.encode()
    )
    for command in (["query", "hello"], ["bucket"], ["show", hit["id"]]):
        assert "\x1b" not in home.run(*command).stdout
        assert not re.search("\x1b]|\x1b.2J|[\x07\x9b]", on_a_terminal(home, *command))
    assert "\x1b[33m\x1b[1mhello" in on_a_terminal(home, "query", "hello")
    assert "█" in on_a_terminal(home, "bucket")


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("retention = 3", "retention: unknown key"),
        ('retention_days = "3"', "retention_days"),
        ("[recovery]\nrestore_chars = true", "recovery.restore_chars"),
        ('[redaction]\npatterns = ["("]', "redaction.patterns.0"),
        ("enabled = ", "line 1"),
    ],
)
def test_a_bad_config_gets_one_line_that_names_the_key(home, content, named):
    home.configure(content + "\n")
    done = home.run("query")
    assert (done.returncode, named in done.stderr, done.stderr.count("\n")) == (2, True, 1)


def test_a_config_saved_on_windows_can_be_named_before_or_after_the_command(home):
    (other := home.path / "other.toml").write_bytes(b"\xef\xbb\xbf\r\nretention_days = 7\r\n")
    for arguments, env in (
        (["--config", other, "status"], {}),
        (["status", f"--config={other}"], {}),
        (["status"], {"ECHOD_CONFIG": str(other)}),
    ):
        assert home.ask(*arguments, **env)["retentionDays"] == 7
    assert home.run("status", "--config", "missing.toml").returncode == 2


def test_the_example_config_has_every_key_at_its_default():
    assert tomllib.loads((ROOT / "config.example.toml").read_text(encoding="utf-8")) == Settings().model_dump()


def test_the_demo(home):
    done = home.run("demo")
    assert done.returncode == 0
    assert all(
        part in done.stdout
        for part in ("[REDACTED:api-key]", "硬盘快满了", "$ echod day", "$ echod bucket", "not-found")
    )
    assert not home.data.exists()


def test_a_lookup_through_the_daemon_loads_nothing_heavy(home):
    with home.daemon():
        imports = home.run("query", "x", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imports
    assert not re.findall(r"\| +(structlog|watchdog|mcp|apsw|rich|re2|asyncio)$", imports, re.M)


def test_trying_redaction_prints_what_would_be_stored_and_stores_nothing(home):
    home.configure('[redaction]\npatterns = ["EMP-[0-9]+"]')
    done = home.run("secrets", "--try", stdin=f"\ufeff用 {api_key()} 试试\nbadge EMP-12")
    assert (done.stdout, home.data.exists()) == ("用 [REDACTED:api-key] 试试\nbadge [REDACTED:custom]", False)


def test_version_and_completion(home):
    assert re.fullmatch(r"echod \d+\.\d+\.\d+\n", home.run("--version").stdout)
    assert home.run(_ECHOD_COMPLETE="complete_bash", COMP_WORDS="echod rec", COMP_CWORD="1").stdout.split() == [
        "recovery",
        "recall",
    ]


def commands(group, path="echod"):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{path} {name}") if hasattr(command, "commands") else [(f"{path} {name}", command)]
        )


def test_every_command_has_an_example_and_every_option_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    for path, command in commands(typer.main.get_command(cli.build())):
        assert "Example: " in command.help, path
        assert path in manual
        for parameter in command.params:
            names = [name for name in (*parameter.opts, *parameter.secondary_opts) if name.startswith("-")]
            assert not names or any(name in manual for name in names), (path, names)


def test_every_operation_is_documented_and_the_documented_python_client_works(home):
    protocol = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    assert [name for name in OPERATIONS if f"`{name}`" not in protocol] == []
    home.log().say("硬盘快满了")
    env = home.env | {"PATH": f"{Path(ECHOD).parent}:{os.defpath}"}
    with home.daemon():
        script = re.search(r"```python\n(.*?)```", protocol, re.S)[1]
        assert (
            "硬盘快满了"
            in subprocess.run(
                [sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True
            ).stdout
        )
