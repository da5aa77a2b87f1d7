"""What the store still has, and where it may have lost something."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Failure
from echo_daemon.core.messages import ID_BYTES
from echo_daemon.features.recovery.folder import Folder
from echo_daemon.features.recovery.record import CUT
from echo_daemon.search.exact import Exact
from echo_daemon.store import forgotten, messages
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text.folding import pieces_of

# The start of a quotation narrows the search enough. Words that are still not found are left out, which is safe.
_SEARCHED_CHARACTERS, _CANDIDATES = 200, 50


class Holdings:
    """An id may be given by its first bytes, as replies give it."""

    def __init__(self, store: Store, config: Config, redact: Callable[[str], str]) -> None:
        self._store, self._config, self._redact = store, config, redact

    @cached_property
    def has_lost_any(self) -> bool:
        return forgotten.is_any(self._store)

    def may_have_lost(self, session: str | None) -> bool:
        """None stands for a session that we cannot name."""
        return forgotten.touches_family_of(self._store, session) if session else self.has_lost_any

    def session_of_record(self, code: str) -> str | None:
        with suppress(Failure, OSError):
            return Folder.of(self._config).read(code).source.session_id
        return None

    def has_forgotten(self, id: bytes) -> bool:
        return forgotten.has_id_beginning(self._store, id)

    def has_message(self, id: bytes) -> bool:
        return bool(messages.keys_between_ids(self._store, id, id.ljust(ID_BYTES, b"\xff"), most=1))

    def has_words(self, quotation: str) -> bool:
        """It may have been cut, put on one line, or written before the rules redacted what they do now."""
        parts = [" ".join(part.split()).strip("…") for part in CUT.split(self._redact(quotation))]
        holders = Exact(self._store, pieces_of(parts[0][:_SEARCHED_CHARACTERS]), Selection()).page(_CANDIDATES)
        texts = (" ".join(stored.text.split()) for stored in messages.load(self._store, [key for _, key in holders]))
        return any(all(part in text for part in parts) for text in texts)
