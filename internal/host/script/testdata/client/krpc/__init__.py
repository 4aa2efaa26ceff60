"""A stand-in for kRPC's Python client, for tests. It has the names that the shim takes hold of.

It cannot read the stream socket, so its streams work only under the shim.
"""

from krpc import client, stream, streammanager
from krpc.schema.KRPC_pb2 import Message, Request, field


def connect(name=None, address="", rpc_port=0, stream_port=0):
    calls, streams = client.Connection(address, rpc_port), client.Connection(address, stream_port)
    calls.send_message(Request(field(2, (name or "").encode())))
    streams.send_message(Request(field(1, 1) + field(3, calls.receive_message(Message)[3])))
    streams.receive_message(Message)
    return client.Client(calls, streams)
