"""`echod ui`, and a headless Chromium to look at it with."""

import shutil
import subprocess
from contextlib import contextmanager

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


@contextmanager
def chromium():
    assert CHROMIUM, "no Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
