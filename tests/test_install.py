"""setup, uninstall, doctor, the service files and the patch file."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from echo_daemon.install import process, service
from echo_daemon.install.patch_file import PatchFile
from support.home import until
from support.logs import DAY, now

SHIPPED_UNIT = Path(__file__).parent.parent / "systemd/echo-daemon.service"
USERS_PATCH = """\
# my notes
- id: theirs # keep this
  config:
    home: !!js dshHomePath()
    quoted: '007'
- insert:
  - {id: other, name: ./other.mjs}
"""


@pytest.fixture
def home(new_home):
    """No test may reach a real service manager, so PATH has only what a test puts there."""
    home = new_home('my "home" 100% $x')
    (home.path / "bin").mkdir()
    home.env["PATH"] = str(home.path / "bin")
    return home


def with_systemctl(home):
    """Notes each call, and on `start` runs the unit's command with the unit's environment alone."""
    (script := home.path / "bin/systemctl").write_text(f"""#!{sys.executable}
import os, pathlib, re, shlex, subprocess, sys
home = pathlib.Path(os.environ["HOME"])
print(*sys.argv[2:], file=open(home / "calls", "a"))
if sys.argv[2] == "start":
    unit = (home / ".config/systemd/user" / sys.argv[3]).read_text().replace("%%", "%")
    env = dict(shlex.split(line)[0].split("=", 1) for line in re.findall("^Environment=(.*)", unit, re.M))
    command = shlex.split(re.search("^ExecStart=(.*)", unit, re.M)[1])
    subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
""")
    script.chmod(0o755)
    return home.path / "user/.config/systemd/user/echo-daemon.service"


def snapshot(home):
    return {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is for Linux")
def test_setup_with_a_service_then_again_then_uninstall(home):
    unit = with_systemctl(home)
    home.log().say("ancient", at=now() - 40 * DAY).say("recent")
    for _ in range(2):
        done = home.run("setup", DSH_RECOVERY_DIR="/synced/codes")
        assert done.returncode == 0, done.stderr
        assert all(
            part in done.stdout
            for part in ("/srv/shop", "1 are live and 1 have faded", "retention_days", "daemon answers")
        )
    assert (home.path / "cordis.patch.yml").read_text().count("id: echo-daemon") == 1
    assert "DSH_RECOVERY_DIR=/synced/codes" in unit.read_text()
    assert "enable echo-daemon.service" in (home.path / "user/calls").read_text()
    assert home.run("doctor").returncode == 0
    assert "echo.db" in home.run("uninstall").stdout
    assert (unit.exists(), home.ask("status")["running"], home.said()) == (False, False, ["ancient", "recent"])


def test_without_a_service_manager_setup_says_so_and_starts_the_daemon(home):
    assert "No service manager" in home.run("setup").stdout
    assert home.ask("status")["running"]
    (home.path / "echo-daemon/manifest.json").write_text("{}")
    done = home.run("doctor")
    assert (done.returncode, "out of date" in done.stdout, "Fix: run `echod setup`" in done.stdout) == (1, True, True)


def test_a_dry_run_and_a_broken_patch_file_change_nothing(home):
    home.log().say("hello")
    before = snapshot(home)
    assert "Would write" in home.run("setup", "--dry-run").stdout
    assert snapshot(home) == before
    (home.path / "cordis.patch.yml").write_text("[]\n- insert: x")
    before, done = snapshot(home), home.run("setup")
    assert (done.returncode, "does not parse" in done.stderr, snapshot(home)) == (1, True, before)


def test_purge_asks_and_deletes_only_what_is_ours(home):
    home.log().say("hello")
    home.configure('db_dir = "data"')
    (theirs := home.path / "data/dsh-memory-echo/echo.db").parent.mkdir(parents=True)
    theirs.touch()
    before = snapshot(home)
    home.run("setup", "--no-service")
    assert home.run("uninstall", "--purge", stdin="n\n").returncode == 1
    assert (home.path / "data/echo.db").exists()
    assert home.run("uninstall", "--purge", stdin="y\n").returncode == 0
    assert snapshot(home) == before | {home.path / "cordis.patch.yml": b"[]\n"}


@pytest.mark.parametrize(
    "text",
    [
        None,
        "",
        "[]\n",
        "# only a note\n",
        "# a note\n[]\n",
        "[] # beside it\n",
        USERS_PATCH,
        "\ufeff" + USERS_PATCH.replace("\n", "\r\n"),
        "[{id: a}]",
    ],
)
def test_the_patch_file_keeps_what_is_the_users(tmp_path, text):
    path, plugin = tmp_path / "cordis.patch.yml", Path("/a: b/#plugin.mjs")
    if text is not None:
        path.write_text(text, encoding="utf-8", newline="")
    path.write_text(added := PatchFile(path).with_plugin(plugin), encoding="utf-8")
    assert PatchFile(path).with_plugin(plugin) is None
    path.write_text(f"{added}# added later\n", encoding="utf-8")
    removed = PatchFile(path).without_plugin()
    for kept in (text or "").lstrip("\ufeff").replace("[]", "").strip("[]").splitlines():
        assert kept.strip() in added and kept.strip() in removed
    assert ("echo-daemon" in removed, "# added later" in removed) == (False, True)


def test_doctor_and_setup_notice_the_plugins_that_we_replace(home):
    (profile := home.path / "profiles/web").mkdir(parents=True)
    (profile / "package.json").write_text('{"dependencies": {"dsh-recall": "1", "dsh-memory-migration-tools": "1"}}')
    (profile / "cordis.patch.yml").write_text("- insert: [{id: e, name: dsh-memory-echo, config: {retentionDays: 90}}]")
    for output in (home.run("setup", "--no-service").stdout, home.run("doctor").stdout):
        assert re.findall(r"(\S+) is installed too", output) == ["dsh-memory-echo", "dsh-recall"]
        assert "retention_days (it has 90)" in output
        assert "dsh plugin --profile web remove dsh-recall" in output


def test_doctor_names_loose_permissions_and_a_bad_config(home):
    home.run("scan")
    (home.data / "echo.db").chmod(0o644)
    (fix,) = [check["fix"] for check in home.ask("doctor")["checks"] if check["verdict"] == "failed"]
    subprocess.run(shlex.split(fix), check=True)
    assert home.ask("doctor")["ok"]
    home.configure("nonsense = 1")
    assert (home.run("doctor").returncode, home.ask("doctor")["checks"][0]["name"]) == (1, "config")


def test_the_shipped_unit_is_the_generated_one():
    assert SHIPPED_UNIT.read_text() == service.UNIT_BY_HAND


@pytest.mark.skipif(
    not shutil.which("systemd-analyze") and not os.environ.get("CI"), reason="systemd-analyze is not installed"
)
def test_systemd_accepts_both_units(home, tmp_path):
    (program := tmp_path / "my python 100%").symlink_to(sys.executable)
    (unit := tmp_path / service.UNIT).write_text(
        service.unit_text([str(program), "serve"], {"DSH_HOME": str(home.path)})
    )
    for path in (unit, SHIPPED_UNIT):
        verify = ["systemd-analyze", "--user", "verify", "--recursive-errors=no", str(path)]
        done = subprocess.run(
            verify, env=os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr


def test_the_launchd_agents_command_starts_with_its_environment_alone(home):
    agent = plistlib.loads(
        service.plist_text(process.SERVE, process.environment(home.config), home.path / "log").encode()
    )
    with subprocess.Popen(
        agent["ProgramArguments"], env=agent["EnvironmentVariables"], stderr=subprocess.DEVNULL
    ) as daemon:
        try:
            until(home.connect).close()
        finally:
            daemon.terminate()
    assert daemon.returncode == 0
