"""Exports of ChatGPT, Claude, Gemini and DeepSeek."""

import io
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.core.errors import Failure
from echo_daemon.render.voice import Voice
from echo_daemon.sources.imports.chats import Export, streaming
from support import vendors
from support.home import in_english
from support.vendors import chatgpt, claude, deepseek, gemini, old_deepseek

READERS = [chatgpt, claude, deepseek, old_deepseek]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes | str) else json.dumps(content))
    return buffer.getvalue()


def read(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    problems = []
    with in_english():
        conversations = list(Export(path, None, lambda problem: problems.append(Voice().say(problem))).conversations())
    return [message.text for conversation in conversations for message in conversation.typed()], problems


@pytest.mark.parametrize("vendor", READERS)
@pytest.mark.parametrize(
    "wrap",
    [
        lambda chat: [chat],
        lambda chat: chat,
        lambda chat: re.sub(r'"(user|human|REQUEST)"', lambda role: role[0].title(), json.dumps(chat)).encode(),
        lambda chat: {"version": 1, "conversations": [chat]},
        lambda chat: b"\xef\xbb\xbf" + json.dumps([chat], indent=2).replace("\n", "\r\n").encode(),
        lambda chat: zipped({"wrap/user.json": {"email": "x"}, "wrap/a.json": [chat], "wrap/notes.json": "{broken"}),
        lambda chat: zipped({"Activity/Conversations.zip": zipped({"conversations-000.json": [chat]})}),
    ],
)
def test_only_the_users_side_of_the_current_branch_is_read(tmp_path, vendor, wrap):
    assert read(tmp_path / "export", wrap(vendor("c", "第一句", "lone \ude00"))) == (["第一句", "lone \ufffd"], [])


def test_shards_in_a_folder_and_chats_kept_out_of_memory(tmp_path):
    (tmp_path / "conversations-000.json").write_text(
        json.dumps([chatgpt("a", "one"), chatgpt("b", "no", is_do_not_remember=True)])
    )
    (tmp_path / "conversations-001.json").write_text(json.dumps([chatgpt("c", "two")]))
    assert read(tmp_path) == (["one", "two"], [])


def test_gemini_rows_under_translated_names(tmp_path):
    rows = [
        gemini("Prompted a: b"),
        gemini("送信したメッセージ: 二"),
        gemini("Gave feedback"),
        gemini("Searched x", "Search"),
    ]
    files = {
        "Takeout/我的活动/Gemini Apps/我的活动记录.json": rows,
        "Takeout/我的活动/Gemini Apps/conversations.json": [chatgpt("c", "upload")],
    }
    assert read(tmp_path / "takeout.zip", zipped(files)) == (["a: b", "二"], [])


def test_a_broken_conversation_is_counted_and_a_cut_file_named(tmp_path):
    whole = json.dumps([chatgpt("a", "one"), {"mapping": 7}, chatgpt("b", "two"), chatgpt("c", "three")]).encode()
    found, problems = read(tmp_path / "export", whole[:-40])
    assert found == ["one", "two"]
    assert ("record 2 is malformed" in problems[0], "cut short" in problems[1]) == (True, True)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (zipped({"Takeout/My Activity/Gemini Apps/MyActivity.html": "<html>"}), "format to JSON"),
        (zipped({"Takeout/Gemini/gemini_gems_data.html": "<html>"}), "only Gems"),
        ({"data_files": [{"download_url": "https://example.com"}]}, "download conversations-000.zip"),
        (b"just some notes", "ChatGPT, Claude, Gemini or DeepSeek"),
        ([], "holds no chats"),
        (zipped({"a.json": [chatgpt("a", "x")]})[:-30], "download it again"),
        (json.dumps([chatgpt("a", "x")]).encode("utf-16"), "not UTF-8"),
        ([chatgpt("a")], "no message that you typed"),
    ],
    ids=range(8),
)
def test_the_wrong_file_fails_with_advice(home, tmp_path, content, advice):
    (path := tmp_path / "export").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    for command in (["import"], ["memory", "migrate"]):
        done = home.run(*command, path)
        assert (done.returncode, advice in done.stderr) == (1, True), done.stderr


def test_importing_keeps_times_and_sources_and_adds_nothing_twice(home, tmp_path):
    (path := tmp_path / "export.zip").write_bytes(
        zipped({"a.json": [claude("c", "same")], "b.json": [gemini("Prompted twice"), gemini("Prompted twice")]})
    )
    assert "3 of them are past valid_until" in home.run("import", path).stdout
    assert home.ask("import", path)["added"] == 0
    stored = [(message["source"], message["saidAt"]) for message in home.stored()]
    assert stored == [(source, vendors.TIME * 1000) for source in ("claude", "gemini", "gemini")]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(JSON, max_size=5), st.integers(1, 9))
def test_the_stream_agrees_with_json_loads_wherever_it_is_cut(items, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streaming, "_READ", size)
        assert list(streaming.records(io.BytesIO(json.dumps(items).encode()))) == items


@given(st.sampled_from([*READERS, lambda id, text: gemini(f"Prompted {text}")]), st.randoms(), JSON)
def test_no_mangled_record_stops_the_others(tmp_path_factory, vendor, rng, value):
    place = record = vendor("mangled", "text")
    while True:
        key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if not (isinstance(place[key], dict | list) and place[key] and rng.random() < 0.8):
            break
        place = place[key]
    place[key] = value
    assert read(tmp_path_factory.getbasetemp() / "mangled.json", [record, chatgpt("sound", "kept")])[0][-1] == "kept"


@given(st.binary(max_size=40), st.integers(0, 400))
def test_a_mangled_zip_is_read_or_refused(tmp_path_factory, junk, at):
    whole = zipped({"conversations.json": [chatgpt("a", "kept")]})
    try:
        found, problems = read(
            tmp_path_factory.getbasetemp() / "mangled.zip", whole[:-at] + junk + whole[len(junk) - at :]
        )
    except Failure as refusal:
        assert "mangled.zip" in str(refusal) or "conversations.json" in str(refusal)
    else:
        assert found == ["kept"] or problems
