"""Makes the standard library's clocks, sleeps, locks and threads go by a scheduler.

Events, conditions, queues, timers and futures are all built on threading's lock, so they follow.
Until the scheduler is active, everything here does as it always did.
"""

from __future__ import annotations

import _thread
import gc
import math
import os
import threading
import time
from types import ModuleType, SimpleNamespace
from typing import Any, Callable

from gantry_ending import Ended
from gantry_scheduler import Scheduler, Task, never, tell, wall_clock, wall_sleep

# What the monotonic clocks read when the world's takes over. It is fixed so that differences between
# readings round alike in every run; the time of day starts on a whole second for the same reason.
ORIGIN = 1000.0

REPLACED: list[object] = []  # Python's cache of methods may point to these, and holds no reference

Patch = Callable[[ModuleType], None]


class Clocks:
    """Stands in for the time module. Bound methods, like built-ins, can be stored in a class."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.wall = SimpleNamespace(**vars(time))
        self.began = wall_clock()
        self.origin = self.epoch = 0.0

    def start(self) -> Scheduler:
        if not self.epoch:
            self.origin = ORIGIN * math.ceil((wall_clock() - self.began) / ORIGIN or 1)
            self.epoch = float(math.ceil(self.wall.time()))
        return self.scheduler

    def time(self) -> float:
        return self.start().look() + self.epoch if self.scheduler.active else float(self.wall.time())

    def monotonic(self) -> float:
        return self.start().look() + self.origin if self.scheduler.active else wall_clock() - self.began

    def perf_counter(self) -> float:
        return self.monotonic()

    def glance(self) -> float:
        """Is monotonic for the library's own time-outs: it takes no time and gives up no turn."""
        return self.start().now + self.origin if self.scheduler.active else wall_clock() - self.began

    def time_ns(self) -> int:
        return round(self.time() * 1e6) * 1000

    def monotonic_ns(self) -> int:
        return round(self.monotonic() * 1e9)

    def perf_counter_ns(self) -> int:
        return self.monotonic_ns()

    def sleep(self, seconds: float) -> None:
        task = self.scheduler.task()
        if task is None or not 0 <= seconds < math.inf:  # the real one has the errors
            wall_sleep(seconds)
        elif seconds == 0:
            self.scheduler.look()
        else:
            self.scheduler.wait(task, never, self.scheduler.after(seconds))


class Lock:
    """A lock whose waits give up the turn, and time out by the script's clock."""

    scheduler: Scheduler

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self.release, self.locked = self._lock.release, self._lock.locked

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._lock.acquire(False):
            return True
        task = self.scheduler.task()
        if task is None or not blocking or timeout == 0:
            return self._lock.acquire(blocking, timeout)
        deadline = math.inf if timeout < 0 else self.scheduler.after(timeout)
        while self.scheduler.now < deadline:
            self.scheduler.wait(task, lambda: not self.locked(), deadline)
            if self._lock.acquire(False):
                return True
        return False

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _at_fork_reinit(self) -> None:
        Lock.__init__(self)


def patch_threads(scheduler: Scheduler) -> None:
    real_start, real_join, real_is_alive = threading.Thread.start, threading.Thread.join, threading.Thread.is_alive

    def start(thread: threading.Thread) -> None:
        if thread.ident is not None:
            return real_start(thread)  # which refuses
        parent, run = scheduler.task(), thread.run
        task = None if parent is None else scheduler.enlist(thread)

        def take_turns() -> None:
            if task is not None:
                scheduler.begin(task)
            try:
                run()
            finally:
                del vars(thread)["run"]
                scheduler.end()

        vars(thread).update(run=take_turns, _gantry_task=task)
        if parent is None or task is None:
            return real_start(thread)
        parent.inside = True
        try:
            real_start(thread)
        except RuntimeError:
            task.ready = never
            raise
        finally:
            parent.inside = False

    def join(thread: threading.Thread, timeout: float | None = None) -> None:
        me, other = scheduler.task(), getattr(thread, "_gantry_task", None)
        if me is None or other is None or other is me:
            return real_join(thread, timeout)
        scheduler.wait(me, lambda: bool(other.done), math.inf if timeout is None else scheduler.after(timeout))

    def is_alive(thread: threading.Thread) -> bool:
        task: Task | None = getattr(thread, "_gantry_task", None)
        if task is None or not real_is_alive(thread):
            return real_is_alive(thread)
        scheduler.look()  # a loop may be waiting for the answer to change
        return not task.done

    def outlive() -> None:
        """Lets the other threads finish, before Python waits for them in a way that keeps the turn."""
        me = scheduler.task()

        def finished() -> bool:
            tasks = (getattr(t, "_gantry_task", None) for t in threading.enumerate() if not t.daemon)
            return all(t is None or t is me or t.done for t in tasks)

        while me is not None:
            try:
                return scheduler.wait(me, finished)
            except Ended:  # the others are unwinding too
                pass

    for method in start, join, is_alive:
        setattr(threading.Thread, method.__name__, method)
    getattr(threading, "_register_atexit", lambda _: None)(outlive)


class Selector:
    """Makes an asyncio loop wait on the script's clock, a tick at a time."""

    def __init__(self, scheduler: Scheduler, selector: Any) -> None:
        self._scheduler, self._selector = scheduler, selector

    def __getattr__(self, name: str) -> Any:
        return getattr(self._selector, name)

    def select(self, timeout: float | None = None) -> Any:
        scheduler, task = self._scheduler, self._scheduler.task()
        if task is None or timeout == 0:
            return self._selector.select(timeout)
        events = self._selector.select(0)
        if not events:
            scheduler.wait(task, never, scheduler.after(min(timeout or math.inf, scheduler.frame)))
        return events


def patch_datetime(module: ModuleType, clocks: Clocks) -> None:
    """Changes the class itself: a subclass would upset isinstance, pickles and C extensions.

    today needs nothing, since it asks time.time.
    """

    def now(cls: Any, tz: Any = None) -> Any:
        return cls.fromtimestamp(clocks.time(), tz)

    def utcnow(cls: Any) -> Any:
        return now(cls, module.timezone.utc).replace(tzinfo=None)

    # A built-in class refuses setattr, but the collector knows the dictionary behind its proxy.
    for members in gc.get_referents(vars(module.datetime)):
        if isinstance(members, dict) and "now" in members:
            REPLACED.append(dict(members))
            members.update(now=classmethod(now), utcnow=classmethod(utcnow))
    if getattr(module.datetime.now, "__func__", None) is not now:
        tell("in this Python, datetime.now() keeps the wall's clock, so time the flight with time.time()")


def install(scheduler: Scheduler, after_import: Callable[[str, Patch], None]) -> None:
    clocks = Clocks(scheduler)
    for name in "sleep", "time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns":
        setattr(time, name, getattr(clocks, name))
    Lock.scheduler = scheduler
    vars(threading).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, _time=clocks.glance)
    patch_threads(scheduler)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=scheduler.forget)

    def patch_asyncio(module: ModuleType) -> None:
        run_once = module.BaseEventLoop._run_once

        def run_once_by_turns(loop: Any) -> None:
            if not isinstance(loop._selector, Selector):
                loop._selector = Selector(scheduler, loop._selector)
            run_once(loop)

        module.BaseEventLoop._run_once = run_once_by_turns

    after_import("asyncio.base_events", patch_asyncio)
    after_import("datetime", lambda m: patch_datetime(m, clocks))
    after_import("queue", lambda m: vars(m).update(time=clocks.glance, SimpleQueue=m._PySimpleQueue))
    # Other processes go by the wall's clock, so waits for them must too.
    after_import("subprocess", lambda m: vars(m).update(time=clocks.wall, _time=wall_clock))
