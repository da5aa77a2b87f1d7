"""Long-term memory, and migration up to the model and back from it."""

import json
import zipfile

import pytest

from support.vendors import chatgpt


def remember(home, *keys):
    for key in keys:
        home.call("memory_add", key=key, value=f"about {key}")


def recalled(home, message):
    return [entry["key"] for entry in home.call("memory_match", text=message)["entries"]]


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("rewrite it in Go", ["go"]),
        ("用go重写", ["go"]),
        ("search google for it", []),
        ("is C++ faster?", ["C++"]),
        ("幫我寫個提交信息", ["提交信息的格式"]),
        ("review these migrations", ["database migration"]),
        ("what is it about?", []),
        ("今天的天气怎么样，我想出去", []),
        ("这个式子怎么提取", []),
    ],
)
def test_only_keys_that_fit_are_recalled(home, message, keys):
    remember(home, "go", "C++", "提交信息的格式", "database migration", "the way of the editor")
    assert recalled(home, message) == keys


def test_a_store_of_one_entry_and_the_switch(home):
    remember(home, "python testing style")
    assert recalled(home, "add some tests") == ["python testing style"]
    home.run("memory", "off")
    assert home.ask("memory", "match", "add some tests") == {"entries": []}


def test_at_most_eight_keys_and_sixteen_entries(home):
    keys = [f"topic{n}" for n in range(12)]
    remember(home, *keys)
    assert len(recalled(home, " ".join(keys))) == 8
    for n in range(20):
        home.call("memory_add", key="topic1", value=f"value {n}")
    assert recalled(home, "topic1") == ["topic1"] * 16


def test_long_values_are_injected_whole_but_cut_in_a_tools_reply(home):
    for digit in "123":
        home.call("memory_add", key="style", value=digit + "字" * 3_999)
    reply = home.tool("memory_match", text="style")
    assert (len(reply.encode()) <= 8_000, reply.count("字…")) == (True, 3)
    turn = home.call("dsh_turn", messages=[{"source": {"kind": "user"}, "text": "style"}])
    assert turn["inject"]["text"].count("字" * 3_999) == 3
    assert home.call("dsh_turn", origin="subagent", messages=[{"source": {"kind": "user"}, "text": "style"}]) == {}


def test_editing_paging_deleting_and_moving(new_home, tmp_path):
    one, two = new_home(), new_home()
    remember(one, "a1", "a2", "b1", "b2", "b2")
    one.run("memory", "edit", 1, "--value", "changed")
    page = one.ask("memory", "list", "b", "--page", 2, "--page-size", 2)
    assert (page["total"], [entry["key"] for entry in page["entries"]]) == (3, ["a2"])
    assert one.run("memory", "delete", 2, 99).returncode == 1
    assert one.ask("memory", "delete", 2, 3) == {"deleted": 2}
    (file := tmp_path / "memories.json").write_text(one.run("memory", "export").stdout, encoding="utf-8-sig")
    assert [two.ask("memory", "import", file)["added"] for _ in range(2)] == [2, 0]
    assert [(entry["key"], entry["value"]) for entry in two.call("memory_list")["entries"]] == [
        ("b2", "about b2"),
        ("a1", "changed"),
    ]


@pytest.fixture
def export(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr(
            "conversations.json", json.dumps([chatgpt("c", "I deploy on Tuesdays, write to me@example.com")])
        )
        facts = [
            {"content": "Lives in Chengdu"},
            {"content": "Owns a cat", "enabled": False},
            {"content": "Is me@example.com"},
        ]
        archive.writestr("memory.json", json.dumps(facts))
    return str(path)


def migrate(home, export, reply):
    home.call("migration_start", file=export)
    task = home.call("migration_claim")["task"]
    assert "Tuesdays" in task["prompt"] and "example.com" not in task["prompt"]
    return home.call("migration_finish", id=task["id"], reply=reply if isinstance(reply, str) else json.dumps(reply))


def values(home):
    return [entry["value"] for entry in home.call("memory_list")["entries"]][::-1]


def test_a_migration_keeps_ten_new_pairs_and_no_transcript(home, export):
    home.call("memory_add", key="editor", value="Uses Helix for all editing")
    alike = [
        {"key": "preferred editor", "value": "uses helix for editing"},
        {"key": "contact", "value": "me@example.com"},
    ]
    twins = [{"key": "deploy day", "value": "Deploys on Tuesday"}, {"key": "deploy", "value": "Deploy on Tuesdays"}]
    distinct = [{"key": f"key{n}", "value": f"value{n}"} for n in range(12)]
    assert migrate(home, export, alike + twins + distinct)["note"] == "added 11 memories"  # one is the export's own
    assert values(home)[:4] == ["Uses Helix for all editing", "Lives in Chengdu", "Deploys on Tuesday", "value0"]
    assert migrate(home, export, alike + twins)["note"] == "added 0 memories"
    assert home.files_holding("write to") == []


@pytest.mark.parametrize("reply", ["Sorry, no.", '[{"key": "a", "value": "b"}, {"key": 1}]', '{"a": "b"}', ""])
def test_a_malformed_reply_stores_nothing_and_says_so(home, export, reply):
    assert "nothing was stored" in migrate(home, export, reply)["note"]
    assert values(home) == ["Lives in Chengdu"]


def test_a_pending_migration_is_visible_and_can_be_called_off(home, export):
    assert "will be sent" in home.run("memory", "migrate", export).stdout
    assert "pending" in home.run("memory", "migrate").stdout
    assert "cancelled" in home.run("memory", "migrate", "--cancel").stdout
    assert home.call("migration_claim") == {"task": None}


def test_claudes_own_notes_need_no_model(home, tmp_path):
    (path := tmp_path / "memories.json").write_text(
        json.dumps([{"conversations_memory": "**Work**\n\n- [stated] Writes Rust"}])
    )
    assert home.call("migration_start", file=str(path))["job"]["state"] == "done"
    assert values(home) == ["Writes Rust"]


def test_facts_that_differ_in_a_negation_or_a_number_are_all_kept(home, tmp_path):
    facts = ["User uses tabs in Python", "User does not use tabs in Python", "User runs Java 17", "User runs Java 21"]
    (path := tmp_path / "memory.json").write_text(json.dumps([{"content": fact} for fact in facts]))
    home.call("migration_start", file=str(path))
    assert (values(home), recalled(home, "add a user table")) == (facts, [])


@pytest.mark.parametrize(
    ("line", "pair"),
    [
        ("add 缩进 indent = 4", ("缩进", "indent = 4")),
        ("add “commit style” don't shout", ("commit style", "don't shout")),
    ],
)
def test_the_slash_command_takes_a_value_as_it_is_typed(home, line, pair):
    for typed in (line, f"edit 1 {pair[1]}", f"rename 1 {pair[0]}"):
        home.call("dsh_command", name="memory", input=typed)
        assert [(entry["key"], entry["value"]) for entry in home.call("memory_list")["entries"]] == [pair]


def test_a_zip_in_the_inbox_waits_until_it_is_whole_and_is_taken_once(home, export, tmp_path):
    (dropped := home.path / "memory-migration/inbox/x.zip").parent.mkdir(parents=True)
    dropped.write_bytes((tmp_path / "export.zip").read_bytes()[:-10])
    assert home.call("migration_claim") == {"task": None}
    dropped.write_bytes((tmp_path / "export.zip").read_bytes())
    home.call("migration_finish", id=home.call("migration_claim")["task"]["id"], reply="[]")
    assert (home.call("migration_claim"), dropped.exists()) == ({"task": None}, True)


def test_a_value_that_would_be_a_password_if_sent_alone_is_judged_by_its_key(home):
    value = "zhangwei" + "520"
    assert home.ask("memory", "add", "GitHub 用户名", value)["value"] == value
    assert home.ask("memory", "add", "数据库密码", value)["value"] == "[REDACTED:password]"
