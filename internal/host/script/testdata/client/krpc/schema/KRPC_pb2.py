"""Just enough of protobuf for the messages that the shim and the stand-in read."""

from collections import defaultdict


def varint(n):
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)


def take_varint(data, at=0):
    n = shift = 0
    while data[at] & 0x80:
        n, shift, at = n | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return n | data[at] << shift, at + 1


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


class Message:
    """Indexing gives a field's last value, or a false one; repeated gives them all."""

    def __init__(self, data):
        self.repeated, at = defaultdict(list), 0
        while at < len(data):
            tag, at = take_varint(data, at)
            value, at = take_varint(data, at)
            if tag & 7 == 2:
                value, at = data[at : at + value], at + value
            self.repeated[tag >> 3].append(value)

    def __getitem__(self, number):
        return self.repeated[number][-1] if self.repeated[number] else b""

    @classmethod
    def FromString(cls, data):
        return cls(data)


class Request(bytes):
    def SerializeToString(self):
        return self


class Result(Message):
    value = property(lambda self: self[2])


class Response(Message):
    def __init__(self, data):
        super().__init__(data)
        self.results = [Result(r) for r in self.repeated[2]]

    def HasField(self, _):
        return bool(self[1])


class StreamResult(Message):
    id = property(lambda self: self[1])


class StreamUpdate(Message):
    results = property(lambda self: [StreamResult(r) for r in self.repeated[1]])
