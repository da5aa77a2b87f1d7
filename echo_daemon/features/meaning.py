"""Turn search by meaning on and off, and load its model in whichever process needs it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Unavailable
from echo_daemon.meaning import model
from echo_daemon.store import erasure, vectors
from echo_daemon.store.database import Store

if TYPE_CHECKING:
    from echo_daemon.meaning.engine import Engine

_loaded: dict[Path, "Engine"] = {}


def is_installed(config: Config) -> bool:
    try:
        model.require_sound(config)
    except Unavailable:
        return False
    return True


def install(config: Config, published: Path | None) -> None:
    """From a folder that holds the published files, or else from the hub."""
    model.require_libraries()

    from echo_daemon.meaning import converting, fetching

    fetching.verify(published := published or fetching.from_hub())
    converting.convert(published, model.folder(config))


def turn_on(store: Store) -> None:
    with store.writing():
        if vectors.model_name(store) != model.NAME:
            vectors.start_over(store, model.NAME)


def turn_off(store: Store, config: Config) -> None:
    with store.writing():
        if vectors.count(store):
            erasure.owe(store)
        vectors.start_over(store, None)
    model.remove(config)
    if erasure.is_owed(store):
        erasure.erase(store)


def require_usable(store: Store, config: Config) -> None:
    if vectors.model_name(store) != model.NAME:
        raise Unavailable("meaning-model-unusable", folder=model.folder(config))
    if model.folder(config) not in _loaded:
        model.require_sound(config)


def engine(store: Store, config: Config) -> "Engine":
    """It stays loaded for as long as this process lives."""
    require_usable(store, config)
    if (folder := model.folder(config)) not in _loaded:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would spin for a product this small

        from echo_daemon.meaning.engine import Engine

        _loaded[folder] = Engine(folder)
    return _loaded[folder]
