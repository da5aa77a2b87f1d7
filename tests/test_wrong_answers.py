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


def test_the_last_session_has_a_log_here(home, new_home):
    laptop = new_home()
    home.log().say("typed here", at=now() - DAY)
    laptop.log().say("typed on the laptop")
    (export := home.path / "laptop.jsonl").write_text(laptop.run("export").stdout)
    assert home.ask("import", export)["added"] == 1
    assert texts(home.ask("query", "--session", "last")) == ["typed here"]


@pytest.mark.parametrize(
    "query", ["certifi 2023.7.22", "2022.10.31 regex", "yt-dlp 2025.03.27", "snapshot 2024-02-11", "升级 2023.7.22"]
)
def test_a_version_among_keywords_is_not_a_date(home, query):
    name = next(word for word in query.split() if not word[0].isdigit())
    home.log().say(f"pin {query} for now", f"{name} is too old")
    hits = home.ask("query", query)["hits"]
    assert [hit["text"] for hit in hits if hit["match"] == "exact"] == [f"pin {query} for now"]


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
