"""The one gate between the user's past words and anywhere else: a model's prompt, or a recovery record.

A log or an export still holds what was forgotten, and so does every reply of ours that once quoted it. We keep nothing
of a forgotten text, not even a hash, so it cannot be recognised. The gate works the other way round:

- Words with an id pass if that id is stored, and never if it was forgotten.
- Any others pass only if the store still has those words, wherever something may have been forgotten.
- Once words have been stopped, lines that repeat them in the same conversation go too.

`holdings.py` answers what the store has. `quotations.py` knows the shapes in which our replies quote.
"""

from collections.abc import Iterable

from echo_daemon.core.config import Config
from echo_daemon.core.messages import RUNS_ECHOD, Message, Turn
from echo_daemon.features.gate.holdings import Holdings
from echo_daemon.features.gate.quotations import Sieve
from echo_daemon.features.recovery import block
from echo_daemon.ingest.intake import Intake
from echo_daemon.store import forgotten
from echo_daemon.store.database import Store


class Gate:
    def __init__(self, store: Store, config: Config, intake: Intake) -> None:
        self._store, self._intake = store, intake
        forgotten.ensure_reconciled(store)
        self._holdings = Holdings(store, config, intake.redact)

    def admits(self, message: Message) -> bool:
        if self._intake.excludes(message.session):
            return False
        return not (self._holdings.has_lost_any and forgotten.covers(self._store, message))

    def admits_quotation(self, text: str, session: str | None) -> bool:
        """Of something that the user typed in this session, or in one that we cannot name."""
        return not self._holdings.may_have_lost(session) or self._holdings.has_words(text)

    def conversation(self, turns: Iterable[Turn], session: str | None) -> list[Turn]:
        """`exclude` does not apply, for the user has asked for this very conversation."""
        if not self._holdings.has_lost_any:
            return list(turns)
        sieve, is_suspect = Sieve(self._holdings), self._holdings.may_have_lost(session)
        kept: list[tuple[Turn, bool]] = []
        is_after_echod = False
        for turn in turns:
            if turn.role == "assistant":
                is_after_echod = RUNS_ECHOD in turn.text
            if _is_typed(turn):
                if sieve.passes(turn.text, turn.id, is_suspect=is_suspect):
                    kept.append((turn, True))
            elif turn.role == "tool" and is_after_echod:
                kept.append((turn._replace(text=sieve.output_of_echod(turn.text)), False))
            else:
                kept.append((turn._replace(text=sieve.reply(turn.text)), False))
        # Only now is all that was stopped known, and a reply may come before the lookup that shows its source.
        cleared = (
            turn if is_typed else turn._replace(text=sieve.without_repeats(turn.text)) for turn, is_typed in kept
        )
        return [turn for turn in cleared if turn.text.strip()]


def _is_typed(turn: Turn) -> bool:
    return turn.role == "user" and (turn.id is not None or not block.is_restored(turn.text))
