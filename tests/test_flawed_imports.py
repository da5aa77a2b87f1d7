"""A flaw in an export costs only the flawed part, and is said where a script's user sees it."""

import json

import pytest

from support.exports import remembered, written
from support.vendors import chatgpt, claude, deepseek, gemini

PROMPTS = ("one", "two", "three")
MESSAGE = {"id": "ab" * 12, "text": "kept", "saidAt": 1_750_000_000_000, "sessionId": "s"}
SECOND_PROMPT = {
    chatgpt: lambda chat: chat["mapping"]["q1"]["message"],
    claude: lambda chat: chat["chat_messages"][3],
    deepseek: lambda chat: chat["messages"][3],
}


def import_lines(home, *lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    (path := home.path / "ours.jsonl").write_text(text, encoding="utf-8")
    return home.run("import", path)


@pytest.mark.parametrize(
    ("vendor", "flaw", "is_reported"),
    [
        (chatgpt, {"content": None}, False),
        (chatgpt, {"content": {"content_type": "text", "parts": None}}, False),
        (chatgpt, {"content": "two"}, True),
        (chatgpt, {"author": "user"}, True),
        (claude, {"content": None, "text": None}, False),
        (claude, {"content": [None]}, True),
        (deepseek, {"fragments": None}, False),
        (deepseek, {"fragments": [{"type": "REQUEST", "content": 2}]}, True),
    ],
)
def test_a_flawed_turn_costs_only_itself(home, vendor, flaw, is_reported):
    chat = vendor("c", *PROMPTS)
    SECOND_PROMPT[vendor](chat).update(flaw)
    done = home.run("import", written(home, "chats.json", [chat]))
    assert (home.said(), "malformed" in done.stderr) == (["one", "three"], is_reported)


@pytest.mark.parametrize("typed", ["", "why does this fail?"])
def test_claudes_pastes_are_kept_and_its_uploaded_files_are_not(home, typed):
    chat = claude("c", typed)
    chat["chat_messages"][1]["attachments"] = [
        {"file_name": name, "extracted_content": content}
        for name, content in (("", "Traceback"), ("paste-2.txt", "第二段"), ("contract.pdf", "someone else's words"))
    ]
    home.run("import", written(home, "chats.json", [chat]))
    assert home.said() == [f"{typed}\n\nTraceback\n\n第二段".strip()]


def test_geminis_survey_rows_are_skipped_quietly(home):
    rows = [gemini("Answered survey"), gemini("Prompted Answered survey?"), gemini("Answered survey: 5 stars")]
    done = home.run("import", written(home, "MyActivity.json", rows))
    assert (home.said(), done.stderr, "malformed" in done.stdout) == (["Answered survey?"], "", False)


def test_ids_rewritten_as_fractions_name_the_same_messages(home):
    home.run("import", path := written(home, "chats.json", [deepseek("c", *PROMPTS)]))
    home.run("forget", "--match", "two", "--yes")
    home.run("import", written(home, "rewritten.json", json.loads(path.read_text(), parse_int=float)))
    assert home.said() == ["one", "three"]


def test_unreadable_lines_are_named_on_stderr(home):
    done = import_lines(home, MESSAGE, '{"id": "cut', {"memoryKey": "editor", "value": None}, {"forgotten": "abab"})
    assert [f"line {number}" in done.stderr for number in (1, 2, 3, 4)] == [False, True, True, True]
    assert ("line" in done.stdout, home.said(), remembered(home)) == (False, ["kept"], [])


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize(
    ("command", "document"),
    [
        (["import"], [claude("c", "kept"), 7]),
        (["memory", "migrate"], [claude("c", "kept"), 7]),
        (["memory", "import"], [{"key": "editor", "value": "Helix"}, {"key": "shell"}]),
    ],
)
def test_each_command_that_skips_a_record_says_so_on_stderr(home, command, document, options):
    done = home.run(*command, written(home, "file.json", document), *options)
    assert (done.returncode, " 2" in done.stderr) == (0, True)


def test_a_forgotten_id_counts_whatever_else_its_line_has_lost(home):
    import_lines(home, MESSAGE, {"forgotten": MESSAGE["id"], "source": "dsh", "saidAt": None})
    assert home.said() == []


def test_our_export_made_into_one_document_is_refused_with_the_cause(home):
    (path := home.path / "ours.json").write_text(json.dumps([MESSAGE], indent=2))
    done = home.run("import", path)
    assert (done.returncode, "one record on each line" in done.stderr) == (1, True)
