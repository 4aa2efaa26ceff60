"""Points kRPC's Python client at Gantry, and ties its calls and streams to a scheduler.

Every request gains a second call, Gantry.Sync, whose answer holds the world's clock and the streams'
new values. They so arrive at fixed points of the script, and not whenever a socket delivers them.
"""

from __future__ import annotations

import collections
import functools
import os
import socket
import struct
import sys
import threading
from types import ModuleType, SimpleNamespace
from typing import Any, Iterable

from gantry_ending import OVER, ending
from gantry_loop import Read
from gantry_scheduler import Scheduler, Task, World, always, tell

HEAD = struct.Struct("<dd?")  # of Sync's answer: the clock, a tick's length, and whether the script spins
KEEPER = b"Gantry's clock"  # the name of the shim's own connection, which flight.go knows


def varint(n: int) -> bytes:
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)


def skip_varint(data: bytes) -> bytes:
    return data[next(i for i, byte in enumerate(data) if byte < 0x80) + 1 :]


def field(number: int, data: bytes) -> bytes:
    return bytes([number << 3 | 2]) + varint(len(data)) + data


SYNC = field(1, b"Gantry") + field(2, b"Sync")
PLAIN_SYNC = field(1, SYNC)


def waiting_sync(until: float, watched: Iterable[int]) -> bytes:
    ids = b"".join(field(1, varint(i)) for i in watched)
    second = field(3, b"\x08\x01" + field(2, ids)) if ids else b""
    return field(1, SYNC + field(3, field(2, struct.pack("<d", until))) + second)


def held(condition: Any) -> bool:
    return getattr(condition._lock, "_owner", None) is not None


class Session:
    """One connection. It takes the place of the client's own way of sending and receiving."""

    def __init__(self, sessions: Sessions, client: Any, connection: Any) -> None:
        self.sessions, self.client, self.connection = sessions, client, connection
        self.buffer = bytearray()
        self.unanswered = 0  # more than one after Ctrl-C has cut a call short
        self.spinning = False
        self.updates: collections.deque[Any] = collections.deque()
        self.updater: Task | None = None  # the thread that calls callbacks, while it is idle
        connection.send_message = lambda request: self.send(request.SerializeToString() + PLAIN_SYNC)
        connection.receive_message = lambda _: self.receive()

    def send(self, request: bytes) -> None:
        self.unanswered += 1
        self.connection._socket.sendall(varint(len(request)) + request)

    def next_message(self) -> bytes:
        while True:
            size = 0
            for i, byte in enumerate(self.buffer[:5]):
                size |= (byte & 0x7F) << 7 * i
                if byte < 0x80:
                    if len(self.buffer) <= i + size:
                        break
                    message = bytes(self.buffer[i + 1 : i + 1 + size])
                    del self.buffer[: i + 1 + size]
                    return message
            data = self.connection._socket.recv(65536)
            if not data:
                raise OSError("Connection closed")
            self.buffer += data

    def receive(self) -> Any:
        while True:
            message = self.next_message()
            response = self.sessions.schema.Response.FromString(message)
            self.unanswered -= 1
            if response.results and response.results[-1].value:
                self.absorb(skip_varint(response.results[-1].value))
            elif OVER.encode() in message:
                self.sessions.scheduler.finish()
            elif not response.HasField("error"):
                raise OSError("Gantry has stopped")
            if not self.unanswered:
                return response

    def absorb(self, answer: bytes) -> None:
        sessions, scheduler = self.sessions, self.sessions.scheduler
        clock, scheduler.frame, self.spinning = HEAD.unpack_from(answer)
        if sessions.offset is None:
            sessions.offset = scheduler.now - clock
        scheduler.tick = clock + sessions.offset
        scheduler.now = max(scheduler.now, scheduler.tick)
        if len(answer) > HEAD.size:
            self.updates.append(self.sessions.schema.StreamUpdate.FromString(answer[HEAD.size :]).results)

    def watched(self) -> list[int]:
        manager = self.client._stream_manager
        if manager._callbacks or manager._condition._waiters:
            return list(manager._streams)
        return [i for i, s in list(manager._streams.items()) if s._callbacks or s._condition._waiters]

    def deliver(self) -> Task | None:
        manager = self.client._stream_manager
        while self.updates and self.updater is not None:
            streams = [manager._streams[r.id] for r in self.updates[0] if r.id in manager._streams]
            if any(held(s._condition) for s in streams):
                break  # its holder is about to wait, and must not miss this
            if manager._callbacks or held(manager._condition) or any(s._callbacks for s in streams):
                return self.updater  # these may block, which takes a thread
            manager.update(self.updates.popleft())
        return None

    def serve_updates(self, manager: Any, connection: Any, stop: threading.Event) -> None:
        """Replaces the client's thread that reads the stream socket."""
        scheduler = self.sessions.scheduler
        task = scheduler.adopt()
        while not stop.is_set():
            self.updater = task
            scheduler.wait(task, stop.is_set)
            self.updater = None
            if self.updates and not stop.is_set():
                manager.update(self.updates.popleft())
        connection.close()


class Sessions(World):
    """The world, as a script's open connections see it."""

    def __init__(self, scheduler: Scheduler, schema: ModuleType) -> None:
        self.scheduler, self.schema = scheduler, schema
        self.open: list[Session] = []
        self.offset: float | None = None  # of the script's clock from the server's
        self.keeper: Session | None = None  # keeps time while the script has no connection
        self.lost = False  # Gantry has gone

    def connected(self) -> bool:
        return not self.lost

    def add(self, session: Session) -> None:
        self.open.append(session)
        self.lost = False
        if self.keeper is not None:
            self.keeper.connection._socket.close()
            self.keeper = None

    def keep_time(self, until: float) -> None:
        try:
            if self.keeper is None:
                address = os.environ["KRPC_ADDRESS"], int(os.environ["KRPC_RPC_PORT"])
                self.keeper = Session(self, None, SimpleNamespace(_socket=socket.create_connection(address)))
                self.keeper.send(field(2, KEEPER))
                self.keeper.next_message()
                self.keeper.unanswered = 0
            self.keeper.send(waiting_sync(until - (self.offset or 0.0), ()))
            self.keeper.receive()
        except OSError:
            self.lost = True

    def watched(self) -> bool:
        return any(s.watched() for s in self.open)

    def deliver(self) -> Task | None:
        for session in self.open:
            updater = session.deliver()
            if updater is not None:
                return updater
        return None

    def advance(self, until: float) -> None:
        if not self.open:
            return self.keep_time(until)
        first, *others = self.open
        if any(s.watched() for s in others):
            until = self.scheduler.tick + self.scheduler.frame
        request = waiting_sync(until - (self.offset or 0.0), first.watched())
        for session in first, *others:
            try:
                session.send(request if session is first else PLAIN_SYNC)
                session.receive()
            except OSError:  # closed; the script learns so from its next call
                self.open.remove(session)


def follow_world(krpc: ModuleType, scheduler: Scheduler) -> None:
    client_type, stream_type, schema = krpc.client.Client, krpc.stream.Stream, krpc.schema.KRPC_pb2
    real_init, real_invoke, real_read = client_type.__init__, client_type._invoke, stream_type.__call__
    if not (hasattr(krpc.streammanager, "update_thread") and hasattr(krpc.streammanager, "StreamImpl")):
        raise AttributeError("its streams work in another way")

    def init(client: Any, rpc_connection: Any, *args: Any, **kwargs: Any) -> None:
        task = scheduler.adopt()
        if not isinstance(scheduler.world, Sessions):
            scheduler.world = Sessions(scheduler, schema)
        client._gantry = session = Session(scheduler.world, client, rpc_connection)
        real_init(client, rpc_connection, *args, **kwargs)
        session.sessions.add(session)
        scheduler.wait(task, always)  # the client's thread starts, or it would seem to be kept waiting

    def invoke(client: Any, *args: Any, **kwargs: Any) -> Any:
        if scheduler.task() is None and hasattr(scheduler.local, "task"):
            return real_invoke(client, *args, **kwargs)  # from a finalizer, within the shim
        task = scheduler.enter()
        try:
            return real_invoke(client, *args, **kwargs)
        finally:
            task.inside = False
            spinning, client._gantry.spinning = client._gantry.spinning, False
            scheduler.heed(task)
            if spinning and task.loop.takes_hint(scheduler.tick):
                scheduler.next_tick(task)

    def read(stream: Any) -> Any:
        task, caller, impl = scheduler.adopt(), sys._getframe(1), stream._stream
        if task.inside:
            return real_read(stream)
        if task.loop.begins_lap(scheduler.tick, Read(impl, id(caller.f_code), caller.f_lasti)):
            # A loop that reads under a lock would otherwise keep every update out.
            mine = [c for c in (impl._condition, impl._client._stream_manager._condition) if c._is_owned()]
            states = [c._release_save() for c in mine]
            try:
                scheduler.next_tick(task)
            finally:
                for condition, state in zip(mine, states):
                    condition._acquire_restore(state)
        elif impl._client._gantry.updates:
            scheduler.wait(task, always)
        return real_read(stream)

    client_type.__init__, client_type._invoke, stream_type.__call__ = init, invoke, read
    krpc.streammanager.update_thread = lambda manager, *args: manager._client._gantry.serve_updates(manager, *args)
    scheduler.active = True
    scheduler.adopt()


def redirect(krpc: ModuleType) -> None:
    """Sends every connection to Gantry, whatever address it names."""
    real_connect = krpc.connect

    @functools.wraps(real_connect)
    def connect(
        name: str | None = None, address: str = "", rpc_port: int = 0, stream_port: int | None = 0, *args: Any, **kwargs: Any
    ) -> Any:
        env = os.environ
        stream_port = None if stream_port is None else int(env["KRPC_STREAM_PORT"])
        return real_connect(name, env["KRPC_ADDRESS"], int(env["KRPC_RPC_PORT"]), stream_port, *args, **kwargs)

    def connect_local(name: str | None = None, rpc_path: str = "", stream_path: str | None = "", *args: Any, **kwargs: Any) -> Any:
        return connect(name, "", 0, None if stream_path is None else 0, *args, **kwargs)

    vars(krpc)["connect"] = connect
    if hasattr(krpc, "connect_local"):
        vars(krpc)["connect_local"] = connect_local


def install(krpc: ModuleType, scheduler: Scheduler | None) -> None:
    try:
        redirect(krpc)
        # A call that waits on the world holds its connection for good, once the run is over.
        ending.install(krpc, lambda client: scheduler is not None and not client._gantry.unanswered)
        if scheduler is not None:
            follow_world(krpc, scheduler)
    except AttributeError as error:
        where = getattr(krpc, "__file__", None) or "on the path"
        tell(f"the krpc package ({where}) is not a client from 0.5.4 to 0.7, so the script keeps the wall's clock: {error}")
