"""Random histories of logs, read by the real scanner: at once, or as the daemon's schedule says while things fail."""

import errno
import itertools
import math
import os
import shutil
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import apsw
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, precondition, rule

from echo_daemon import sources
from echo_daemon.api.context import Context
from echo_daemon.api.moving import export
from echo_daemon.core.budget import Budget, OverBudget
from echo_daemon.ingest import scanning, schedule
from echo_daemon.ingest.intake import Intake
from echo_daemon.store import logs as stored_logs
from echo_daemon.store.database import Store
from support.hindrances import write_locked
from support.home import Home
from support.logs import frame, line, typed

DSH = sources.BY_NAME["dsh"]
LOGS = Bundle("logs")
SECONDS = st.sampled_from([0, 0.05, 0.1, 0.15, 1, 100])
TURNS = st.lists(SECONDS, min_size=3, max_size=8)


def texts_in(log):
    return [row["data"]["content"][0]["text"] for row in log.rows if row["type"] == "user/message"]


class Histories(RuleBasedStateMachine):
    """What DSH does to its logs."""

    def __init__(self):
        super().__init__()
        self.home = Home(Path(tempfile.mkdtemp()))
        self.numbers = itertools.count(1)
        self.ends, self.own = {}, {}  # by log: where each frame ends, and the texts typed there
        self.changed_at = {}

    def changed(self, log):
        """The file system's clock ticks more slowly than these steps, though faster than DSH."""
        while log.path.stat().st_ctime_ns == self.changed_at.get(log):
            os.utime(log.path)
        self.changed_at[log] = log.path.stat().st_ctime_ns

    def _follow(self, log, own=()):
        self.ends[log], self.own[log] = [(log.path.stat().st_size, len(log.rows))], set(own)
        self.changed(log)
        return log

    def _mend(self, log):
        """As DSH does on resume: cut off a torn tail, in the same inode."""
        with log.path.open("r+b") as file:
            file.truncate(self.ends[log][-1][0])

    @rule(target=LOGS, plain=st.booleans())
    def create(self, plain):
        return self._follow(self.home.log(version=3, plain=plain))

    @rule(log=LOGS)
    def append(self, log):
        self._append(log)

    def _append(self, log, padding=""):
        self._mend(log)
        number = next(self.numbers)
        log.append(typed(text := f"text {number}{padding}", 1_000_000 + 300 * number))
        self.ends[log].append((log.path.stat().st_size, len(log.rows)))
        self.own[log].add(text)
        self.changed(log)

    @rule(log=LOGS, share=st.floats(0, 0.99))
    def tear(self, log, share):
        self._mend(log)
        data = (frame if log.encode is frame else bytes)(line(typed("never whole")))
        log.write(data[: int(share * len(data))])
        self.changed(log)

    @rule(log=LOGS)
    def truncate(self, log):
        if len(self.ends[log]) > 1:
            self.ends[log].pop()
            del log.rows[self.ends[log][-1][1] :]
            self._mend(log)
            self.changed(log)

    @rule(target=LOGS, log=LOGS)
    def fork(self, log):
        return self._follow(log.fork())

    @rule(target=LOGS, log=LOGS)
    def upgrade(self, log):
        return self._follow(log.upgrade(version=4 + next(self.numbers)), self.own[log])


class Tailing(Histories):
    def __init__(self):
        super().__init__()
        self.context = Context(self.home.config)
        self.seen, self.credited = set(), {}

    def teardown(self):
        self.scan()
        self.context.close()
        shutil.rmtree(self.home.path)

    @rule()
    def restart(self):
        self.context.close()
        self.context = Context(self.home.config)

    @rule()
    def scan(self):
        self.context.scan()
        for log in self.ends:
            for text in texts_in(log):
                self.seen.add(text)
                if text in self.own[log]:
                    self.credited[text] = log.id
        stored = list(export(self.context, everything=False))
        assert [said["text"] for said in stored] == sorted(self.seen, key=lambda text: int(text[5:]))
        assert self.credited.items() <= {said["text"]: said["sessionId"] for said in stored}.items()


def wait_after(failures):
    return min(schedule.LONGEST_WAIT, schedule.FIRST_WAIT * 2 ** (failures - 1))


class Scheduling(Histories):
    """Plays the daemon's part, with a clock of its own. Events come late or never, and slow work takes two steps."""

    LOOP_CHARACTERS = 1_000
    PASTE = " and more" * LOOP_CHARACTERS

    def __init__(self):
        super().__init__()
        self.cleanup, self.lock = ExitStack(), ExitStack()
        self.store = self.cleanup.enter_context(closing(Store(self.home.data, patience_ms=0)))
        self.intake, self.now, self.is_locked = Intake(self.home.config.settings), 0.0, False
        self.failing, self.ever_typed = set(), set()
        self.cleanup.enter_context(mock.patch.object(DSH, "read", self._flaky(DSH.read)))
        self.cleanup.enter_context(mock.patch.object(schedule, "_CROWD", 3))
        self.restart()

    def teardown(self):
        with self.cleanup:
            self.everything_mends()
        shutil.rmtree(self.home.path)

    def _flaky(self, read):
        def flaky(path, bookmark, budget):
            if path in self.failing:
                raise OSError(errno.EIO, "Input/output error")
            return read(path, bookmark, budget)

        return flaky

    def changed(self, log):
        super().changed(log)
        self.ever_typed.update(texts_in(log))
        self.events.append(DSH.look_at(str(log.path)))

    @rule(log=LOGS)
    def paste(self, log):
        self._append(log, padding=self.PASTE)

    @rule(log=LOGS)
    def reads_fail_or_recover(self, log):
        self.failing ^= {str(log.path)}

    @rule()
    def store_is_locked_or_freed(self):
        self.is_locked = not self.is_locked
        if self.is_locked:
            self.lock.enter_context(write_locked(self.home))
        else:
            self.lock.close()

    @rule()
    def restart(self):
        self.reads, self.events, self.backlog, self.survey = schedule.Reads(), [], [], None
        self.has_lost_events = True  # until a sweep that begins from now on has ended
        self.failures, self.not_before = Counter(), {}  # by path, and for "here" and "apart"
        self.announced = set()  # the paths that an event or a sweep has asked for since they last failed

    @rule()
    def events_arrive(self):
        for log in self.events:
            self.reads.notice(log)
            self.announced.add(log.path)
        self.events = []
        self._turn()

    @precondition(lambda self: self.events)
    @rule()
    def events_are_lost(self):
        self.events, self.has_lost_events, self.survey = [], True, None

    @rule()
    def sweep_begins_or_ends(self):
        if not self.survey:
            self.survey = scanning.survey(self.store, self.home.config, self.intake)
            return
        found, self.survey, self.has_lost_events = self.survey, None, False
        self.announced.update(log.path for log in self.reads.swept(found.listing.logs, found.changed, found.failing))

    @precondition(lambda self: self.backlog)
    @rule(is_killed=st.booleans())
    def process_ends(self, is_killed):
        backlog, self.backlog = self.backlog, []
        try:
            reached = backlog[: len(backlog) // 2] if is_killed else backlog
            outcome = scanning.read_all(self.store, self.intake, reached, may_fork=False)
        except apsw.BusyError:
            is_killed = True
        self.reads.ended_apart(None if is_killed else outcome.failed, self.now)
        self._note("apart", has_failed=is_killed)
        for log in () if is_killed else backlog:
            self._note(log.path, has_failed=log.path in outcome.failed)

    @rule(seconds=SECONDS)
    def time_passes(self, seconds):
        self.now += seconds
        self._turn()

    @rule(log=LOGS, is_large=st.booleans(), trouble=st.sampled_from(["reads", "store", "process"]), turns=TURNS)
    def trouble_lasts(self, log, is_large, trouble, turns):
        """Single steps seldom make one thing fail several times in a row."""
        self._append(log, padding=self.PASTE if is_large else "")
        if is_large:
            self.events_arrive()  # so that the trouble meets it in the process
        if trouble == "reads":
            self.failing.add(str(log.path))
        elif trouble == "store" and not self.is_locked:
            self.store_is_locked_or_freed()
        self.events_arrive()
        for seconds in turns:
            if self.backlog:
                self.process_ends(is_killed=trouble == "process")
            self.time_passes(seconds)
            self.whatever_is_unread_is_admitted()

    @rule()
    def lookup(self):
        self._turn(is_wanted=True)

    def _turn(self, *, is_wanted=False):
        """Does all that is due, after which the daemon must be able to sleep."""
        for reads in itertools.count():
            assert reads <= len(self.ends), "it spins"
            if not (log := self.reads.next_here(self.now, is_wanted=is_wanted)):
                break
            assert is_wanted or self._has_waited("here")
            assert log.path in self.announced or self._has_waited(log.path)
            if not self._read_here(log):
                break
        if backlog := self.reads.start_apart(self.now):
            assert not self.backlog and self._has_waited("apart")
            self.backlog = backlog
        assert self.reads.due_at() > self.now, "it spins"

    def _read_here(self, log):
        try:
            with self.store.within(Budget(characters=self.LOOP_CHARACTERS)):
                outcome = scanning.read_one(self.store, self.intake, log)
        except OverBudget:
            self.reads.was_too_large(log)
            return True
        except apsw.BusyError:
            self.reads.store_refused(log, self.now)
            self._note("here", has_failed=True)
            return False
        self.announced.discard(log.path)
        self._note(log.path, has_failed=bool(outcome.failed))
        if outcome.failed:
            self.reads.could_not_be_opened(log, self.now)
        else:
            self.reads.was_read(log)
            self._note("here", has_failed=False)
        return True

    def _note(self, what, *, has_failed):
        self.failures[what] = self.failures[what] + 1 if has_failed else 0
        self.not_before[what] = self.now + wait_after(self.failures[what]) if has_failed else -math.inf

    def _has_waited(self, what):
        return self.now >= self.not_before.get(what, -math.inf)

    def _stored(self):
        return self.store.column("SELECT text FROM messages")

    def _unstored(self):
        return {text for log in self.ends for text in texts_in(log)} - set(self._stored())

    @invariant()
    def nothing_is_doubled_or_made_up(self):
        stored = self._stored()
        assert len(stored) == len(set(stored))
        assert set(stored) <= self.ever_typed

    @invariant()
    def whatever_is_unread_is_admitted(self):
        assert self.reads.is_behind == (self.reads.pending > 0)
        assert self.reads.pending <= len(self.ends)
        if self._unstored() and not self.events and not self.has_lost_events:
            assert self.reads.is_behind or stored_logs.trouble(self.store).passing

    @invariant()
    def nothing_is_given_up(self):
        if self.reads.is_behind and not self.backlog:
            assert self.reads.due_at() <= self.now + schedule.LONGEST_WAIT

    @rule()
    def everything_mends(self):
        """Then the schedule alone reads all that is left. It takes a sweep only if events were lost."""
        self.failing.clear()
        if self.is_locked:
            self.store_is_locked_or_freed()
        self.events_arrive()
        while self.has_lost_events:
            self.sweep_begins_or_ends()
        for turns in itertools.count():
            assert turns <= 3 * len(self.ends), "it never comes to rest"
            if self.backlog:
                self.process_ends(is_killed=False)
            if self.reads.due_at() == math.inf:
                break
            self.time_passes(schedule.LONGEST_WAIT)
        assert (self._unstored(), self.reads.is_behind) == (set(), False)


TestTailing = Tailing.TestCase
TestTailing.settings = settings(stateful_step_count=30)
TestScheduling = Scheduling.TestCase
TestScheduling.settings = settings(stateful_step_count=60)
