"""Turn a request's filters into the messages that it may see."""

import os
import re
from typing import NamedTuple

from echo_daemon.core.errors import BadRequest
from echo_daemon.core.messages import DAY_MS, ID_BYTES
from echo_daemon.core.notices import Notice
from echo_daemon.core.projects import Projects, top_of
from echo_daemon.search.query import CURRENT, LAST, EchoRequest, Filters
from echo_daemon.search.results import QUOTED_ID
from echo_daemon.store import forgotten, logs, messages, sessions
from echo_daemon.store.database import Store
from echo_daemon.store.selection import Selection
from echo_daemon.text.dates import Calendar
from echo_daemon.text.folding import fold
from echo_daemon.text.sentences import is_question
from echo_daemon.text.typos import nearest_names

SHORTEST_PREFIX = 4
_OWN = (CURRENT, ".")
_LONGEST_REPEATED_QUESTION = 500
_PROJECT_CHARACTERS = 50  # what it costs to test one project against a filter

# A name that could be an ordinary word is taken for a project only where the sentence says that it is one.
_CALLED_A_PROJECT = (
    r"\b(?:in|on|for) (?:the |my |our )?{0} (?:project|repo(?:sitory)?)\b|\b(?:in|project|repo) {0}"
    r"|{0} (?:project|repo)\b"
    r"|在? ?{0} ?(?:这个|那个)?(?:项目|仓库|工程)(?:里面?|中|上)?|在 ?{0} ?(?:里面?|中|上)"
)
_UNLIKE_A_WORD = re.compile(r"\w[-_.]\w")


class NamedProject(NamedTuple):
    name: str
    sessions: list[int]
    rest: str
    """The folded question without it."""


def selected(store: Store, filters: Filters, calendar: Calendar) -> Selection:
    found = (key_of(store, prefix) for prefix in filters.ids)
    keys = [key for key in found if key is not None] if filters.ids else None
    chosen = Selection(sessions=_sessions(store, filters), keys=keys)
    if filters.day:
        start, end = calendar.parse(filters.day)
        if start == end:  # a moment stands for its day
            start, end = calendar.period("day", calendar.local(start).date())
        chosen = chosen.between(start, end)
    since = calendar.parse(filters.since).start if filters.since else chosen.since
    until = calendar.parse(filters.until).end if filters.until else chosen.until
    if filters.since and filters.until and since >= until:
        raise BadRequest("since-after-until", since=filters.since, until=filters.until)
    return chosen.between(since, until)


def searchable(store: Store, request: EchoRequest, calendar: Calendar) -> Selection:
    """What a lookup may see, faded or not."""
    chosen = selected(store, request, calendar).without(forgotten.not_yet_deleted(store))
    if request.days and not request.days_are_width:
        chosen = chosen.between(calendar.now - int(request.days * DAY_MS))
    if request.session and chosen.sessions and sessions.have_copies(store, chosen.sessions):
        chosen = chosen._replace(with_inherited=True)
    return _without_present_question(store, chosen, request) if leaves_out_present_question(request) else chosen


def leaves_out_present_question(request: EchoRequest) -> bool:
    return bool(request.wordings and request.caller.session_id and not request.ids)


def _without_present_question(store: Store, selection: Selection, request: EchoRequest) -> Selection:
    """DSH logs a prompt before the model sees it, so the last message of the caller's log is what is being asked."""
    last = logs.last_message_of(store, request.caller.session_id)
    for present in messages.openings(
        store, messages.keys_of(store, [last] if last else []), _LONGEST_REPEATED_QUESTION
    ):
        selection = selection.without([present.key])
        if len(present.text) < _LONGEST_REPEATED_QUESTION and is_question(fold(present.text)):
            selection = selection._replace(except_text=present.text)
    return selection


def _sessions(store: Store, filters: Filters) -> list[int] | None:
    in_session = _of_session(store, filters) if filters.session else None
    in_project = _of_project(store, filters) if filters.project else None
    if in_session is None or in_project is None:
        return in_project if in_session is None else in_session
    return list(set(in_session) & set(in_project))


def _of_session(store: Store, filters: Filters) -> list[int]:
    if filters.session in _OWN:
        if not filters.caller.session_id:
            raise BadRequest("no-current-session", given=filters.session)
        return sessions.named(store, filters.caller.session_id)
    if filters.session == LAST:
        name = logs.last_typed_in(store, other_than=filters.caller.session_id)
        return sessions.named(store, name) if name else []
    return sessions_named(store, filters.session)


def sessions_named(store: Store, name: str) -> list[int]:
    """By its whole id, by a prefix that only it has, or by the id of a message in it."""
    if exact := sessions.named(store, name):
        return exact
    found = sessions.beginning_with(store, name)
    if len(set(found.values())) > 1:
        raise BadRequest("session-ambiguous", prefix=name[:60])
    if not found and re.fullmatch(f"[0-9a-f]{{{QUOTED_ID},{2 * ID_BYTES}}}", name) and (key := key_of(store, name)):
        return [around.session for around in messages.surroundings(store, [key], turns=0)]
    return list(found)


def _of_project(store: Store, filters: Filters) -> list[int]:
    if filters.project in _OWN and not filters.caller.cwd:
        raise BadRequest("no-current-project", given=filters.project)
    return _within(store, top_of(filters.caller.cwd) if filters.project in _OWN else filters.project)


def _within(store: Store, folder: str) -> list[int]:
    projects, places = Projects([folder]), _places(store)
    return sessions.in_projects(store, [place.project for place in places if projects.include(*place)])


def _places(store: Store) -> list[sessions.Place]:
    places = sessions.places(store)
    store.budget.spend(_PROJECT_CHARACTERS * len(places))
    return places


def _project_names(store: Store) -> set[str]:
    return {os.path.basename(place.repository or place.project) for place in _places(store)} - {""}


def unknown_filter(store: Store, filters: Filters) -> Notice | None:
    """Why nothing can match, if a filter names a session or a project that we have never seen."""
    if filters.session and filters.session not in (*_OWN, LAST) and not _of_session(store, filters):
        names = sessions.names(store)
        store.budget.spend(len(names))
        unknown = Notice("session-unknown", name=filters.session[:60])
        nearest = nearest_names(filters.session, names, by_start=True)
    elif filters.project and filters.project not in _OWN and not _of_project(store, filters):
        unknown = Notice("project-unknown", name=filters.project[-100:])
        nearest = nearest_names(os.path.basename(filters.project.rstrip("/")), sorted(_project_names(store)))
    else:
        return None
    return Notice("with-nearest-names", unknown=unknown, names=nearest) if nearest else unknown


def project_named_in(store: Store, question: str) -> NamedProject | None:
    """As rag-bot is in "上周在 rag-bot 里做了什么"."""
    folded = fold(question)
    for name in sorted((name for name in _project_names(store) if fold(name) in folded), key=len, reverse=True):
        whole = rf"(?<![a-z0-9_/.-]){re.escape(fold(name))}(?![a-z0-9_/-]|\.[a-z])"
        mention = re.search(_CALLED_A_PROJECT.replace("{0}", whole), folded)
        if not mention and _UNLIKE_A_WORD.search(name):
            mention = re.search(whole, folded)
        if mention:
            return NamedProject(name, _within(store, name), f"{folded[: mention.start()]} {folded[mention.end() :]}")
    return None


def key_of(store: Store, prefix: str) -> int | None:
    if not re.fullmatch(f"[0-9a-fA-F]{{{SHORTEST_PREFIX},{2 * ID_BYTES}}}", prefix):
        raise BadRequest("not-a-message-id", given=prefix[:40], digits=SHORTEST_PREFIX)
    lowest, highest = (bytes.fromhex(prefix.ljust(2 * ID_BYTES, digit)) for digit in "0f")
    found = messages.keys_between_ids(store, lowest, highest, most=2)
    if len(found) > 1:
        raise BadRequest("message-id-ambiguous", prefix=prefix)
    return found[0] if found else None
