"""Our own export, and the database of the plugin that we replace."""

import json
from contextlib import closing

import apsw
import pytest

from support.logs import DAY, now


def test_machines_merge_with_their_forgotten_ids_and_memories(new_home, tmp_path):
    one, two, file = new_home(), new_home(), tmp_path / "all.jsonl"
    one.log().say("faded", at=now() - 40 * DAY).say("regretted", "line\u2028break")
    file.write_text(one.run("export").stdout, encoding="utf-8")
    assert two.ask("import", file)["expired"] == 1
    one.call("forget", match="regretted")
    one.call("memory_add", key="editor", value="Helix")
    file.write_text(one.run("export", "--all").stdout, encoding="utf-8")
    assert [two.ask("import", file)[key] for key in ("memories", "memories", "added", "forgotten")] == [1, 0, 0, 0]
    assert two.stored() == one.stored()
    assert two.files_holding("regretted") == []


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("\n", "\n\n"), ("", "\r")])
def test_a_bad_line_is_reported_by_number_and_the_rest_kept(home, tmp_path, start, end):
    good = [
        json.dumps({"sessionId": "s", "saidAt": n, "text": f"好 {n}", "id": f"{n:024x}"}, ensure_ascii=False)
        for n in (1, 2)
    ]
    (file := tmp_path / "export.jsonl").write_text(
        start + end.join(["{broken", good[0], '{"saidAt": 3}', good[1]]), "utf-8", newline=""
    )
    result = home.ask("import", file)
    assert (result["added"], result["unreadable"]) == (2, 2)
    assert result["problems"][0].startswith(f"line {1 + start.count(chr(10))}:")
    assert home.said() == ["好 1", "好 2"]


def test_markdown_keeps_markup_as_text(home):
    home.log().say("<script>\n# not a heading")
    assert "\n\n    <script>\n    # not a heading\n" in home.run("export", "--format", "md").stdout


def old_plugin(home, *rows):
    (path := home.path / "data/dsh-memory-echo/echo.db").parent.mkdir(parents=True)
    with closing(apsw.Connection(str(path))) as db:
        db.execute("CREATE TABLE utterance (id INTEGER PRIMARY KEY, text, said_at, session_id, frame_seq, valid_until)")
        db.executemany("INSERT INTO utterance (text, said_at, session_id) VALUES (?, ?, ?)", rows)


def test_the_old_plugins_rows_are_neither_doubled_nor_revived(home):
    at = now() - DAY
    home.log(id="parent").say("in the log", "forgotten", at=at).fork(id="fork")
    home.call("forget", match="forgotten")
    old_plugin(
        home,
        ("in the [its own marker]", at, "fork"),
        ("forgotten", at + 1000, "parent"),
        ("forgotten", at + 1000, "a fork whose log is gone"),
        ("same time, other session", at + 1000, "unrelated"),
        ("log gone", at + 5000, "gone"),
        ("log gone", at + 5000, "its fork"),
    )
    assert [home.ask("import")["added"] for _ in range(2)] == [2, 0]
    assert home.said() == ["in the log", "same time, other session", "log gone"]


def test_the_old_plugins_rows_of_an_excluded_project_stay_out(home):
    home.configure('exclude = ["/srv/secret"]')
    home.log("/srv/secret", "s").say("private", at=now() - DAY)
    old_plugin(home, ("private", now() - DAY, "s"))
    assert (home.ask("import")["excluded"], home.said()) == (1, [])


def test_a_log_that_turns_up_later_replaces_the_old_plugins_copy_unless_that_was_forgotten(home):
    at = now() - DAY
    old_plugin(home, ("commit [damaged]", at, "s"), ("regretted", at + 1000, "s"))
    home.run("import")
    home.call("forget", match="regretted")
    home.log(id="s").say("commit abc", "regretted", at=at)
    assert [(message["text"], message["source"]) for message in home.stored()] == [("commit abc", "dsh")]
    assert home.echo("damaged")["miss"] == "not-found"
