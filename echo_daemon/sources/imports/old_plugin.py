"""Read the database of the dsh-memory-echo plugin.

Its ids are not DSH's, and it stores a fork's copy of a message again. So rows of one time and text are one message.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import OLD_PLUGIN, Message, Session, message_id, plausible_time
from echo_daemon.core.notices import Notice

DEFAULT_PATH = "data/dsh-memory-echo/echo.db"
SQLITE_MAGIC = b"SQLite format 3\0"


class Utterance(NamedTuple):
    message: Message
    sessions: list[str]
    """Each session that the plugin stored it for."""


def read_old_plugin(path: Path, report: Callable[[Notice], None]) -> Iterator[Utterance]:
    for (time, text), rows in groupby(_rows(path), key=lambda row: row[:2]):
        id_by_session = {session: id for _, _, session, id in rows}
        session, id = next(iter(id_by_session.items()))
        if (said_at := plausible_time(time)) is None:
            report(Notice("row-without-time", row=id))
            continue
        our_id = message_id(OLD_PLUGIN, session, said_at, id)
        message = Message(our_id, OLD_PLUGIN, Session(session), said_at, text.decode(errors="replace"))
        yield Utterance(message, list(id_by_session))


def _rows(path: Path) -> list[Any]:
    try:
        with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as db:
            return db.execute(
                """SELECT said_at, CAST(coalesce(text, '') AS BLOB), coalesce(session_id, '') || '', id
                   FROM utterance ORDER BY 1, 2, rowid"""
            ).fetchall()
    except apsw.Error as error:
        raise Failure("not-the-old-plugins", path=path, detail=str(error)) from None
