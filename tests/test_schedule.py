"""Corners of the schedule that random histories seldom reach."""

import math

from echo_daemon import sources
from echo_daemon.ingest import scanning
from echo_daemon.ingest.intake import Intake
from echo_daemon.ingest.schedule import LONGEST_WAIT, Reads, Sweeps
from echo_daemon.sources.source import LogFile
from echo_daemon.store.database import Store


def log_file(name):
    return LogFile("dsh", name, 1, 1, "1:1:1")


def test_a_log_that_keeps_failing_waits_twice_as_long_each_time_up_to_a_limit():
    reads, now, waits = Reads(), 0.0, []
    reads.notice(log_file("a"))
    for _ in range(2_000):
        reads.could_not_be_opened(reads.next_here(now), now)
        waits.append(round(reads.due_at() - now, 3))
        now = reads.due_at()
    assert waits[:4] == [0.1, 0.2, 0.4, 0.8]
    assert max(waits) == waits[-1] == LONGEST_WAIT


def test_a_log_that_the_store_never_takes_does_not_hold_up_the_others():
    reads = Reads()
    reads.notice(log_file("refused"))
    reads.notice(log_file("fine"))
    reads.store_refused(reads.next_here(0), 0)
    assert reads.next_here(reads.due_at()).path == "fine"


def test_a_closed_folder_does_not_slow_polling_down():
    sweeps = Sweeps()
    for now in range(20):
        sweeps.began()
        sweeps.swept(now, logs=0, is_whole=False)
        assert sweeps.due_at(now, has_events=False) <= now + 1
    assert now + 1 < sweeps.due_at(now, has_events=True) < math.inf


def test_a_sweep_that_began_before_it_was_owed_does_not_count():
    sweeps = Sweeps()
    sweeps.began()
    sweeps.owe()
    sweeps.swept(0, logs=0, is_whole=True)
    assert (sweeps.is_sure, sweeps.due_at(0, has_events=True)) == (False, 0)


def test_a_log_that_grew_after_it_was_listed_is_read_as_it_is_now(home):
    store, intake, log = Store(home.data), Intake(home.config.settings), home.log().say("first")
    listed = sources.BY_NAME["dsh"].look_at(str(log.path))
    scanning.read_one(store, intake, listed)
    log.say("second")
    assert scanning.read_one(store, intake, listed).added == 1
    store.close()
