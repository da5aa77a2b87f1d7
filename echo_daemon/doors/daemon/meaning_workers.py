"""The model never enters the daemon. One worker answers with it, and another, of low priority, embeds what waits."""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import closing, suppress

from echo_daemon.api.context import Following
from echo_daemon.core.config import Config
from echo_daemon.core.errors import Unavailable
from echo_daemon.doors.daemon import calls
from echo_daemon.doors.daemon.helpers import Pool
from echo_daemon.doors.daemon.journal import Event, as_failure, record
from echo_daemon.features import meaning
from echo_daemon.ingest.schedule import Backoff
from echo_daemon.store import vectors
from echo_daemon.store.database import Store, explained

_ANSWERING_IDLE_SECONDS, _EMBEDDING_IDLE_SECONDS = 60, 20
_PATIENCE_SECONDS = 2.0  # the plugin gives a lookup three, and the answer by words needs a little
_CHECK_SECONDS_WHILE_ON, _CHECK_SECONDS_WHILE_OFF = 1.0, 5.0
_EMBEDDED_A_TURN = 2_048  # some seconds' work, after which a worker notices if the daemon has gone
_LOWEST_PRIORITY = 19


def embed_some(config: Config) -> None:
    os.setpriority(os.PRIO_PROCESS, 0, _LOWEST_PRIORITY)
    with explained(config.data_dir), closing(Store(config.data_dir)) as store:
        meaning.engine(store, config).embed(store, _EMBEDDED_A_TURN)


class MeaningWorkers:
    def __init__(self) -> None:
        self._answering = Pool(size=1, idle_seconds=_ANSWERING_IDLE_SECONDS)
        self._embedding = Pool(size=1, idle_seconds=_EMBEDDING_IDLE_SECONDS)
        self._outlasted: asyncio.Future[bytes] | None = None

    def close(self) -> None:
        self._answering.close()
        self._embedding.close()

    async def answer(self, call: calls.Call, config: Config, following: Following) -> bytes:
        """Raises Unavailable if the worker is not ready in time. It goes on starting, for the next lookup."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        if self._outlasted:  # so that lookups do not pile up behind a worker that hangs
            await asyncio.wait([self._outlasted], timeout=_PATIENCE_SECONDS)
        if not self._outlasted or self._outlasted.done():
            work = asyncio.ensure_future(self._answering.run(calls.answer_with_model, call, config, following))
            work.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody may be left to ask
            await asyncio.wait([work], timeout=max(0, deadline - time.monotonic()))
            self._outlasted = None if work.done() else work
            if work.done():
                return work.result()
        raise Unavailable("meaning-starting")

    async def keep_embedding(self, store: Callable[[], Store], config: Callable[[], Config]) -> None:
        backoff = Backoff()
        while True:
            is_on, pending = False, 0
            with suppress(Exception):  # the tailer reports a store that cannot be read
                is_on, pending = bool(vectors.model_name(store())), vectors.pending(store())
            if not pending or not config().settings.enabled or time.monotonic() < backoff.not_before:
                await asyncio.sleep(_CHECK_SECONDS_WHILE_ON if is_on else _CHECK_SECONDS_WHILE_OFF)
                continue
            try:
                await self._embedding.run(embed_some, config())
                backoff.clear()
            except Exception as error:  # noqa: BLE001
                if not backoff.failures:
                    record(Event.UPKEEP_PUT_OFF, reason=as_failure(error).notice)
                backoff.fail(time.monotonic())
