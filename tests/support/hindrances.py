"""Real causes of trouble for a process: locks, limits and permissions."""

import ctypes
import os
import resource
import sys
from contextlib import closing, contextmanager

import apsw
import pytest

only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or prlimit")

_PR_CAPBSET_DROP = 24
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2


def heeding_permissions():
    """A `preexec_fn`, after which file modes bind the child even if it is root."""
    if os.getuid() == 0:
        for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH):
            assert ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0


def with_files_of_at_most(size):
    """A `preexec_fn`. Writes fail as they do at a quota."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@contextmanager
def out_of_descriptors(pid):
    usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, usual[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)


@contextmanager
def another_program(home, statement=""):
    """With a connection to the store, on which it has run the statement."""
    with closing(apsw.Connection(str(home.data / "echo.db"))) as db:
        db.set_busy_timeout(60_000)
        db.execute(statement).fetchall()
        yield db


def write_locked(home):
    return another_program(home, "BEGIN IMMEDIATE")


def being_read(home):
    return another_program(home, "BEGIN; SELECT count(*) FROM messages")
