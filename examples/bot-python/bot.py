"""An arena bot that speaks the wire format itself, as docs/arena-protocol.md gives it.

It needs only Python 3:  GANTRY_NAME=ada GANTRY_PASSWORD=something-long python3 bot.py
"""

import cmath
import hashlib
import io
import math
import os
import re
import socket
import ssl
import struct
import sys
from collections import namedtuple
from urllib.parse import urlsplit

# The header's fields in their order, each with its flag and its format.
FIELDS = [("command", 0x80, "B"), ("session", 0x40, "B"), ("base", 0x08, "H"),
          ("sub", 0x04, "B"), ("id", 0x02, "I"), ("helper", 0x01, "B")]
Packet = namedtuple("Packet", "command session base sub id helper payload", defaults=(0, None, 0, 0, 0, 0, b""))
State = namedtuple("State", "x y dx dy hull energy direction rotation engine thrusters power radiation scanning beam beam_goal")
JOINING, REGISTERING = 0, 1  # sessions


def take(stream, size):
    data = stream.read(size)
    if len(data) < size:
        sys.exit("the arena hung up")
    return data


def read(stream, layout):
    return struct.unpack("<" + layout, take(stream, struct.calcsize("<" + layout)))


def read_str(stream):
    size, shift, byte = 0, 0, 0x80
    while byte & 0x80:
        byte = take(stream, 1)[0]
        size, shift = size | (byte & 0x7F) << shift, shift + 7
    return take(stream, size).decode()


def pack_str(text):
    data, count = text.encode(), []
    size = len(data)
    while size > 0x7F:
        count.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(count + [size]) + data


def receive(stream):
    """Waits for a packet. Gantry sends no padding."""
    flags = take(stream, 1)[0]
    length = read(stream, "B" if flags & 0x10 else "H")[0] + 1 if flags & 0x30 else 0
    fields = {name: read(stream, layout)[0] for name, flag, layout in FIELDS if flags & flag}
    return Packet(**fields, payload=take(stream, length))


def encode(command, payload=b"", **fields):
    packet, flags, header = Packet(command, **fields), 0, b""
    if payload:
        flags, layout = (0x10, "<B") if len(payload) <= 256 else (0x20, "<H")
        header = struct.pack(layout, len(payload) - 1)
    for name, flag, layout in FIELDS:
        value = getattr(packet, name)
        if value or (name == "session" and value is not None):
            flags, header = flags | flag, header + struct.pack("<" + layout, value)
    return bytes([flags]) + header + payload


def connect(address):
    url = urlsplit(address if "://" in address else "//" + address)
    fingerprint = url.path[1:].lower()
    if fingerprint and len(fingerprint) != 32:
        sys.exit("the fingerprint in the address must have 32 digits")
    link = socket.create_connection((url.hostname, url.port or 8390))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if not fingerprint and url.scheme != "tls" and re.fullmatch(r"localhost|127(\.\d+){3}|::1", url.hostname):
        return link
    context = ssl.create_default_context()
    if fingerprint:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    link = context.wrap_socket(link, server_hostname=url.hostname)
    if not hashlib.sha256(link.getpeercert(binary_form=True)).hexdigest().startswith(fingerprint):
        sys.exit("the server's certificate does not match the fingerprint")
    return link


def read_target(stream):
    """Returns its name, its sequence and its position, as a complex number."""
    (flags,), name, (x, y) = read(stream, "H"), read_str(stream), read(stream, "2f")
    numbers = bin(flags & 0x07).count("1")  # gravity, radiation, power
    take(stream, (8 if flags & 0xC0 else 0) + 4 + 4 * numbers + (1 if flags & 0x08 else 0))  # with movement, radius and team
    return name, read(stream, "B")[0], complex(x, y)


def pilot(ship, target):
    """Returns one tick's commands for ship 0, the only one. The target is None until the beam finds it."""
    want, beam = 0, ship.beam + 30
    if target is not None:
        way = cmath.phase(target - complex(ship.x, ship.y))
        want, beam = cmath.rect(1.5, way), math.degrees(way)
    push = want - complex(ship.dx, ship.dy)
    turn = math.remainder(math.degrees(cmath.phase(push)) - ship.direction, 360)
    return (encode(0xB4, struct.pack("<f", (turn / 8 - ship.rotation) * 0.6))
            + encode(0xB5, struct.pack("<f", max(0, abs(push) * math.cos(math.radians(turn)) / 10)))
            + encode(0xB6, struct.pack("<?f", True, beam)))


def play(link):
    login = (os.environ.get("GANTRY_" + key, "") for key in ("NAME", "PASSWORD", "INVITATION"))
    link.sendall(encode(0x01, struct.pack("<H", 9) + b"".join(map(pack_str, login))))
    stream = link.makefile("rb")
    universe, ship, goal, targets = 0, None, 0, {}
    while True:
        packet = receive(stream)
        command, payload = packet.command, io.BytesIO(packet.payload)
        if command == 0xFF:
            why = read_str(payload) if packet.payload else f"exception {packet.helper:02X}"
            if why.startswith("the match is over"):
                return why
            sys.exit(why)
        elif packet.session is not None:
            if packet.session == JOINING:
                link.sendall(encode(0xB0, pack_str("ship"), session=REGISTERING))
        elif command == 0x10:  # a universe, whose status comes last but one
            name, online = read_str(payload).lower(), packet.payload[-2] == 0
            if packet.base == universe and not online:
                sys.exit("the universe has gone offline")
            if online and os.environ.get("GANTRY_UNIVERSE", "").lower() in ("", name):
                universe = universe or packet.base
        elif command == 0x0F:  # the verdict
            if packet.helper or not universe:
                sys.exit(read_str(payload) if packet.helper else "the universe is not online")
            link.sendall(encode(0x1A, session=JOINING, base=universe, helper=1))
        elif command in (0x88, 0x89) and packet.helper == 0x04:  # a target is new, or has changed
            name, sequence, position = read_target(payload)
            targets[name] = sequence, position
        elif command == 0x90:
            targets.pop(read_str(payload), None)
        elif command == 0xC3:
            ship = State(*read(payload, "12f?2f"))
        elif command == 0xC4:  # news
            (goal,) = read(payload, "B")
            print(read_str(payload), flush=True)
        elif command == 0x80:  # the heartbeat; a match waits for one in return
            commands = b""
            if ship:
                commands = pilot(ship, dict(targets.values()).get(goal)) if ship.hull > 0 else encode(0xB2)
            link.sendall(commands + (encode(0x80) if packet.helper == 1 else b""))


if __name__ == "__main__":
    try:
        print(play(connect(os.environ.get("GANTRY_ARENA", "").strip() or "127.0.0.1")))
    except (OSError, ValueError) as error:
        sys.exit(f"no connection to the arena: {error}")
