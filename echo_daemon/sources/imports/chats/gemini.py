"""Takeout's My Activity: one row a prompt, without ids, and with a translated prefix before the user's words."""

import re
from collections import Counter

from echo_daemon.sources.imports.chats.conversation import Conversation, Json, Prompt, moment

_PROMPT = re.compile(
    r"(?:(?:Prompted|Asked|Said|Submitted query|Hiciste la petición|Υποβλήθηκε το ερώτημα)(?:\s|$)"
    r"|(?:送信したメッセージ|Eingegebener Prompt|Wysłano zapytanie|Has dicho|Sorulan istem):\s?)(.*)|(.*) と言いました",
    re.S,
)
# The last three precede copies, or someone else's words.
_NOT_TYPED = re.compile(
    r"Gave feedback|Answered survey|Cleared previous|Selected |Created |Used "
    r"|Branched\s|Imported prompt|Added chat from link"
)
_CHAT = re.compile(r"gemini\.google\.com/app/(?:c/)?([\w-]+)")


class Activity:
    def __init__(self) -> None:
        self._rows_at: Counter[tuple[str, int]] = Counter()
        self._time = 0

    @staticmethod
    def is_row(record: Json) -> bool:
        return ("title" in record or "time" in record) and ("header" in record or "products" in record)

    @staticmethod
    def is_gemini(row: Json) -> bool:
        return bool(re.search("Gemini|Bard", f"{row.get('products') or row.get('header')}"))

    def read(self, row: Json) -> list[Conversation]:
        self._time = moment(row.get("time")) or self._time  # a row with no usable time is placed by the one before
        if prompt := _PROMPT.fullmatch(title := row["title"].strip()):
            text = prompt[1] or prompt[2] or ""
        elif _NOT_TYPED.match(title):
            return []
        elif row.get("safeHtmlItem"):
            text = title  # it was answered, so it is a prompt; its prefix is in a language that we do not know
        else:
            raise ValueError
        link = _CHAT.search(f"{row.get('details')} {row.get('titleUrl')}")
        place = (link[1] if link else "activity", self._time)
        self._rows_at[place] += 1
        return [
            Conversation("gemini", place[0], self._time, [Prompt((self._time, self._rows_at[place]), self._time, text)])
        ]
