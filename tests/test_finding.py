"""Finding what was meant: other wordings, extra words, typos, askings, and projects named in passing."""

import json
import re

import pytest

from echo_daemon.api.tools import tools
from echo_daemon.render.catalogue import PHRASES
from support.home import texts
from support.logs import DAY, event, now, text_blocks, typed


@pytest.fixture
def talk(home):
    home.log("/srv/shop").say("优惠券不能叠加", "退款超过 500 元要人工审核", "ok", at=now() - 5 * DAY)
    home.log("/srv/infra").say("put pgbouncer in front of the primary", "统一装 chorny 来对时", at=now() - 4 * DAY)
    home.log("/srv/nas").say("NAS 的硬盘快满了，先别删快照", "use CooperativeStickyAssignor", at=now() - 3 * DAY)
    home.log("/srv/infra").say("we stay on PostgreSQL 15", "batch the writes", "batch them again", at=now() - 2 * DAY)
    return home


def marked(hit):
    return [hit["text"][start:end] for start, end in hit["highlights"]]


def test_other_wordings_find_what_the_query_alone_does_not(talk):
    assert talk.echo("voucher stacking")["miss"] == "not-found"
    answer = talk.echo("voucher stacking", also=["优惠券 叠加", "coupons combine"])
    assert [(hit["text"], hit["match"], marked(hit)) for hit in answer["hits"]] == [
        ("优惠券不能叠加", "related", ["优惠券", "叠加"])
    ]
    assert "优惠券不能叠加" in talk.run("query", "voucher", "--also", "优惠券 叠加", "--also", "coupon").stdout


def test_other_wordings_are_ranked_with_the_querys_own_exact_hits(talk):
    talk.log().say(*(f"disk {n} is fine" for n in range(15)))
    answer = talk.echo("disk", also=["硬盘 满了", "硬盘 快照"], limit=3)
    assert (texts(answer)[0], answer["total"]) == ("NAS 的硬盘快满了，先别删快照", 16)
    assert [hit["match"] for hit in answer["hits"]] == ["related", "exact", "exact"]


def test_wordings_that_miss_do_not_drown_out_one_that_matches(talk):
    others = ["drive capacity", "volume quota", "存储空间", "storage"]
    assert texts(talk.echo("is the drive full?", also=[*others, "硬盘"])) == ["NAS 的硬盘快满了，先别删快照"]
    assert texts(talk.echo("pgbouncer primary setup", also=others))[0].startswith("put pgbouncer")


def test_at_most_five_other_wordings(talk):
    assert talk.run("query", "x", *["--also", "y"] * 6).returncode == 2


@pytest.mark.parametrize("query", ["优惠券 规则 叠加", "优惠券叠加的规则是怎么定的？", "优惠券 叠加 coupon policy"])
def test_extra_words_do_not_cause_a_miss(talk, query):
    assert texts(talk.echo(query))[0] == "优惠券不能叠加"


def test_extra_words_do_not_hide_that_the_match_has_faded(home):
    home.log().say("优惠券不能叠加", at=now() - 40 * DAY).say("今天天气不错")
    assert home.echo("优惠券 规则 叠加")["miss"] == "expired"


def test_the_note_says_when_the_best_match_has_faded(home):
    home.log().say("rotate the nginx access logs every night", at=now() - 40 * DAY)
    home.log().say("the nginx logs are noisy", "something else")
    answer = home.echo("how do we rotate the nginx logs?")
    assert (texts(answer), answer["expired"]) == (["the nginx logs are noisy"], 1)
    assert "the best match has faded" in answer["note"]
    assert "best match" not in home.echo("why are the nginx logs noisy?")["note"]


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("pgbouner", "pgbouncer"),
        ("what did I say about pgbuoncer?", "pgbouncer"),
        ("chrony", "chorny"),
        ("CooperativeStikyAsignor", "Sticky"),
        ("postgres version", "PostgreSQL"),
    ],
)
def test_a_typo_on_either_side_is_related_and_highlighted(talk, query, word):
    hit = talk.echo(query)["hits"][0]
    assert hit["match"] == "related"
    assert any(word in part for part in marked(hit))
    assert talk.echo(query, exact=True)["miss"] == "not-found"


def test_two_common_words_are_not_typos_of_each_other(talk):
    talk.log().say("patch the kernel", "patch it again")
    assert not [text for text in texts(talk.echo("what did I say about the patch?")) if "batch" in text]


def test_a_forgotten_word_is_no_longer_a_spelling(talk):
    talk.call("forget", match="pgbouncer")
    assert (talk.echo("pgbouner")["miss"], talk.files_holding("pgbouncer")) == ("not-found", [])


def test_exact_takes_any_of_the_wordings_and_nothing_related(talk):
    answer = talk.echo("pgbouncer", also=["硬盘", "优惠券 规则"], exact=True)
    assert [(hit["text"][:3], hit["match"]) for hit in answer["hits"]] == [("NAS", "exact"), ("put", "exact")]
    assert talk.run("query", "pgbouner", "--exact").returncode == 1


@pytest.mark.parametrize(
    "query", ["退款多少钱以上要审核", "退款多少钱以上要审核？", "退款 多少钱 审核", "退款要多少钱才审核"]
)
def test_asking_is_not_answering(talk, query):
    talk.log().say("退款多少钱以上要审核来着?")
    assert texts(talk.echo(query)) == ["退款超过 500 元要人工审核", "退款多少钱以上要审核来着?"]


def test_a_project_named_in_a_question_narrows_it(home):
    for project in ("rag-bot", "shop"):
        home.log(f"/srv/{project}").say(f"chunk size of {project}", "raise the timeout", at=now() - 3 * DAY)
        home.log(f"/srv/{project}").say("tidy up")
    answer = home.echo("三天前在 rag-bot 里做了什么")
    assert texts(answer) == ["raise the timeout", "chunk size of rag-bot"]
    assert "rag-bot" in answer["note"]
    assert [hit["project"] for hit in home.echo("what timeout did I want in the shop project?")["hits"]] == [
        "/srv/shop"
    ]
    assert "was searched" not in home.echo("should we shop around for a timeout?")["note"]


def test_an_unknown_project_or_session_is_named_with_the_nearest(talk):
    talk.log(id="session-4f9c2d17").say("hello")
    assert "no project is known as 'shopp'; the nearest: shop" in talk.run(
        "query", "--project", "shopp"
    ).stdout.replace("No", "no")
    answer = talk.echo("hello", session="4f9c2e")
    assert (answer["miss"], "session-4f9c2d17" in answer["note"]) == ("not-found", True)


def test_the_last_session_is_the_one_before_the_callers(talk):
    log = talk.log().say("the present one")
    assert texts(talk.ask("query", "--session", "last")) == ["the present one"]
    assert "batch the writes" in texts(talk.echo(session="last", caller={"sessionId": log.id}))


def test_a_session_includes_what_it_inherited_but_forgetting_it_does_not(home):
    fork = home.log().say("inherited words", at=now() - DAY).fork().say("own words")
    assert texts(home.echo("words", session=fork.id)) == ["own words", "inherited words"]
    assert texts(home.echo("what did I say about inheriting?", session=fork.id)) == ["inherited words"]
    home.call("forget", session=fork.id)
    assert home.said() == ["inherited words"]


def test_related_hits_are_paged_and_agree_with_the_buckets(home):
    for day in range(25):
        home.log().say(*(f"nginx note {day} {n}" for n in range(3)), "other things", at=now() - day * DAY - 60_000)
    question, seen, cursor = "what did I say about nginx?", [], ""
    while cursor is not None:
        answer = home.echo(question, limit=7, cursor=cursor)
        seen, cursor = seen + texts(answer), answer["cursor"]
    buckets = home.echo(question, mode="bucket", by="day")
    assert len(seen) == len(set(seen)) == answer["total"] == buckets["total"] == 75


def test_a_miss_says_what_was_searched_and_what_to_try(talk):
    note = talk.echo("zeppelin")["note"]
    assert all(part in note for part in ("10 stored messages", "`also`", "zeppelin"))
    ours = [tool.operation.description for tool in tools("mcp")] + [english for english, _ in PHRASES.values()]
    assert not [text for text in ours if re.search("never (been )?said", text)]


def test_a_hit_costs_a_model_little_besides_its_text_and_its_id_names_its_session(talk):
    (line,) = [line for line in talk.tool("memory_echo", query="优惠券").split("\n") if line.startswith("{")]
    hit = json.loads(line)
    assert len(line) - len(hit["text"]) < 75
    assert texts(talk.echo(session=hit["id"], order="oldest"))[:2] == ["优惠券不能叠加", "退款超过 500 元要人工审核"]


def test_a_restored_conversation_is_read_in_pages_that_keep_its_turns_whole(home):
    said = [f"第{n}句" + "话" * (9_000 if n == 3 else 300) for n in range(40)]
    home.log().append(
        *(row for text in said for row in (typed(text), event("assistant/message", content=text_blocks("好"))))
    )
    code, pages, cursor = home.call("recovery_create")["code"], [], ""
    while cursor is not None:
        pages.append(page := home.tool("recovery_show", code=code, cursor=cursor))
        assert len(page.encode()) <= 8_000
        assert page.count("<turn ") == page.count("</turn>")
        cursor = onward[1] if (onward := re.search(r'cursor "(@[0-9]+)"', page)) else None
    words = re.findall(r'<turn role="user">\n(.*?)\n</turn>', "".join(pages), re.S)
    assert "".join(words) == "".join(said)


def test_every_other_tools_reply_is_capped(home, tmp_path):
    saved = home.tool("recall_save", root=str(tmp_path), role="user", text="长" * 16_000)
    for _ in range(200):
        home.log().path.write_bytes(b"not a log")
    home.call("scan")
    for reply in (saved, home.tool("status")):
        assert len(reply.encode()) <= 8_000
        assert "cut" in json.loads(reply)
