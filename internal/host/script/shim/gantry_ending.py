"""Unwinds a script when its run is over, as Ctrl-C would, so that its with and finally blocks run."""

from __future__ import annotations

import os
import signal
import sys
import threading
from types import ModuleType
from typing import Any, Callable

OVER = "the run is over"  # in Gantry's errors from then on
HERE = os.path.dirname(os.path.abspath(__file__))
LATE = os.path.join(HERE, "late")  # Gantry makes this file at --timeout
STUB = "<string>", "<lambda>"  # the frame of a method that the client has generated


class Ended(KeyboardInterrupt, SystemExit):
    """Is caught as Ctrl-C is, and prints no traceback if it is not."""

    def __init__(self) -> None:
        SystemExit.__init__(self, 128 + signal.SIGTERM)


def unanswered(client: Any, result_type: Any) -> Any:
    """Makes up an object, so that vessel.control.throttle = 0 gets by, but never a reading."""
    if type(result_type).__name__ != "ClassType":
        raise Ended
    made: Any = object.__new__(result_type.python_type)
    made._client, made._object_id = client, 0
    return made


class Ending:
    def __init__(self) -> None:
        self.begun = False
        self.unwinding = False  # the main thread has been told
        self.libraries = [HERE, threading.__file__]  # their frames say nothing of the script

    def begin(self) -> None:
        if not self.begun:
            self.begun = True
            if os.path.exists(LATE):
                self.show_stacks()

    def interrupt(self) -> None:
        """Raises Ended, unless the script has a handler for SIGTERM that has yet to have its chance."""
        if threading.current_thread() is threading.main_thread() and not self.unwinding:
            self.unwinding = True
            handler = signal.getsignal(signal.SIGTERM)
            if callable(handler) and handler != self.on_signal:
                handler(signal.SIGTERM, sys._getframe())
                return
        raise Ended

    def on_signal(self, *_: object) -> None:
        """Reaches a script that is not waiting on the world."""
        if not self.unwinding:
            self.begin()
            self.interrupt()

    def show_stacks(self) -> None:
        import traceback  # it is slow to load, and seldom needed

        frames, hidden = sys._current_frames(), tuple(self.libraries)
        for thread in threading.enumerate():
            stack = traceback.extract_stack(frames[thread.ident]) if thread.ident in frames else []
            own = [f for f in stack if not f.filename.startswith(hidden) and (f.filename, f.name) != STUB]
            lines = traceback.format_list(own)
            if lines:
                who = "the script" if thread is threading.main_thread() else f"thread {thread.name}"
                print(f"gantry: at --timeout, {who} was here (most recent call last):", "".join(lines), sep="\n", end="", file=sys.stderr)

    def install(self, krpc: ModuleType, answers: Callable[[Any], bool]) -> None:
        """answers tells whether Gantry would still answer a client's call."""
        real_invoke, real_hook = krpc.client.Client._invoke, threading.excepthook

        def invoke(client: Any, *args: Any, **kwargs: Any) -> Any:
            if self.unwinding and args and args[-1] is None:  # the type of its result
                return None
            if self.begun and not answers(client):
                return unanswered(client, args[-1])
            try:
                return real_invoke(client, *args, **kwargs)
            except Exception as error:
                if not (self.begun and OVER in str(error)):
                    raise
                return None  # a control, which must not cut the tidying short

        krpc.client.Client._invoke = invoke
        threading.excepthook = lambda failure: None if failure.exc_type is Ended else real_hook(failure)
        self.libraries.append(os.path.dirname(krpc.client.__file__) + os.sep)
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self.on_signal)
            if hasattr(os, "register_at_fork"):
                os.register_at_fork(after_in_child=self.leave_signal)

    def leave_signal(self) -> None:
        """Lets a pool end its forked workers as it expects to."""
        if signal.getsignal(signal.SIGTERM) == self.on_signal:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


ending = Ending()
