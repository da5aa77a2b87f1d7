"""`echod ui`, and a headless Chromium to look at it with."""

import http.client
import json
import shutil
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from support.home import ECHOD

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def served(home):
    with subprocess.Popen([ECHOD, "ui", "--no-open"], env=home.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def posting(url, operation, arguments, language):
    address = urlsplit(url)
    headers = {"Authorization": f"Bearer {address.fragment.removeprefix('token=')}", "Accept-Language": language}
    with closing(http.client.HTTPConnection(address.netloc)) as connection:
        connection.request("POST", f"/api/{operation}", json.dumps(arguments), headers)
        return json.load(connection.getresponse())


@contextmanager
def chromium():
    assert CHROMIUM, "no Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
