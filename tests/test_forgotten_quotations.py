"""A forgotten message stays out of recovery records, whichever reply of ours quoted it."""

import json
import re
import shutil

import pytest

from support.conversations import answered, nameless_fork, pack, ran, record_of, restored, returned
from support.logs import DAY, now, typed

REGRETTED = 'Marrowby owes me "four" thousand\n\n欠条在鹈鹕柜子里 under the stairs'
HARMLESS = "the kettle descaler arrives on Monday"
TRACES = re.compile("Marrowby|鹈鹕")


@pytest.fixture
def origin(home):
    return home.log().say(REGRETTED, HARMLESS, at=now() - DAY // 2)


def forget(home):
    assert home.ask("forget", "--match", "Marrowby", "--yes")["count"] == 1


def printed(home, *arguments):
    return home.run(*arguments).stdout


def ids(home):
    return [message["id"] for message in home.stored()[:2]]


def assert_gone_from_records(home, *rows, keeps=HARMLESS):
    """From a record made afterwards, and from what is shown of one made before."""
    log = home.log().say("carry on").append(*rows)
    earlier = pack(home, log)
    assert TRACES.search(record_of(home, earlier))
    forget(home)
    for text in (record_of(home, pack(home, log)), restored(home, earlier)):
        assert not TRACES.search(text)
        assert "carry on" in text and keeps in text


REPLIES = {
    "hits": lambda home, log: home.tool("memory_echo"),
    "neighbours": lambda home, log: home.tool("memory_echo", query="kettle", context=2),
    "buckets": lambda home, log: home.tool("memory_echo", mode="bucket", by="month"),
    "hits with longer ids": lambda home, log: "\n".join(
        json.dumps({"id": one["id"][:12], "said": "2026-01-01 10:00", "session": "s", "text": one["text"]})
        for one in home.stored()
    ),
    "query": lambda home, log: printed(home, "query"),
    "query, its lines trimmed": lambda home, log: re.sub(r" +\n", "\n", printed(home, "query")),
    "query --json": lambda home, log: printed(home, "query", "--json"),
    "query --json, spread over lines": lambda home, log: json.dumps(home.ask("query"), indent=2, ensure_ascii=False),
    "bucket": lambda home, log: printed(home, "bucket"),
    "bucket --json, spread over lines": lambda home, log: json.dumps(home.ask("bucket"), indent=2),
    "show, titled by the first message": lambda home, log: printed(home, "show", ids(home)[1]),
    "show in Chinese": lambda home, log: home.run("show", ids(home)[1], LANG="zh_CN.UTF-8").stdout,
    "show --json": lambda home, log: printed(home, "show", ids(home)[1], "-C", "1", "--json"),
    "export": lambda home, log: printed(home, "export"),
    "export as Markdown": lambda home, log: printed(home, "export", "--format", "md"),
    "recovery show": lambda home, log: printed(home, "recovery", "show", pack(home, log)),
    "recovery show --json": lambda home, log: printed(home, "recovery", "show", pack(home, log), "--json"),
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_each_reply_loses_the_forgotten_message_and_keeps_the_other(home, origin, reply):
    quoted = returned(reply(home, origin))
    shutil.rmtree(origin.path.parent)
    assert_gone_from_records(home, quoted)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_list_of_records_loses_a_title_made_of_the_forgotten_message(home, origin, options):
    code = pack(home, origin)
    assert_gone_from_records(home, returned(printed(home, "recovery", "list", *options)), keeps=code)
    assert not TRACES.search(printed(home, "recovery", "list", *options))


RESHAPED = {
    "echod show 1234 --raw; echod show 5678 --raw": f"{REGRETTED}\n{HARMLESS}",
    "cd /srv\nechod query --json | jq '.hits[].text'": f"{json.dumps(REGRETTED)}\n{HARMLESS}",
    "~/bin/echod --config other.toml day | grep -v shop": f"  Marrowby owes me\n  {HARMLESS}",
}


@pytest.mark.parametrize("command", RESHAPED)
def test_reshaped_output_of_our_commands_keeps_only_stored_words(home, origin, command):
    unrelated = ran("make test", "all 14 passed")
    assert_gone_from_records(home, *ran(command, RESHAPED[command]), *unrelated)
    assert "all 14 passed" in record_of(home, home.ask("recovery", "create")["code"])


def test_an_agents_repeat_of_what_it_looked_up_goes_too(home, origin):
    repeat = answered(f"You said: {REGRETTED.splitlines()[0]}\nShall I draft a reminder?")
    assert_gone_from_records(home, returned(home.tool("memory_echo")), repeat, keeps="draft a reminder")


def test_a_conversation_restored_twice_over_loses_it_at_every_depth(home, origin):
    second = home.log().append(typed(restored(home, pack(home, origin)), kind="echo-recovery"))
    second.append(*ran("echod show 1234 --raw", "欠条在鹈鹕柜子里 under the stairs"))
    block = restored(home, pack(home, second))
    shutil.rmtree(home.path / "recovery")
    assert_gone_from_records(home, typed(block, kind="echo-recovery"))


def test_a_restored_conversation_loses_the_reshaped_output_that_it_holds(home, origin):
    second = home.log().say(HARMLESS).append(*ran("echod show 1234 --raw", REGRETTED), answered("Found it."))
    assert_gone_from_records(home, typed(restored(home, pack(home, second)), kind="echo-recovery"), keeps="Found it.")


def test_every_page_of_a_record_loses_its_part_of_a_long_message(home):
    long_one = "\n".join(f"Marrowby ledger, line {number}" for number in range(700))
    elsewhere = restored(home, pack(home, home.log().say("about something else")))
    code = pack(home, home.log().say(long_one).append(typed(elsewhere, kind="echo-recovery")).say(HARMLESS))
    pages = [home.tool("recovery_show", code=code)]
    while onward := re.search(r'cursor "(@[0-9]+)"', pages[-1]):
        pages.append(home.tool("recovery_show", code=code, cursor=onward[1]))
    assert len(pages) > 2
    assert_gone_from_records(home, *map(returned, pages[1:]))


def test_a_record_of_a_fork_that_names_no_parent_loses_it(home, origin):
    code = pack(home, nameless_fork(origin))
    forget(home)
    assert not TRACES.search(printed(home, "recovery", "show", code, "--json"))


def test_other_programs_output_is_left_alone(home, origin):
    outputs = [json.dumps({"id": "5f" * 12, "text": 'a "tweet"\nof two lines', "title": "t"}), "  indented\n\n  twice"]
    log = home.log().say("carry on").append(*map(returned, outputs))
    forget(home)
    assert [turn["text"] for turn in json.loads(record_of(home, pack(home, log)))["messages"][1:]] == outputs
