"""Tells from a thread's reads when it is going round a loop, and so waiting for a tick.

The tick should come at the top of the loop, or a lap that notes the time at its foot would see none
pass. The server has a like rule for calls, but cannot see where in the script they are made.
"""

from __future__ import annotations

from typing import NamedTuple

HINTS = 3  # laps of calls that a loop of stream reads gets to show its own top


class Read(NamedTuple):
    stream: object
    code: int  # the id of the code that read it, which is quicker to hash
    offset: int


class Loop:
    def __init__(self) -> None:
        self.tick = -1.0
        self.seen: dict[Read, int] = {}  # each read of this tick: how many had been seen when it was last made
        self.last: Read | None = None
        self.idle = 0  # reads in a row that had been made before, with nothing new in between
        self.hints = 0
        self.first: Read | None = None  # the read that begins a lap
        self.size = 0  # how many a lap has
        self.ended = False  # this tick has had its lap

    def catch_up(self, tick: float) -> None:
        if self.tick != tick:
            self.first = self.first if self.ended else None
            self.seen = {self.first: 1} if self.first else {}
            self.tick, self.idle, self.hints, self.ended = tick, 0, 0, False

    def begins_lap(self, tick: float, read: Read) -> bool:
        """Notes a read of a stream."""
        self.catch_up(tick)
        before, last, self.last = self.seen.get(read), self.last, read
        if before and last:
            jumped_back = read.code == last.code and read.offset <= last.offset
            known = read == self.first and len(self.seen) >= self.size
            if known or self.idle > (0 if jumped_back else len(self.seen)):
                self.first, self.size, self.ended = read, len(self.seen), True
                return True
        self.idle = self.idle + 1 if before == len(self.seen) else 0
        self.seen[read] = len(self.seen) + (before is None)
        return False

    def takes_hint(self, tick: float) -> bool:
        """Notes that the server thinks a tick is due, and reports whether to let one pass now."""
        self.catch_up(tick)
        self.hints += 1
        return not self.seen or self.hints > HINTS
