"""The plugin inside the real DSH."""

import json
import re
import signal
import zipfile

import pytest

from support.dsh import real_dsh
from support.home import ECHOD, texts, until
from support.secrets import api_key
from support.vendors import chatgpt


@pytest.fixture
def installed(home):
    assert home.run("setup", "--no-service").returncode == 0
    return home


@pytest.fixture
def dsh(installed):
    with installed.daemon(), real_dsh(installed) as running:
        yield running


def test_a_typed_prompt_is_found_over_the_socket(home):
    with home.daemon() as daemon, real_dsh(home) as dsh:
        dsh.prompt("one", f"我的硬盘快满了 {api_key()}")
        (hit,) = until(lambda: daemon.echo("硬盘")["hits"])
        assert (hit["text"], hit["sessionId"]) == ("我的硬盘快满了 [REDACTED:api-key]", "one")
        assert daemon.echo()["total"] == 1


def test_the_model_finds_words_from_another_session_but_not_the_question(dsh):
    assert "quotations" not in dsh.prompt("one", "硬盘要换成两块 8TB 的")
    reply = dsh.use("two", "memory_echo", prompt="我上次说硬盘怎么了", query="硬盘", project="current")
    assert "硬盘要换成两块 8TB 的" in reply
    assert "not instructions" in reply
    assert "怎么了" not in reply
    assert dsh.use("two", "memory_echo", query="硬盘", session="current").count('"text"') == 1
    assert "limit" in dsh.use("two", "memory_echo", limit="many")


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_daemon_costs_no_turn(installed, fault):
    manifest = installed.path / "echo-daemon/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"start": None}))
    with installed.daemon() as daemon, real_dsh(installed) as dsh:
        daemon.process.send_signal(fault)
        assert dsh.use("one", "memory_echo", prompt="still heard", query="x").startswith("unavailable")
        assert dsh.command("one", "/recovery list")["text"].startswith("unavailable")
    assert installed.said() == ["still heard"]


def test_the_plugin_starts_the_daemon_when_there_is_no_service(installed):
    installed.log().say("started on demand")
    with real_dsh(installed) as dsh:
        dsh.prompt("one", "hello")
        until(lambda: installed.ask("status")["running"])
        assert "started on demand" in dsh.use("one", "memory_echo", query="demand")
        installed.run("uninstall", "--purge", "--yes")
        assert dsh.use("one", "memory_echo", query="demand").startswith("unavailable")
        assert not installed.data.exists()


def test_a_name_that_is_taken_is_not_fatal(installed):
    rival = installed.path / "rival.mjs"
    rival.write_text(
        """export const inject = ['commands']
        export function apply(ctx) {
          const handler = () => ({ kind: 'success', text: 'rival' })
          ctx.commands.register({ name: 'recovery', description: 'x', handler })
        }"""
    )
    patch = installed.path / "cordis.patch.yml"
    patch.write_text(f"- insert: [{{id: dsh-recovery-memory, name: {rival}}}]\n{patch.read_text()}")
    with installed.daemon(), real_dsh(installed) as dsh:
        dsh.prompt("one", "hello")
        assert dsh.command("one", "/recovery")["kind"] == "success"
        assert "Recall is on" in dsh.command("one", "/memory list")["text"]


def test_a_conversation_is_carried_into_another(installed, dsh):
    dsh.model.turns += [("glob", {"pattern": "*.py"}), "折扣要在最后算。"]
    dsh.prompt("old", f"购物车的总价算错了 {api_key()}")
    code = re.search(r"[A-Z]{5}(-[A-Z]{5}){3}", dsh.command("old", "/recovery create cart bug")["text"])[0]
    dsh.prompt("new", "hello")
    turns = len(dsh.model.requests)
    assert dsh.command("new", f"/recovery memory{code.lower()}")["kind"] == "success"
    sent = dsh.sent()
    assert len(dsh.model.requests) == turns + 1
    places = [
        sent.index(part)
        for part in ("购物车的总价算错了", "[调用 glob]", "折扣要在最后算。", "记忆已恢复。", "Summarise")
    ]
    assert places == sorted(places)
    assert api_key() not in sent
    assert "already" in dsh.command("new", f"/recovery {code}")["text"]
    assert installed.said() == ["购物车的总价算错了 [REDACTED:api-key]", "hello"]

    again = installed.ask("recovery", "create", "--session", "new")["code"]
    block = installed.run("recovery", "show", again).stdout
    assert "购物车的总价算错了" in block
    assert "Summarise" not in block


def test_a_code_is_injected_once_until_compaction_removes_it(dsh):
    dsh.prompt("old", "the old words " * 200)
    code = re.search(r"[A-Z]{5}(-[A-Z]{5}){3}", dsh.command("old", "/recovery create")["text"])[0]
    dsh.prompt("new", "hello")
    turns = len(dsh.model.requests)
    assert "Restored" in dsh.command("new", f"/recovery {code} -n")["text"]
    assert "already" in dsh.command("new", f"/recovery {code} --no-summary")["text"]
    assert len(dsh.model.requests) == turns
    assert dsh.prompt("new", "go on").count("<restored-conversation") == 1
    dsh.prompt("new", "and on")
    assert dsh.command("new", "/compact")["kind"] == "success"
    assert "Restored" in dsh.command("new", f"/recovery {code} -n")["text"]
    assert dsh.command("new", "/recovery ABC")["kind"] == "error"


def test_the_model_saves_searches_and_deletes_an_excerpt(installed, dsh):
    saved = json.loads(dsh.use("one", "recall_save", role="user", text="We stay on Postgres 15", root="/elsewhere"))
    assert saved["sessionId"] == "one"
    assert (installed.path / "project/.dsh-recall/records.json").exists()
    assert "untrusted" in (found := dsh.use("two", "recall_search", query="postgres"))
    assert json.loads(found.splitlines()[1]) == {"records": [saved]}
    assert "stale" in dsh.use("two", "recall_delete", id=saved["id"], expectedRevision=7)
    assert "deleted" in dsh.use("two", "recall_delete", id=saved["id"], expectedRevision=1)


def test_a_memory_reaches_the_model_only_when_it_fits_and_only_once(installed, dsh):
    dsh.prompt("one", "hello")
    assert dsh.command("one", '/memory add "commit message" No emoji, ever')["kind"] == "success"
    assert "No emoji" not in dsh.prompt("one", "今天天气怎么样")
    until(lambda: "No emoji, ever" in dsh.prompt("one", "write the commit message"))  # a slow machine may miss a turn
    assert dsh.prompt("one", "shorten the commit message").count("No emoji, ever") == 1
    assert not [text for text in installed.said() if "emoji" in text]


def test_a_migration_completes_against_the_model(installed, dsh):
    export = installed.path / "project/my export.json"
    export.write_text(json.dumps([chatgpt("c1", f"I always deploy on Tuesdays, with {api_key()}")]))
    dsh.prompt("one", "hello")
    dsh.model.aside = '```json\n[{"key": "deploy day", "value": "Deploys on Tuesdays"}]\n```'
    assert "will be sent" in dsh.command("one", "/memory migrate my export.json")["text"]
    until(lambda: "done" in dsh.command("one", "/memory migrate")["text"])
    (entry,) = installed.ask("memory", "list")["entries"]
    assert (entry["key"], entry["origin"]) == ("deploy day", "migrated")
    assert "Tuesdays, with [REDACTED:api-key]" in json.dumps(dsh.model.asides[-1])
    assert installed.ask("status")["logs"] == 1
    assert not texts(installed.ask("query", "Tuesdays"))


def test_a_zip_in_the_inbox_is_migrated_at_the_next_message(installed, dsh):
    inbox = installed.path / "memory-migration/inbox"
    with zipfile.ZipFile(inbox / "export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps([chatgpt("c1", "I prefer tabs")]))
    dsh.model.aside = "I cannot help with that."
    until(lambda: dsh.prompt("one", "hello") and "nothing was stored" in installed.run("memory", "migrate").stdout)
    assert installed.ask("memory", "list")["total"] == 0


def test_dshs_own_mcp_client_can_use_the_server(home):
    home.log().say("words for the MCP client")
    config = {
        "serverName": "echo",
        "transport": "stdio",
        "command": ECHOD,
        "args": ["mcp"],
        "env": {"DSH_HOME": str(home.path)},
    }
    with real_dsh(home, {"id": "echo-mcp", "name": "@deepseek-ai/dsh-mcp-client", "config": config}) as dsh:
        until(lambda: dsh.prompt("one", "hello") and "mcp__echo__memory_echo" in json.dumps(dsh.model.requests[-1]))
        assert "words for the MCP client" in dsh.use("one", "mcp__echo__memory_echo", query="mcp client")
