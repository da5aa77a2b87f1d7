"""Titles are forgotten as messages are, in forks that name no parent too."""

import pytest

from support.conversations import nameless_fork
from support.home import until
from support.logs import titled

TITLE = "鹈鹕 divorce papers"


def titled_log(home, cwd="/srv/shop"):
    return home.log(cwd).say("draft a letter").append(titled(TITLE))


@pytest.mark.parametrize("match", ["鵜鶘", "PAPERS divorce"])
def test_words_only_in_a_title_go_and_stay_gone(home, match):
    log = titled_log(home)
    with home.daemon() as daemon:
        assert home.run("forget", "--match", match, stdin="n\n").returncode == 1
        assert home.files_holding(TITLE)
        done = home.run("forget", "--match", match, stdin="y\n")
        assert (done.returncode, str(log.path) in done.stdout) == (0, True)
        nameless_fork(log).say("and post it")
        (hit,) = until(lambda: daemon.echo("post", context=0)["hits"])
        assert hit["sessionTitle"] == "and post it"
        assert home.files_holding("divorce") == []
    for file in home.data.glob("echo.db*"):
        file.unlink()
    assert home.said() == ["draft a letter", "and post it"]
    assert home.files_holding("divorce") == []


def test_a_title_outside_the_filters_stays(home):
    titled_log(home, "/srv/home")
    home.log("/srv/work").say("the divorce of the two services")
    assert home.ask("forget", "--match", "divorce", "--project", "/srv/work", "--yes")["count"] == 1
    assert home.ask("show", home.stored()[0]["id"])["hits"][0]["sessionTitle"] == TITLE


def test_forgetting_a_project_takes_the_title_of_a_session_without_messages(home):
    home.log("/srv/home").append(titled(TITLE))
    assert home.run("forget", "--project", "/srv/home", "--yes").returncode == 0
    assert home.files_holding("divorce") == []


@pytest.mark.parametrize("read_one_by_one", [False, True])
def test_forks_that_name_no_parent_are_all_named_and_lose_their_titles(home, read_one_by_one):
    logs = [home.log().say("the settlement is 40,000").append(titled(TITLE))]
    for parent in (0, 0, 1, 3):
        if read_one_by_one:
            home.run("scan")
        logs.append(nameless_fork(logs[parent]).say("go on"))
    home.log().say("unrelated")
    result = home.ask("forget", "--match", "settlement", "--yes")
    assert result["stillIn"]["logs"] == sorted(str(log.path) for log in logs)
    assert home.files_holding("divorce") == []


def test_a_title_goes_when_its_session_later_turns_out_to_be_a_fork(home):
    parent = titled_log(home)
    fork = nameless_fork(parent)
    fork.path.rename(home.path / "away")
    parent.say("the settlement is 40,000")
    home.run("forget", "--match", "settlement", "--yes")
    for file in home.data.glob("echo.db*"):
        file.unlink()
    parent.path.rename(home.sessions / "away")
    (home.path / "away").rename(fork.path)
    home.run("scan")
    (home.sessions / "away").rename(parent.path)
    home.run("scan")
    assert home.files_holding("divorce") == []
