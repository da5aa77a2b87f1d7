"""Every rule, from the surest evidence to the weakest. Where two find the same text, the earlier names its marker."""

from echo_daemon.redaction.formats import bare, blocks, commands, companions, headers, named, tables, urls, vendors
from echo_daemon.redaction.prose import phrases, stated, weighing

RULES = (
    # Its shape gives it away.
    *vendors.RULES,
    *blocks.RULES,
    # A format has a place for it.
    *urls.RULES,
    *headers.RULES,
    *commands.RULES,
    *named.RULES,
    *tables.RULES,
    # A person says what it is.
    *phrases.RULES,
    *stated.RULES,
    # It is long and random, and nothing explains it.
    *companions.RULES,
    *bare.RULES,
    # Nothing is sure, but the clues add up.
    *weighing.RULES,
)
