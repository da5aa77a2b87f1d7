import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from echo_daemon.install import process
from support.home import Home

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=3_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture
def new_home(monkeypatch):
    """Not under tmp_path, which is too long to hold a socket."""
    homes = []
    with tempfile.TemporaryDirectory(prefix="echod-", dir="/tmp") as folder:

        def make(name=None):
            homes.append(Home(Path(folder).resolve() / (name or f"home{len(homes)}")))
            return homes[-1]

        for name in ("HOME", "DSH_HOME"):
            monkeypatch.setenv(name, folder)
        for name in ("ECHOD_CONFIG", "DSH_RECOVERY_DIR", "XDG_CONFIG_HOME"):
            monkeypatch.delenv(name, raising=False)
        yield make
        for home in homes:
            process.stop(home.config)  # one that setup or the plugin started for this home


@pytest.fixture
def home(new_home):
    return new_home()
