import functools
import socket
import struct
import threading

from krpc import streammanager
from krpc.schema.KRPC_pb2 import Message, Request, Response, field, take_varint, varint
from krpc.stream import Stream

DOUBLE, FLOAT, BOOL, STRING, CLASS, EVENT, CALL, STREAM, TUPLE, LIST = 1, 2, 7, 8, 100, 200, 201, 202, 300, 301
REALS = {DOUBLE: struct.Struct("<d"), FLOAT: struct.Struct("<f")}


class Connection:
    def __init__(self, address, port):
        self._socket = socket.create_connection((address, port))
        self.reader = self._socket.makefile("rb")

    def close(self):
        self.reader.close()
        self._socket.close()

    def send_message(self, request):
        self._socket.sendall(varint(len(request)) + request)

    def receive_message(self, kind):
        size = self.reader.read(1)
        while size[-1] & 0x80:
            size += self.reader.read(1)
        return kind(self.reader.read(take_varint(size)[0]))


def encode(kind, value):
    if kind[1] in REALS:
        return REALS[kind[1]].pack(value)
    if kind[1] == STRING:
        return varint(len(value.encode())) + value.encode()
    if kind[1] == TUPLE:
        return b"".join(field(1, encode(Message(k), v)) for k, v in zip(kind.repeated[4], value))
    return value if kind[1] == CALL else varint(value._this[0]._id if kind[1] == CLASS else int(value))


class Procedure:
    def __init__(self, service, description):
        self.head = field(1, service) + field(2, description[1])
        self.parameters = [Message(Message(p)[2]) for p in description.repeated[2]]
        self.result = Message(description[3])

    def call(self, args):
        values = (encode(kind, value) for kind, value in zip(self.parameters, args))
        return self.head + b"".join(field(3, field(1, i) + field(2, value)) for i, value in enumerate(values))


class Remote:
    """A service, a class or an object."""

    def __init__(self, client, prefix, number=None):
        vars(self).update(_client=client, _prefix=prefix.lower(), _id=number, _this=() if number is None else (self,))

    def _find(self, name):
        return self._client.find(self._prefix + name.replace("_", ""))

    def __getattr__(self, name):
        if getter := self._find("get" + name):
            return self._client._invoke(getter, self._this)
        if method := self._find(name) or self._find("static" + name):
            return functools.partial(lambda procedure, *args: self._client._invoke(procedure, args), method, *self._this)
        if name[0].isupper():
            return Remote(self._client, self._prefix + name)
        raise AttributeError(name)

    def __setattr__(self, name, value):
        self._client._invoke(self._find("set" + name), (*self._this, value))


class Client:
    def __init__(self, calls, streams):
        self.calls, self._stream_manager, self.described = calls, streammanager.StreamManager(self), {}
        self.find = functools.lru_cache(None)(lambda key: key in self.described and Procedure(*self.described[key]))
        for service in map(Message, Message(self.exchange(field(1, b"KRPC") + field(2, b"GetServices"))).repeated[1]):
            for procedure in map(Message, service.repeated[2]):
                self.described[(service[1] + procedure[1]).decode().replace("_", "").lower()] = service[1], procedure
        self.krpc, self.space_center, self.gantry = (Remote(self, name) for name in ("KRPC", "SpaceCenter", "Gantry"))
        threading.Thread(target=streammanager.update_thread, args=(self._stream_manager, streams, threading.Event()), daemon=True).start()

    def close(self):
        self.calls.close()

    def exchange(self, call):
        self.calls.send_message(Request(field(1, call)))
        response = self.calls.receive_message(Response)
        if error := response[1] or response.results[0][1]:
            raise RuntimeError(Message(error)[3].decode())
        return response.results[0].value

    def _invoke(self, procedure, args):
        return self.decode(procedure.result, self.exchange(procedure.call(args)))

    def decode(self, kind, data):
        code = kind[1]
        if code in REALS:
            return REALS[code].unpack(data)[0]
        if code == TUPLE:
            return tuple(self.decode(Message(k), v) for k, v in zip(kind.repeated[4], Message(data).repeated[1]))
        if code == LIST:
            return [self.decode(Message(kind[4]), v) for v in Message(data).repeated[1]]
        if code == CLASS:
            return Remote(self, (kind[2] + kind[3]).decode(), take_varint(data)[0])
        if code == STREAM:
            return Message(data)[1]
        if code == EVENT:
            return Stream(streammanager.StreamImpl(self, Message(Message(data)[1])[1], Message(field(1, BOOL))))
        return take_varint(data)[0] if code else None

    def bind(self, function, *args):
        if function is getattr:
            return args[0]._find("get" + args[1]), args[0]._this
        return function.args[0], function.args[1:] + args

    def get_call(self, *what):
        return Procedure.call(*self.bind(*what))

    def add_stream(self, *what):
        return Stream(streammanager.StreamImpl(self, self.krpc.add_stream(self.get_call(*what), False), self.bind(*what)[0].result))
