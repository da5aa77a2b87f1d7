"""`exclude` and `forget --project` take a repository with all its worktrees."""

import os
import subprocess

import pytest


def git(home, *arguments):
    identity = ["-c", "user.name=x", "-c", "user.email=x@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=home.path, env=home.env, check=True, capture_output=True)


@pytest.fixture
def worktrees(home):
    """Something was typed deep in each worktree of clients/acme, and in a neighbour with a similar name."""
    git(home, "init", "clients/acme")
    git(home, "-C", "clients/acme", "commit", "--allow-empty", "-m", "start")
    for name in ("hot fix", "审查"):
        git(home, "-C", "clients/acme", "worktree", "add", "--detach", home.path / "trees" / name)
    os.symlink(home.path / "clients/acme", home.path / "link")
    for folder in ("clients/acme", "trees/hot fix/src/api", "trees/审查"):
        (home.path / folder).mkdir(parents=True, exist_ok=True)
        home.log(str(home.path / folder)).say("confidential")
    home.log(str(home.path / "trees/hot fixes")).say("stays")


@pytest.mark.parametrize("named", ["clients/acme/", "clients", "clients/*", "trees/审查", "link"])
def test_exclude_covers_every_worktree(home, worktrees, named):
    home.configure(f'exclude = ["{home.path}/{named}"]')
    assert home.said() == ["stays"]


@pytest.mark.parametrize("named", ["clients/acme", "trees/审查", "link"])
def test_forget_covers_every_worktree_even_one_since_removed(home, worktrees, named):
    home.run("scan")
    git(home, "-C", "clients/acme", "worktree", "remove", home.path / "trees/hot fix")
    assert home.ask("forget", "--project", home.path / named, "--yes")["count"] == 3
    assert home.said() == ["stays"]
