"""Every notice has its sentence in both languages, and every door speaks the asker's."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest
import typer

import echo_daemon
from echo_daemon.core import errors
from echo_daemon.doors import cli
from echo_daemon.doors.cli.usage import every_command, in_chinese
from echo_daemon.render.catalogue import PHRASES
from support.dsh import real_dsh
from support.logs import DAY, now
from support.page import posting, served

SOURCE = Path(echo_daemon.__file__).parent
CHINESE = re.compile("[\u4e00-\u9fff]")
ENGLISH_PROSE = re.compile(r"\b(?:the|is|are|was|of|with|and|not|to)\b")
ZH = {"LANG": "zh_CN.UTF-8"}
SPEAKERS = {"Notice", "voice", "cls", "NeedsModel"} | {
    name for name, kind in vars(errors).items() if isinstance(kind, type) and issubclass(kind, errors.Failure)
}


def uses():
    """Each code that the source names, with the arguments that it gives."""
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(name) | ast.Attribute(attr=name), args=[ast.Constant(str(code))]) if (
                    name in SPEAKERS
                ):
                    yield code, {keyword.arg for keyword in node.keywords}


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def test_every_notice_has_a_sentence_for_its_arguments_and_every_sentence_is_used():
    given = list(uses())
    for code, arguments in given:
        for variant in (name for name in PHRASES if name.partition("@")[0] == code):
            assert fields("".join(PHRASES[variant])) <= arguments, variant
    assert {code for code, _ in given} == {name.partition("@")[0] for name in PHRASES}


def test_every_sentence_is_translated():
    def words(phrase):
        return "".join(literal for literal, _, _, _ in Formatter().parse(phrase))

    assert [
        code for code, (en, zh) in PHRASES.items() if re.search("[a-z]", words(en)) and not CHINESE.search(zh)
    ] == []


def test_nothing_that_a_page_can_be_told_mentions_a_flag():
    from echo_daemon.render.catalogue import answers, problems

    only_in_a_terminal = re.compile("usage-|project-or-here|forget-needs|all-needs|nobody-to|not-a-migration-id")
    for code, phrases in (answers.PHRASES | problems.PHRASES).items():
        if "@" not in code and not only_in_a_terminal.match(code):
            assert "--" not in "".join(PHRASES.get(f"{code}@page", phrases)), code


def test_all_help_is_translated():
    for command in every_command(typer.main.get_command(cli.build())):
        for text in (command.help, *(parameter.help for parameter in command.params)):
            assert all(map(CHINESE.search, in_chinese(text).split("\n\n"))), text
            assert in_chinese(text) != text


@pytest.mark.parametrize("command", [[], ["query"], ["memory"], ["memory", "add"]], ids=" ".join)
def test_help_is_in_chinese(home, command):
    shown = home.run(*command, "--help", **ZH).stdout
    assert shown.startswith("用法：")
    assert not ENGLISH_PROSE.search(re.sub("示例：(?s:.*?)\n\n", "", shown))
    assert "Options" not in shown


def test_commands_answer_in_chinese_with_the_same_statuses(home, tmp_path):
    home.log().say("很久以前", at=now() - 40 * DAY).say("硬盘快满了")
    (tmp_path / "bad.json").write_text("[1")
    for arguments, status in (
        ("scan", 0),
        ("status", 0),
        ("doctor", 0),
        ("query 硬盘", 0),
        ("query 显卡", 1),
        ("query 以前", 3),
        ("day 1/2/2027", 2),
        ("query --limit many", 2),
        ("query --limit 0", 2),
        ("query --nothing", 2),
        ("show", 2),
        ("nonsense", 2),
        ("show abcdef", 1),
        ("forget --match 硬盘 --dry-run", 0),
        ("secrets", 0),
        (f"import {tmp_path}/bad.json", 1),
        (f"import {tmp_path}/missing.json", 1),
        ("recovery create", 0),
        ("recovery where", 0),
        ("recall search", 0),
        ("memory list", 0),
        ("memory migrate", 0),
        ("meaning status", 0),
        ("setup --no-service", 0),
        ("uninstall", 0),
    ):
        done = home.run(*arguments.split(), **ZH)
        output = done.stdout + done.stderr
        assert done.returncode == status, output
        assert re.search("[，。：（]|缺少|没有", output), output
        assert not ENGLISH_PROSE.search(output.replace("not-found", "").replace(str(tmp_path), "")), output


def test_the_language_is_the_askers_and_not_the_daemons(home):
    home.log().say("硬盘快满了").path.with_name("session.jsonl").write_text("not a log\n")
    with home.daemon(**ZH) as daemon:
        assert daemon.echo("硬盘")["note"].startswith("Found 1 message")
        assert daemon.echo("硬盘", language="zh")["note"].startswith("找到 1 条消息")
        assert "no session header" in home.run("status").stdout
        assert "缺少会话头" in home.run("status", **ZH).stdout
        assert "看不懂日期" in home.run("day", "soon", **ZH).stderr
        assert home.ask("query", "显卡", **ZH)["miss"] == "not-found"


def test_the_page_is_answered_in_the_browsers_language_without_flags(home):
    home.log().say("很久以前", at=now() - 40 * DAY)
    with served(home) as url:
        for language, expected in (("zh-CN", "包含已淡出的"), ("en-GB", "Include faded")):
            note = posting(url, "memory_echo", {"query": "以前"}, language)["note"]
            assert (expected in note, "--" in note) == (True, False)
        assert "没有 id 为 7 的记忆" in posting(url, "memory_delete", {"ids": [7]}, "zh-CN")["error"]


def test_slash_commands_follow_dshs_locale(home):
    home.run("setup", "--no-service")
    with home.daemon(), real_dsh(home, LANG="zh_CN.UTF-8", LC_ALL="zh_CN.UTF-8") as dsh:
        dsh.prompt("one", "hello")
        assert "召回已开启" in dsh.command("one", "/memory list")["text"]
        assert "不是恢复码" in dsh.command("one", "/recovery ABC")["text"]
