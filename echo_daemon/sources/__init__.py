"""Where messages come from: agents' logs, which are followed, and `imports/`, which are read once."""

from echo_daemon.core.config import Config
from echo_daemon.sources.dsh import Dsh
from echo_daemon.sources.source import Listing, Source

SOURCES: tuple[Source, ...] = (Dsh(),)
BY_NAME = {source.name: source for source in SOURCES}


def find_logs(config: Config) -> Listing:
    listing = Listing()
    for source in SOURCES:
        for root in source.roots(config):
            source.find_logs(str(root), listing)
    return listing
