"""Made-up bilingual chat, with word frequencies that fall off as real ones do."""

import itertools
import random
import uuid

from support.logs import DAY, event, frame, line, now, text_blocks, typed

_SYLLABLES = (
    "ba con de fer ga in ject ka lo ment na or per qua ri sta tion ul ver wo ex ly pro cache tra mi set".split()
)
_GLUE = "the a to of and in is it for that with on".split()
TURNS_A_SESSION = 40


class Talk:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        characters = [chr(code) for code in rng.sample(range(0x4E00, 0x9FA5), 2500)]
        english = sorted({"".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(9000)})
        rng.shuffle(english)
        self._english = _zipf(rng, english)
        character = _zipf(rng, characters)
        self._chinese = _zipf(rng, ["".join(character(2)) for _ in range(20_000)])

    def english(self, words):
        return " ".join(f"{self.rng.choice(_GLUE)} {word}" for word in self._english(words))

    def chinese(self, words):
        return "".join(word + self.rng.choice(["", "", "", "的", "，"]) for word in self._chinese(words))

    def identifier(self):
        first, second = self._english(2)
        return self.rng.choice([f"{first}_{second}", first + second.title(), f"src/{first}/{second}.py"])

    def message(self):
        draw, length = self.rng.random(), self.rng.randint(3, 20)
        if draw < 0.5:
            return self.chinese(length) + self.identifier() * (draw < 0.25)
        return f"{self.english(length // 2)} {self.identifier()}" if draw < 0.95 else self.rng.choice(["继续", "ok"])

    def queries(self):
        return {
            "Chinese character": lambda: self._chinese(1)[0][0],
            "Chinese word": lambda: self._chinese(1)[0],
            "English word": lambda: self._english(1)[0],
            "two letters": lambda: self._english(1)[0][1:3],
            "part of an identifier": lambda: self.identifier()[3:11],
            "English question": lambda: f"what did I say about {self.english(4)}",
            "Chinese question": lambda: f"我上次说的{self.chinese(4)}是什么",
            "never said": lambda: f"zq{self.rng.getrandbits(40):x}",
        }

    def write(self, home, count):
        start, step = now() - 29 * DAY, (29 * DAY - 60_000) / count
        reply = frame(line(event("assistant/message", content=text_blocks(self.english(30)))))
        for first in range(0, count, TURNS_A_SESSION):
            log = home.log(f"/srv/project{self.rng.randrange(20)}")
            turns = range(first, min(count, first + TURNS_A_SESSION))
            rows = (typed(self.message(), int(start + turn * step), str(uuid.uuid4())) for turn in turns)
            log.write(b"".join(frame(line(row)) + reply for row in rows))
        return log


def _zipf(rng, items):
    weights = list(itertools.accumulate(1 / rank for rank in range(10, len(items) + 10)))
    return lambda count: rng.choices(items, cum_weights=weights, k=count)
