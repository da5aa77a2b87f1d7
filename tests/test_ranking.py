"""Small histories, each of which is put in the wrong order if one part of the ranking is taken away.

The answer is always older than its rival, so that no test passes by the tie-break alone.
"""

import pytest

from support.home import texts
from support.logs import DAY, now


def history(home, *sessions):
    """Each a list of messages, the first session the oldest."""
    for number, said in enumerate(sessions):
        home.log().say(*said, at=now() - 20 * DAY + number * 60_000)
    return home


def ranking(home, query, **arguments):
    answer = home.echo(query, **arguments)
    return [hit["text"] for hit in answer["hits"] + answer["nearest"]]


def test_a_rare_word_counts_for_more_than_two_common_ones(home):
    answer = "the zeppelin stays in its hangar all winter"
    history(home, [answer], *([f"the yellow wagon number {n} needs some oil"] for n in range(12)))
    assert ranking(home, "where is the yellow zeppelin wagon?")[0] == answer


def test_a_turn_borrows_its_subject_from_the_turn_before(home):
    answer, apart = "go with the second option, the cheap one", "go with the second option, the quick one"
    between = [f"some other matter, the {n}th of them today" for n in range(4)]
    subject = "list some kennels near the harbour for me"
    history(home, [subject, answer, *between, apart])
    found = ranking(home, "which option for the kennels?")
    assert found.index(answer) < found.index(apart)
    assert home.echo("kennels harbour option")["hits"][0]["text"] in (subject, answer)


def test_a_turn_with_none_of_the_words_is_offered_beside_one_that_has_them(home):
    reply = "yes, that one, and keep it small please"
    history(home, ["should the walrus get a new enclosure", reply], ["something else entirely, on another day"])
    assert reply in ranking(home, "what about the walrus enclosure?")


def test_a_long_paste_ranks_below_a_message_that_is_about_the_words(home):
    answer = "the otter harness should be made of cotton"
    history(home, [answer], *([f"otter {n} " + "lorem ipsum dolor " * 3_000 + "harness"] for n in range(6)))
    assert answer in ranking(home, "what did I say about the otter harness?")[:5]


def test_a_session_that_is_about_the_subject_lifts_its_messages(home):
    answer, between = (
        "the ladder must be three metres long at the very least",
        [f"unrelated chore number {n} of this day" for n in range(4)],
    )
    rivals = ([f"the ladder number {n} can go back to the shed"] for n in range(7))
    history(home, ["tomorrow we start on the orchard fence", *between, answer], *rivals)
    assert answer in ranking(home, "which ladder for the orchard?")[:5]


def test_a_terse_message_ranks_below_one_that_says_something(home):
    answer = "the pelican feeder runs twice a day, at dawn and at dusk"
    history(home, [answer], *([f"pelican {n}"] for n in range(6)))
    assert answer in ranking(home, "what did I say about pelicans?")[:5]


def test_one_common_word_of_several_is_a_miss(home):
    history(home, *([f"the wagon number {n} needs some oil"] for n in range(5)))
    answer = home.echo("how do I insure a vintage submarine wagon against piracy?")
    assert (answer["miss"], len(answer["nearest"])) == ("not-found", 5)


def test_most_of_the_words_is_a_hit(home):
    history(home, ["insure the vintage wagon before the rally"], ["something else"])
    assert texts(home.echo("how do I insure a vintage submarine wagon?"))


def test_a_date_in_the_question_favours_that_day(home):
    home.log().say("the ferry leaves at nine in the morning", at=now() - 3 * DAY)
    home.log().say("the ferry leaves at noon from the pier")
    assert ranking(home, "what did I say about the ferry 3 days ago?")[0].endswith("morning")


@pytest.mark.parametrize(
    ("earlier", "later", "asked"),
    [
        ("验收定在 11 月 28 号", "验收推迟到 12 月 5 号了", "验收是哪天"),
        ("the standup is at ten", "the standup is at half past nine, in the big room", "when is the standup?"),
        (
            "unpaid orders are cancelled after an hour",
            "change that to ten minutes for unpaid orders",
            "how long do unpaid orders last?",
        ),
    ],
)
def test_the_latest_word_wins(home, earlier, later, asked):
    history(home, [earlier], ["别的事情", "something else"], [later])
    assert ranking(home, asked)[:2] == [later, earlier]


def test_the_glossary_offers_a_translation_without_claiming_a_match(home):
    history(home, ["库存不要缓存"], ["把首页的字体换掉"])
    answer = home.echo("what did I say about caching")
    assert (answer["miss"], answer["nearest"][0]["text"]) == ("not-found", "库存不要缓存")
