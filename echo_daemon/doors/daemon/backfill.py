"""Read a large backlog in a process of its own, so that the daemon stays quick and its memory stays small."""

import json
import os
import subprocess
import sys
from contextlib import closing

from echo_daemon.config import load_config
from echo_daemon.dsh.finding import look_at
from echo_daemon.echo.scanning import read_logs
from echo_daemon.errors import Failure
from echo_daemon.operations.context import Context
from echo_daemon.store.database import explained


class Backfill:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def read(self, paths: list[str]) -> str | None:
        """Blocks until it is done. Returns what went wrong, if anything did."""
        complaint, _ = self._process.communicate(json.dumps(paths).encode())
        status = self._process.returncode
        return (
            complaint.decode(errors="replace").strip() or f"the reader ended with status {status}" if status else None
        )

    def stop(self) -> None:
        self._process.kill()


def _main() -> None:
    daemon = os.getppid()

    def leave_if_orphaned(done: int, total: int) -> None:
        if os.getppid() != daemon:
            sys.exit(1)

    os.nice(10)
    logs = list(filter(None, map(look_at, json.load(sys.stdin))))
    try:
        with closing(Context(load_config())) as context, explained(context.config.data_dir):
            read_logs(context.store, context.intake, logs, leave_if_orphaned)
    except Failure as error:
        print(error)
        sys.exit(1)


if __name__ == "__main__":
    _main()
