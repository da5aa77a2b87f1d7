"""The operations that every door offers. `table.py` lists them, and the other modules are their thin handlers.

A handler's module is imported when it is first named, so that a command loads only the feature that it uses.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from echo_daemon.api import excerpts as excerpts
    from echo_daemon.api import lookups as lookups
    from echo_daemon.api import meaning as meaning
    from echo_daemon.api import memory as memory
    from echo_daemon.api import migration as migration
    from echo_daemon.api import moving as moving
    from echo_daemon.api import privacy as privacy
    from echo_daemon.api import recovery as recovery
else:

    def __getattr__(name):
        return import_module(f"{__name__}.{name}")
