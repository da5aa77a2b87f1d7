"""Bring stored rows in line with this program and its config. No lookup depends on it having been done."""

from echo_daemon.core.config import Config
from echo_daemon.redaction import Redactor
from echo_daemon.store import erasure, forgotten, index, logs, messages, rewriting
from echo_daemon.store.database import Store


def is_due(store: Store, config: Config) -> bool:
    return _are_rows_behind(store) or _are_settings_behind(store, config) or erasure.is_owed(store)


def _are_rows_behind(store: Store) -> bool:
    return rewriting.has_older_rules(store) or not index.is_current(store) or not forgotten.is_reconciled(store)


def _are_settings_behind(store: Store, config: Config) -> bool:
    recorded, exclude = logs.exclusions(store), config.settings.exclude
    is_recorded = recorded.patterns == exclude and (not exclude or recorded.file == str(config.file))
    return not is_recorded or messages.stamped_retention(store) != config.settings.retention_days


def update_rows(store: Store) -> None:
    """It may leave an erasure owing."""
    if not _are_rows_behind(store):
        return
    # Built-in rules alone: one broad pattern of the user's must not rewrite an archive unasked.
    rules_rose = rewriting.has_older_rules(store)
    rewrites = rewriting.plan(store, Redactor()) if rules_rose else []
    with store.writing():
        index.ensure(store)
        forgotten.reconcile(store)
        if rules_rose:
            rewriting.apply(store, rewrites)
            rewriting.note_rules_applied(store)


def record_settings(store: Store, config: Config) -> None:
    """For the daemon, or for a command while there is none: another config holds for its own command alone."""
    if not _are_settings_behind(store, config):
        return
    with store.writing():
        logs.record_exclusions(store, logs.Exclusions(str(config.file), config.settings.exclude))
    if messages.stamped_retention(store) != config.settings.retention_days:
        with store.writing():
            messages.stamp_retention(store, config.settings.retention_days)


def keep_up(store: Store, config: Config) -> None:
    """All of it, as the daemon does."""
    record_settings(store, config)
    update_rows(store)
    if erasure.is_owed(store):
        store.budget.require_unlimited()
        erasure.erase(store)
