"""Read the database of the dsh-memory-echo plugin.

Its ids are not DSH's, and it stores a fork's copy of a message again. So rows of one time and text are one message,
and that message is ours already if we hold, or have forgotten, one of that time in the same family of sessions.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

import apsw

from echo_daemon.echo.forgetting import tombstones_for
from echo_daemon.echo.importing import Tally
from echo_daemon.echo.keywords import Exact
from echo_daemon.echo.selection import Selection
from echo_daemon.errors import Failure
from echo_daemon.messages import OLD_PLUGIN, Message, Session, message_id, plausible_time
from echo_daemon.store.database import Store
from echo_daemon.store.sessions import are_related

SQLITE_MAGIC = b"SQLite format 3\0"


def _utterances(path: Path) -> list[tuple[object, bytes, str, object]]:
    try:
        with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            sql = """SELECT said_at, CAST(coalesce(text, '') AS BLOB), coalesce(session_id, '') || '', id
                     FROM utterance ORDER BY 1, 2, rowid"""
            return db.execute(sql).fetchall()  # type: ignore[return-value]
    except apsw.Error as error:
        raise Failure(f"{path} is not a readable dsh-memory-echo database ({error})") from None


def read_old_plugin(store: Store, path: Path, tally: Tally) -> Iterator[Message]:
    forgotten = store.forgotten.refreshed()
    for (time, text), rows in groupby(_utterances(path), key=lambda row: row[:2]):
        copies = {name: id for _, _, name, id in rows}
        name, id = next(iter(copies.items()))
        if (said_at := plausible_time(time)) is None:
            tally.report(f"row {id} has no usable time")
            continue
        stored = tombstones_for(store, Exact(store, [], Selection(said_at, said_at + 1)).keys())
        ours = [known for known in (*stored, *forgotten.by_time.get(said_at, ())) if known.source != OLD_PLUGIN]
        if any(are_related(store, known.session, copy) for known in ours for copy in copies):
            tally.read += 1
            continue
        project = store.value("SELECT project FROM sessions WHERE name = ? ORDER BY project DESC LIMIT 1", name)
        session = Session(name, project or "")
        yield Message(
            message_id(OLD_PLUGIN, name, said_at, id), OLD_PLUGIN, session, said_at, text.decode(errors="replace")
        )
