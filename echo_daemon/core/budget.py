"""How much work may be done before it has to move off the daemon's event loop.

Code that is about to do work of a size that it did not choose says so first, with `spend`. Past the budget that
raises, nothing has been changed, and the daemon has another process do the whole job without one.
"""

import math
import time


class OverBudget(Exception):
    pass


class Budget:
    def __init__(self, *, characters: float = math.inf, seconds: float = math.inf) -> None:
        """`characters` is of text to be folded, redacted or sent. Other work is counted in the same coin."""
        self._characters = characters
        self._deadline = time.perf_counter() + seconds
        self._cpu_deadline = time.thread_time() + seconds

    def spend(self, characters: float = 0) -> None:
        self._characters -= characters
        # The wall clock is the cheaper to read, but on a busy machine it runs on while we are not working.
        is_late = time.perf_counter() > self._deadline and time.thread_time() > self._cpu_deadline
        if is_late or self._characters < 0:
            raise OverBudget

    def require_unlimited(self) -> None:
        """For work that grows with the whole store."""
        if self._characters != math.inf:
            raise OverBudget


UNLIMITED = Budget()
