"""An upload is an unredacted copy of an export, so none is left lying in the inbox."""

import json
import signal
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from support.home import ECHOD, until
from support.vendors import claude

EXPORT = json.dumps([claude("c", "my landlord is Ostrander", *["filler " * 2000] * 20)]).encode()


@contextmanager
def uploading(home, *launcher):
    """The page's process, and a connection that has sent all of an export but its last byte."""
    command = [*launcher, ECHOD, "ui", "--no-open"]
    with subprocess.Popen(command, env=home.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as page:
        try:
            url = urlsplit(page.stdout.readline().strip())
            with closing(HTTPConnection(url.netloc)) as connection:
                token = url.fragment.removeprefix("token=")
                headers = {"Authorization": f"Bearer {token}", "Content-Length": len(EXPORT)}
                connection.request("POST", "/api/upload", EXPORT[:-1], headers)
                until(lambda: home.files_holding("Ostrander"))
                yield page, connection
        finally:
            page.kill()


def complete(connection):
    connection.send(EXPORT[-1:])
    return json.load(connection.getresponse())["job"]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT], ids=lambda ending: ending.name)
def test_a_page_that_is_ended_deletes_the_upload_under_way(home, ending):
    with uploading(home) as (page, _):
        page.send_signal(ending)
        page.wait(30)
        assert home.files_holding("Ostrander") == []


def test_the_upload_of_a_killed_page_is_deleted_later_and_a_live_one_is_not(home):
    with uploading(home) as (page, _):
        home.run("memory", "migrate")
        assert home.files_holding("Ostrander")
        page.kill()
        page.wait(30)
        home.run("memory", "migrate")
        assert home.files_holding("Ostrander") == []


def test_a_page_under_nohup_outlives_its_terminal(home):
    with uploading(home, "nohup") as (page, connection):
        page.send_signal(signal.SIGHUP)
        assert complete(connection)["state"] == "waiting"
        connection.request("GET", "/")
        assert connection.getresponse().status == 200


def test_forgetting_a_message_deletes_the_waiting_upload_that_holds_it(home):
    with uploading(home) as (_, connection):
        home.run("import", complete(connection)["file"])
    home.run("forget", "--match", "Ostrander", "--yes")
    assert home.files_holding("Ostrander") == []
    assert home.ask("memory", "migrate")["jobs"][0]["state"] == "cancelled"
