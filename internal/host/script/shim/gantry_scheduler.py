"""A script's clock, and whose turn it is.

One thread runs at a time, until it sleeps or waits. When all are waiting, the world advances to the
next moment that one of them cares about. Nothing here depends on how fast the machine is, unless a
thread keeps its turn for seconds while others need one.
"""

from __future__ import annotations

import _thread
import math
import sys
import threading
import time
from typing import Callable

from gantry_ending import ending
from gantry_loop import Loop

wall_sleep, wall_clock = time.sleep, time.monotonic

SLACK = 1e-7  # s; rounding must not cost a tick
READING = 1e-6  # s that a look at the clock takes, so that no two agree
READINGS_PER_TICK = 100
LONGEST_STRIDE = 10.0  # s that the world advances before threads that were away get a look
PATIENCE = 2.0  # s of wall time that a thread may keep its turn while others need one
PATIENCE_AGAIN = 0.05  # for a thread that has done so before
LAST_SLEEPS = 10.0  # s that a script may sleep, in no time, as it tidies up after the run


def never() -> bool:
    return False


def always() -> bool:
    return True


def tell(message: str) -> None:
    print("gantry: " + message, file=sys.stderr, flush=True)


class World:
    """What the scheduler needs of a world. This one is what a script has until it connects."""

    def connected(self) -> bool:
        return False

    def watched(self) -> bool:
        """Reports whether a stream's update would wake a thread or call a callback."""
        return False

    def deliver(self) -> Task | None:
        """Hands the client the updates that have come, or returns the thread that must."""
        return None

    def advance(self, until: float) -> None:
        """Runs to the last tick before a time, or to an update that is watched."""


class Task:
    """A thread that takes turns."""

    def __init__(self, thread: threading.Thread) -> None:
        self.thread = thread
        self.gate = _thread.allocate_lock()  # released to give it the turn
        self.gate.acquire()
        self.ready: Callable[[], bool] = always
        self.deadline = math.inf
        self.inside = False  # the shim: it cannot lose its turn, and waits as threads usually do
        self.done = False
        self.doomed = False  # the run is over, and it has yet to hear
        self.patience = PATIENCE
        self.readings = 0  # of the clock, since it last waited
        self.loop = Loop()


class Scheduler:
    def __init__(self) -> None:
        self.active = False
        self.now = 0.0  # s on the script's clock
        self.tick = 0.0  # what it read at the world's last tick
        self.frame = 0.02  # s between ticks
        self.last = math.inf  # once the run is over, the time at which every wait is cut short
        self.forget()

    def forget(self) -> None:
        """Drops every thread and connection, as a forked process must."""
        self.world = World()
        self.local = threading.local()
        self.mutex = _thread.allocate_lock()  # guards holder, waiting and away
        self.holder: Task | None = None
        self.waiting: list[Task] = []  # in the order that they began to
        self.away: set[Task] = set()  # they lost their turn, and run as they please
        self.progress = 0

    def task(self) -> Task | None:
        """Returns this thread's task, unless it has none or is within the shim already."""
        task: Task | None = getattr(self.local, "task", None)
        return None if task is None or task.inside else task

    def adopt(self) -> Task:
        """Returns this thread's task, once it has the turn."""
        task: Task | None = getattr(self.local, "task", None)
        if task is None:
            self.local.task = task = Task(threading.current_thread())
        if self.holder is not task and not task.inside:
            self.wait(task, always)
        return task

    def enter(self) -> Task:
        """Is adopt, for work that must keep the turn. The caller clears inside."""
        while True:
            task = self.adopt()
            with self.mutex:
                if self.holder is task:
                    task.inside = True
                    self.progress += 1
                    return task

    def enlist(self, thread: threading.Thread) -> Task:
        """Queues a thread that is about to start. Its parent does so, which fixes the order."""
        task = Task(thread)
        with self.mutex:
            self.waiting.append(task)
        return task

    def begin(self, task: Task) -> None:
        self.local.task, task.inside = task, True
        self._park(task)
        task.inside = False

    def end(self) -> None:
        task = self.task()
        if task is None:
            return
        task.done = task.inside = True
        with self.mutex:
            self.away.discard(task)
        if self.holder is task:
            self._pass_on(task)

    def wait(self, task: Task, ready: Callable[[], bool], deadline: float = math.inf) -> None:
        """Gives up the turn until ready holds or the script's clock reaches the deadline."""
        task.ready, task.deadline, task.inside, task.readings = ready, deadline, True, 0
        try:
            with self.mutex:
                self.waiting.append(task)
                self.away.discard(task)
                self.holder = self.holder or task
                mine = self.holder is task
            if not (mine and self._pass_on(task)):
                self._park(task)
        except BaseException:  # Ctrl-C, or whatever a signal's handler raises
            with self.mutex:
                if task in self.waiting:
                    self.waiting.remove(task)
                task.gate.acquire(False)
            raise
        finally:
            task.inside = False
        self.heed(task)

    def finish(self) -> None:
        """Ends the run. Threads that idle, as a pool's do, are left for the main one to wind up."""
        ending.begin()
        if self.last == math.inf:
            self.last = self.now + LAST_SLEEPS
            main = threading.main_thread()
            with self.mutex:
                for task in self.waiting:
                    task.doomed = not ending.unwinding if task.thread is main else task.deadline < math.inf
                if self.holder is not None and self.holder not in self.waiting:
                    self.holder.doomed = not (ending.unwinding and self.holder.thread is main)

    def heed(self, task: Task) -> None:
        if task.doomed:
            task.doomed = False
            ending.interrupt()

    def after(self, seconds: float) -> float:
        return self.now + max(seconds, READING)

    def next_tick(self, task: Task) -> None:
        self.wait(task, never, max(self.tick + self.frame, self.now))

    def look(self) -> float:
        """Reads the clock. A thread that does little else is waiting for it."""
        task = self.task()
        if task is not None:
            task.readings += 1
            if task.readings > READINGS_PER_TICK:
                self.next_tick(task)
            elif self.holder is task and self.world.connected():
                self.now += READING
        return self.now

    def _pass_on(self, me: Task) -> bool:
        """Moves time on until a thread can run, gives it the turn, and reports whether it is me."""
        while True:
            chosen = self.world.deliver()
            with self.mutex:
                chosen = chosen or next((t for t in self.waiting if self._can_run(t)), None)
                if chosen is not None or not self.waiting:
                    self.holder = chosen
                    self.progress += 1
                    if chosen is not None:
                        self.waiting.remove(chosen)
                        if chosen is not me:
                            chosen.gate.release()
                    return chosen is me
                deadline = min(t.deadline for t in self.waiting)
            self._advance(deadline)

    def _can_run(self, task: Task) -> bool:
        return task.doomed or task.deadline <= self.now or task.ready()

    def _advance(self, deadline: float) -> None:
        following = self.tick + self.frame
        if ending.begun:
            self._wind_down(deadline)
        elif deadline == math.inf and not self.world.watched():
            wall_sleep(0.001)  # only something outside can end this wait
        elif not self.world.connected():
            until = min(deadline, following)
            wall_sleep(max(0.0, until - self.now))
            self.now = self.tick = max(self.now, until)
        elif deadline < following - SLACK:
            self.now = deadline
        else:
            if self.away:  # it may be working something out, and the world must not run away from it
                wall_sleep(self.frame)
            self.world.advance(following if self.away else min(deadline, self.tick + LONGEST_STRIDE))
            if self.now < deadline <= self.tick + SLACK:
                self.now = deadline

    def _wind_down(self, deadline: float) -> None:
        if self.last == math.inf:
            self.finish()
        elif deadline <= self.last:
            self.now = self.tick = deadline
        else:
            wall_sleep(PATIENCE_AGAIN)  # a script that swallows every exception must not flood the terminal
            with self.mutex:
                for task in self.waiting:
                    task.doomed = True

    def _park(self, task: Task) -> None:
        """Waits for the turn, and takes it from a thread that is stuck where the shim cannot see."""
        progress, since = self.progress, wall_clock()
        while not task.gate.acquire(timeout=PATIENCE_AGAIN):
            with self.mutex:
                stuck = self.holder
                if progress != self.progress or stuck is task or stuck is not None and stuck.inside:
                    progress, since = self.progress, wall_clock()
                    continue
                if stuck is not None:
                    if wall_clock() - since < stuck.patience or not self._needed():
                        continue
                    self.away.add(stuck)
                self.holder = task
            if stuck is not None and stuck.patience == PATIENCE:
                stuck.patience = PATIENCE_AGAIN
                tell(
                    f"thread {stuck.thread.name} has neither slept nor used kRPC for {PATIENCE:g} s, so the others go "
                    "on in real time while it is busy. This flight may not repeat exactly."
                )
            if self._pass_on(task):
                return

    def _needed(self) -> bool:
        return self.world.watched() or any(t.deadline < math.inf or t.ready() for t in self.waiting)
