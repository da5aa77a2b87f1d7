"""Clocks, other machines and spellings that must not mislead a lookup."""

import os
import time
import unicodedata

import pytest

from support.home import texts
from support.logs import DAY, now

HOUR = DAY // 24


@pytest.mark.parametrize("ahead", [HOUR, 400 * DAY], ids=["an hour", "a year"])
def test_the_present_question_is_the_last_in_its_log_whatever_the_stamps(home, ahead):
    log = home.log().say("deploy to the osprey cluster", at=now() + ahead)
    log.say("remind me of the osprey cluster")
    with home.daemon() as daemon:
        assert texts(daemon.echo("osprey", caller={"sessionId": log.id})) == ["deploy to the osprey cluster"]


def test_a_session_with_a_message_from_the_future_is_not_the_last_for_ever(home):
    skewed = home.log().say("stamped ahead", at=now() + 3 * DAY)
    os.utime(skewed.path, (time.time() - 3600,) * 2)
    latest = home.log().say("really the last")
    assert texts(home.ask("query", "--session", "last")) == ["really the last"]
    assert latest.id in home.run("recovery", "create", "--json").stdout


def test_the_last_session_is_told_by_stamps_where_file_times_are_coarse(home):
    moment = now() // 1000 * 1000 - HOUR
    for text, later_by in (("earlier", 100), ("the last", 900), ("between", 500)):
        os.utime(home.log().say(text, at=moment + later_by).path, (moment // 1000,) * 2)
    assert texts(home.ask("query", "--session", "last")) == ["the last"]


def test_the_last_session_has_a_log_here(home, new_home):
    laptop = new_home()
    home.log().say("typed here", at=now() - DAY)
    laptop.log().say("typed on the laptop")
    (export := home.path / "laptop.jsonl").write_text(laptop.run("export").stdout)
    assert home.ask("import", export)["added"] == 1
    assert texts(home.ask("query", "--session", "last")) == ["typed here"]


@pytest.mark.parametrize("version", ["2023.7.22", "2025.03.27", "2022-10-31"])
@pytest.mark.parametrize("query", ["certifi {} downgrade", "{} certifi 回滚"])
def test_a_version_among_keywords_is_not_a_date(home, query, version):
    """No message has every keyword, so they are ranked."""
    wanted = f"we pinned certifi=={version} in the lock file of the billing service"
    home.log().say(wanted, at=now() - DAY)
    home.log().say("certifi again")
    for number in range(10):
        home.log().say(f"unrelated chatter {number}")
    answer = home.ask("query", query.format(version))
    assert [hit["text"] for hit in answer["hits"] or answer["nearest"]][:1] == [wanted]


def test_a_sentence_still_has_dates(home):
    then = now() - 3 * DAY
    home.log().say("certifi broke the build", at=then).say("certifi is fine now")
    day = time.strftime("%Y-%m-%d", time.gmtime(then / 1000))
    assert texts(home.ask("query", f"what did I say about certifi on {day}?"))[0] == "certifi broke the build"


@pytest.mark.parametrize(("typed_as", "asked_as"), [("NFD", "NFC"), ("NFC", "NFD"), ("NFD", "NFD")])
def test_korean_is_found_however_it_is_composed(home, typed_as, asked_as):
    text = unicodedata.normalize(typed_as, "open 분기별_보고서.xlsx 파일을 읽어줘")
    home.log().say(text, unicodedata.normalize(typed_as, "복사 일기"))
    for word in ("보고서", "읽", "분기별_보고서.xlsx"):
        (hit,) = home.ask("query", unicodedata.normalize(asked_as, word))["hits"]
        marked = [text[start:end] for start, end in hit["highlights"]]
        assert (hit["text"], marked) == (text, [unicodedata.normalize(typed_as, word)])
