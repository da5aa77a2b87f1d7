"""Every rule, from the surest evidence to the weakest. Where two find the same text, the earlier names its marker."""

from echo_daemon.redaction import (
    alone,
    bare,
    blocks,
    calls,
    commands,
    companions,
    headers,
    logins,
    mentioned,
    named,
    nearby,
    phrases,
    stated,
    tables,
    urls,
    vendors,
)

RULES = (
    # Its shape gives it away.
    *vendors.RULES,
    *blocks.RULES,
    # A format has a place for it.
    *urls.RULES,
    *headers.RULES,
    *commands.RULES,
    *named.RULES,
    *calls.RULES,
    *tables.RULES,
    # A person says what it is, or puts it where one would.
    *phrases.RULES,
    *stated.RULES,
    *logins.RULES,
    *mentioned.RULES,
    # It looks like one, and there is little else to go by.
    *nearby.RULES,
    *companions.RULES,
    *alone.RULES,
    *bare.RULES,
)
