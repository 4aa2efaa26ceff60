"""Waits in every way that a script may, and checks how much of the world's time each took."""

import asyncio
import contextlib
import pickle
import queue
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import krpc

TICK = 0.02

conn = krpc.connect("waits")
world = conn.gantry
now = conn.add_stream(world.read, "time")


@contextlib.contextmanager
def takes(name, seconds, late=0):
    """late is how many more ticks a wait may need to see its end."""
    time.sleep(1)  # or the reads here would look like a loop
    began = world.read("time")
    yield began
    took = world.read("time") - began
    assert -1e-9 < took - seconds < late * TICK + 1e-9, f"{name} took {took} s; want {seconds}"
    print(name, round(took / TICK))


with takes("a minute's sleep", 60):
    clocks = time.time, time.monotonic, time.perf_counter
    before = [clock() for clock in clocks]
    time.sleep(60)
    assert all(abs(clock() - then - 60) < 1e-4 for clock, then in zip(clocks, before))

with takes("sleeps shorter than a tick", 1):
    for _ in range(200):
        time.sleep(0.005)

with takes("a spin on a stream", 1) as began:
    seen = set()
    while (t := now()) < began + 1 - 1e-9:
        seen.add(t)
    assert len(seen) == 50, "the loop must see every tick"

with takes("a spin on a call", 1, late=1) as began:
    while world.read("time") < began + 1 - 1e-9:
        pass

with takes("a spin on the clock", 1, late=1):
    end = time.time() + 1
    while time.time() < end:
        pass

with takes("a wait for a date", 3, late=1):
    end = datetime.now() + timedelta(seconds=3)
    while datetime.now() < end:
        time.sleep(TICK)
    assert type(end) is datetime is type(datetime.min) and pickle.loads(pickle.dumps(end)) == end
    for date in datetime.today(), datetime.now(timezone.utc), datetime.utcnow().replace(tzinfo=timezone.utc):
        assert abs(date.timestamp() - time.time()) < 1e-3

with takes("a wait for an update", TICK), now.condition:
    now.wait()

with takes("an event", 30) as began:
    expression = conn.krpc.Expression
    later = expression.greater_than(expression.call(conn.get_call(world.read, "time")), expression.constant_double(began + 30 - TICK / 2))
    event = conn.krpc.add_event(later)
    with event.condition:
        event.wait()

with takes("a callback that sleeps", 1.5) as began:
    done = queue.Queue()

    def callback(t):
        if t > began + 1 - TICK / 2:
            now.remove_callback(callback)
            time.sleep(0.5)
            done.put(t)

    now.add_callback(callback)
    done.get()

with takes("a time-out", 7):
    assert not threading.Event().wait(7)

with takes("threads", 1), ThreadPoolExecutor() as pool:
    order = []

    def work(name, pause):
        for _ in range(2):
            time.sleep(pause)
            order.append(name)

    pool.submit(work, "slow", 0.5)
    pool.submit(work, "quick", 0.3)
    pool.shutdown()
    assert order == ["quick", "slow", "quick", "slow"], order


async def both():
    await asyncio.gather(asyncio.sleep(1), asyncio.sleep(2))


with takes("asyncio", 2, late=1):
    asyncio.run(both())

with takes("another process", 0):
    subprocess.run([sys.executable, "-c", "import time; time.sleep(0.05)"], check=True, timeout=60)

time.sleep(1)
began = world.read("time")
conn.close()
time.sleep(500)
assert abs(krpc.connect().gantry.read("time") - began - 500) < 1e-9, "a sleep between connections must move the world"

threading.Timer(5, print, ["a thread outlived the script"]).start()
