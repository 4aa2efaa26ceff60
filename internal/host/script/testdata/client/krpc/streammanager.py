import threading

from krpc.schema.KRPC_pb2 import Result


class StreamImpl:
    def __init__(self, client, number, kind):
        self._client, self._condition, self._callbacks = client, threading.Condition(), []
        self.number, self.kind, self.started, self.value = number, kind, False, None
        client._stream_manager._streams[number] = self

    def start(self):
        if not self.started:
            self.started = True
            self._client.krpc.start_stream(self.number)


class StreamManager:
    def __init__(self, client):
        self._client, self._condition, self._callbacks, self._streams = client, threading.Condition(), [], {}

    def update(self, results):
        for result in results:
            stream = self._streams[result.id]
            with stream._condition:
                stream.value = self._client.decode(stream.kind, Result(result[2]).value)
                stream._condition.notify_all()
            for callback in list(stream._callbacks):
                callback(stream.value)


def update_thread(manager, connection, stop):
    """The shim replaces this."""
