import random
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.api.context import Context
from echo_daemon.api.table import OPERATIONS
from echo_daemon.core.errors import BadRequest
from echo_daemon.text.folding import fold, locate
from support.home import Home, texts
from support.logs import DAY, now, titled, typed

WORDS = """硬盘 硬碟 緩存 数据库 我的 快满了 用Redis也行 ＳＱＬｉｔｅ café Straße İstanbul
C++ --no-verify -> => 💾 👍🏽 ❤️ ﬁle src/app/main.py getUserName user_name cache cached caching
"quoted" it's NOT AND * a:b 한국어 データ ㈱ x ， 。 ½ \x1b[31m a\0b""".split()


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng, home = random.Random(1), Home(tmp_path_factory.mktemp("corpus"))
    start = now() - DAY
    said = [
        (
            "".join(word + rng.choice(["", " ", "\n"]) for word in rng.choices(WORDS, k=rng.randint(1, 7))),
            start + 400 * n,
        )
        for n in range(600)
    ]
    for part in rng.sample(range(6), 6):  # late arrivals, several to a second
        home.log().append(*(typed(text, at) for text, at in said[part::6]))
        home.call("scan")
    with closing(Context(home.config)) as context:
        yield lambda **request: OPERATIONS["memory_echo"].call(context, request), said[::-1]


def test_keywords_find_what_a_plain_scan_finds_newest_first(corpus):
    (ask, said), rng = corpus, random.Random(2)
    for _ in range(600):
        parts = []
        for text, _ in rng.sample(said, rng.choice([1, 1, 1, 2])):
            parts.append(text[(start := rng.randrange(len(text))) : start + rng.randint(1, 9)])
        query, since = " ".join(parts), rng.choice([0, rng.choice(said)[1]])
        scan = [text for text, at in said if at >= since and all(piece in fold(text) for piece in fold(query).split())]
        answer = ask(query=query, limit=5, since=str(since or ""))
        assert [hit["text"] for hit in answer["hits"] if hit["match"] == "exact"] == scan[:5], query
        assert not scan or answer["total"] == len(scan), query


@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from([*WORDS, "what did I say", "昨天", "2月30日", "?", "十十月"])).map(" ".join)
)
def test_no_query_is_an_error(corpus, query):
    assert corpus[0](query=query)["miss"] in (None, "not-found")


@pytest.mark.parametrize("order", ["newest", "oldest"])
def test_pages_cover_every_match_once(corpus, order):
    (ask, said), seen, cursor = corpus, [], ""
    while cursor is not None:
        answer = ask(query="e", limit=37, order=order, cursor=cursor)
        seen, cursor = seen + texts(answer), answer["cursor"]
    assert seen == [text for text, _ in (said if order == "newest" else said[::-1]) if "e" in fold(text)]


def test_folding_is_idempotent_for_every_character():
    assert [code for code in range(sys.maxunicode + 1) if fold(once := fold(chr(code))) != once] == []


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("硬盤壞了", "硬盘", "硬盤"),
        ("看著這裡", "看着这里", "看著這裡"),
        ("ﬁne Cafe\u0301!", "CAFÉ", "Cafe"),
        ("用ＳＱＬ", "sql", "ＳＱＬ"),
    ],
)
def test_folded_forms_match_and_keep_their_place(text, query, marked):
    assert [text[start:end] for start, end in locate([fold(query)], text)] == [marked]


def test_the_total_is_exact_up_to_a_thousand(home):
    home.log().append(*(typed(f"common word {'rare' * (n < 1000)}") for n in range(1200)))
    assert [(a["total"], a["totalIsExact"]) for a in (home.echo("rare"), home.echo("common"))] == [
        (1000, True),
        (1001, False),
    ]


@pytest.fixture
def talk(home):
    home.log("/srv/nas").say("NAS 的硬盘快满了，先别删快照", "给我三个方案", "用第二个方案", at=now() - 5 * DAY)
    home.log("/srv/shop").say("Let's cache prices in Redis", "deploy the shop to staging", at=now() - 9 * DAY)
    home.log("/srv/shop").say("deploy the blog, and then the shop too", at=now() - DAY)
    home.log("/srv/shop").say("deploy now", "I bought a bicycle", "把首页的字体换成宋体")
    return home


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("我上次说硬盘怎么了", "NAS 的硬盘"),
        ("what did I say about caching", "Let's cache"),
        ("我之前说 redis 是用来做什么的？", "Let's cache"),
        ("what did I buy?", "I bought"),
        ("what did I say about deploying yesterday?", "deploy the blog"),
        ("我昨天说了什么", "deploy the blog"),
        ("what was my opinion on Redis?", "Let's cache"),
        ("我之前对硬盘的看法是什么", "NAS 的硬盘"),
    ],
)
def test_a_question_gets_its_answer_first(talk, question, expected):
    first = talk.echo(question)["hits"][0]
    assert (first["text"][: len(expected)], first["match"]) == (expected, "related")


@pytest.mark.parametrize(
    ("question", "named"),
    [("what did I say about Kubernetes?", "Kubernetes"), ("我上次说的显卡是什么", "显卡"), ("redis kafka", "kafka")],
)
def test_what_was_never_said_is_not_found_and_named(talk, question, named):
    answer = talk.echo(question)
    assert answer["miss"] == "not-found"
    assert answer["note"].endswith(f"occur nowhere: {named}.")


def test_askings_do_not_push_out_the_answer_or_stand_in_for_one(talk):
    talk.log().say(*["我上次说硬盘怎么了"] * 60, "what did I say about llamas?", *["how do we cache prices?"] * 12)
    assert texts(talk.echo("我上次说硬盘怎么了"))[0].startswith("NAS")
    assert talk.echo("what did I say about llamas?")["miss"] == "not-found"
    assert texts(talk.echo("how do we cache prices?", limit=2)) == [
        "Let's cache prices in Redis",
        "how do we cache prices?",
    ]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("我说过不要用 sudo，你怎么又用了？", "what did I say about sudo?"),
        ("Do what I said: never run migrations on prod, ok?", "what did I say about migrations?"),
        ("Remind me to renew the TLS certificate, what is the command?", "what did I say about TLS?"),
        ("release only on Fridays", "what did I say about Friday?"),
        ("ask Will first", "what did I say about Will?"),
    ],
)
def test_an_instruction_that_resembles_a_lookup_is_still_an_answer(talk, said, asked):
    talk.log().say(said, "对了，我上次说 sudo 怎么了？")
    assert texts(talk.echo(asked)) == [said]


def test_related_messages_beyond_the_limit_are_counted(home):
    for n in range(45):
        home.log().say(f"nginx note {n}", at=now() - DAY)
    for question in ("what did I say in the last 3 days?", "我最近说了什么"):
        assert (home.echo(question)["total"], home.echo(question)["totalIsExact"]) == (45, True)
    assert [home.echo("what about nginx?", limit=limit)["total"] for limit in (1, 50)] == [45, 45]


def test_the_callers_newest_message_is_not_its_own_answer(talk):
    log = talk.log().say("硬盘要买两块", "硬盘怎么了？", "硬盘怎么了？")
    assert texts(talk.echo("硬盘", caller={"sessionId": log.id})) == ["硬盘要买两块", "NAS 的硬盘快满了，先别删快照"]


def test_misses_are_honest_about_faded_rows_and_filters(talk):
    talk.log().say("deploy the ancient mainframe", at=now() - 40 * DAY)
    for query in ("mainframe", "what did I say about mainframes"):
        assert talk.echo(query)["miss"] == "expired"
        assert texts(talk.echo(query, includeExpired=True)) == ["deploy the ancient mainframe"]
    assert talk.echo("zebra")["miss"] == "not-found"
    assert "1 faded message" in talk.echo("deploy")["note"]
    assert "the filters hid 1 matching" in talk.echo("redis", days=2)["note"]
    assert talk.echo("mainframe", settings={"retention_days": 0})["hits"][0]["validUntil"] is None
    (hit,) = talk.echo("mainframe", settings={"retention_days": 50})["hits"]
    assert hit["validUntil"] == hit["saidAt"] + 50 * DAY


def test_here_is_the_repository_with_its_worktrees(home):
    main, tree = home.path / "repo", home.path / "tree"
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", "-C", str(main)]
    (main / "src").mkdir(parents=True)
    for arguments in (["init"], ["commit", "--allow-empty", "-m", "start"], ["worktree", "add", str(tree)]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    for folder in (main / "src", tree, home.path / "repo2"):
        home.log(str(folder)).say(folder.name)
    for folder in (main / "src", tree):
        assert sorted(texts(home.ask("query", "--here", cwd=folder))) == ["src", "tree"]
    assert texts(home.ask("query", "--project", "repo2")) == ["repo2"]


def test_show_gives_the_neighbours_and_only_a_title_that_the_user_set(talk):
    (hit,) = talk.echo("三个")["hits"]
    shown = talk.run("show", hit["id"][:6], "-C", "1").stdout
    assert shown.index("/srv/nas") < shown.rindex("NAS 的硬盘") < shown.index("三个") < shown.index("用第二个方案")
    talk.log().append(typed("untitled start"), titled("by the model", "provider"))
    talk.log().append(typed("titled start"), titled("mine"))
    assert {hit["sessionTitle"] for hit in talk.echo("start", context=0)["hits"]} == {"mine", "untitled start"}


def test_buckets_are_counted_back_from_now_unless_by_is_given(home):
    home.log().say("a", "b", at=now() - DAY // 2).say("c", at=now() - 3 * DAY // 2).say("d", at=now() - 9 * DAY // 2)

    def counts(**request):
        return [bucket["count"] for bucket in home.echo(mode="bucket", **request)["buckets"]]

    assert (counts(), counts(days=2), sum(counts(by="month", days=2)), counts(query="c")) == ([2, 1, 1], [3, 1], 3, [1])


@pytest.mark.parametrize(
    "request_",
    [{"query": "x" * 4001}, {"limit": 0}, {"cursor": "nonsense"}, {"ids": ["zz"]}, {"session": "current"}, {"limt": 1}],
)
def test_a_bad_request_is_refused(home, request_):
    with pytest.raises(BadRequest):
        home.call("memory_echo", **request_)
