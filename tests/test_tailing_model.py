"""Random histories of logs, read by the real scanner and by a toy model."""

import itertools
import shutil
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, rule

from echo_daemon.api.context import Context
from echo_daemon.api.moving import export
from support.home import Home
from support.logs import frame, line, typed


class Tailing(RuleBasedStateMachine):
    logs = Bundle("logs")

    def __init__(self):
        super().__init__()
        self.home = Home(Path(tempfile.mkdtemp()))
        self.context = Context(self.home.config)
        self.numbers = itertools.count(1)
        self.ends, self.own = {}, {}  # by log: where each frame ends, and the texts typed there
        self.seen, self.credited = set(), {}

    def teardown(self):
        self.scan()
        self.context.close()
        shutil.rmtree(self.home.path)

    def _follow(self, log, own=()):
        self.ends[log], self.own[log] = [(log.path.stat().st_size, len(log.rows))], set(own)
        return log

    def _mend(self, log):
        """As DSH does on resume: cut off a torn tail, in the same inode."""
        with log.path.open("r+b") as file:
            file.truncate(self.ends[log][-1][0])

    @rule(target=logs, plain=st.booleans())
    def create(self, plain):
        return self._follow(self.home.log(version=3, plain=plain))

    @rule(log=logs)
    def append(self, log):
        self._mend(log)
        number = next(self.numbers)
        log.append(typed(f"text {number}", 1_000_000 + 300 * number))
        self.ends[log].append((log.path.stat().st_size, len(log.rows)))
        self.own[log].add(f"text {number}")

    @rule(log=logs, share=st.floats(0, 0.99))
    def tear(self, log, share):
        self._mend(log)
        data = (frame if log.encode is frame else bytes)(line(typed("never whole")))
        log.write(data[: int(share * len(data))])

    @rule(log=logs)
    def truncate(self, log):
        if len(self.ends[log]) > 1:
            self.ends[log].pop()
            del log.rows[self.ends[log][-1][1] :]
            self._mend(log)

    @rule(target=logs, log=logs)
    def fork(self, log):
        return self._follow(log.fork())

    @rule(target=logs, log=logs)
    def upgrade(self, log):
        return self._follow(log.upgrade(version=4 + next(self.numbers)), self.own[log])

    @rule()
    def restart(self):
        self.context.close()
        self.context = Context(self.home.config)

    @rule()
    def scan(self):
        self.context.scan()
        for log in self.ends:
            for text in (row["data"]["content"][0]["text"] for row in log.rows if row["type"] == "user/message"):
                self.seen.add(text)
                if text in self.own[log]:
                    self.credited[text] = log.id
        stored = list(export(self.context, everything=False))
        assert [said["text"] for said in stored] == sorted(self.seen, key=lambda text: int(text[5:]))
        assert self.credited.items() <= {said["text"]: said["sessionId"] for said in stored}.items()


TestTailing = Tailing.TestCase
TestTailing.settings = settings(stateful_step_count=30)
