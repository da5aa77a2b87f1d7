"""Bring stored rows in line with this program and its config. The `state` table says what they were made with."""

from echo_daemon.config import Settings
from echo_daemon.messages import DAY_MS
from echo_daemon.redaction import RULES_VERSION, Redactor
from echo_daemon.store.database import Store
from echo_daemon.store.erasing import apply_rewrites, delete_forgotten, erase, plan_rewrites
from echo_daemon.store.writing import ensure_index
from echo_daemon.text.tokens import fingerprint


def is_due(store: Store, settings: Settings) -> bool:
    state = dict(store.rows("SELECT name, value FROM state"))
    return (
        state.get("retention_days") != settings.retention_days
        or state.get("rules", 0) < RULES_VERSION
        or state.get("index") != fingerprint()
        or state.get("forgotten_size", 0) != store.forgotten.size
        or "unerased" in state
    )


def keep_up(store: Store, settings: Settings) -> None:
    if not is_due(store, settings):
        return
    # Built-in rules alone: one broad pattern of the user's must not rewrite an archive unasked.
    rules_rose = (store.state("rules") or 0) < RULES_VERSION
    rewrites = plan_rewrites(store, Redactor()) if rules_rose else []
    with store.writing():
        ensure_index(store)
        if rules_rose:
            apply_rewrites(store, rewrites)
            store.set_state("rules", RULES_VERSION)
        if store.state("retention_days") != settings.retention_days:
            store.run("UPDATE messages SET valid_until = said_at + ?", settings.retention_days * DAY_MS or None)
            store.set_state("retention_days", settings.retention_days)
        if (store.state("forgotten_size") or 0) != store.forgotten.size:
            delete_forgotten(store)
    if store.state("unerased"):
        erase(store)
