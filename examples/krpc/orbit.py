"""Flies the built-in Osprey into a 100 km orbit. It needs kRPC's Python client.

    gantry run krpc-orbit --expect "orbit.periapsis > 90000" -- python3 examples/krpc/orbit.py
"""

import math
import time

import krpc

GOAL = 100_000  # m above the sea
TURN_ENDS = 55_000  # m
PAUSE = 0.1  # s between looks

conn = krpc.connect(name="Orbit")
ship = conn.space_center.active_vessel
control, pilot, orbit = ship.control, ship.auto_pilot, ship.orbit

now = conn.add_stream(getattr, conn.space_center, "ut")
height = conn.add_stream(getattr, ship.flight(), "mean_altitude")
apoapsis = conn.add_stream(getattr, orbit, "apoapsis_altitude")
solid_fuel = conn.add_stream(ship.resources.amount, "SolidFuel")


def wait_for(condition):
    while not condition():
        time.sleep(PAUSE)


pilot.target_pitch_and_heading(90, 90)
pilot.engage()
control.throttle = 1
control.activate_next_stage()

boosters = True
while apoapsis() < GOAL:
    pilot.target_pitch_and_heading(90 * (1 - min(1, height() / TURN_ENDS)), 90)
    if boosters and solid_fuel() < 0.1:
        control.activate_next_stage()
        boosters = False
    time.sleep(PAUSE)
control.throttle = 0
wait_for(lambda: height() > orbit.body.atmosphere_depth)

# A circular orbit's speed at the top of this one, less the speed that the ship will have there.
mu, top = orbit.body.gravitational_parameter, orbit.apoapsis
lack = math.sqrt(mu / top) - math.sqrt(mu * (2 / top - 1 / orbit.semi_major_axis))
node = control.add_node(now() + orbit.time_to_apoapsis, lack)
pilot.reference_frame = node.reference_frame
pilot.target_direction = (0, 1, 0)
print(f"Burning {lack:.0f} m/s at the apoapsis")

ignition = node.ut - lack * ship.mass / ship.available_thrust / 2
wait_for(lambda: now() >= ignition)
left = conn.add_stream(node.remaining_burn_vector, node.reference_frame)
control.throttle = 1
wait_for(lambda: left()[1] < 10)
control.throttle = 0.05
wait_for(lambda: left()[1] < 0.1)
control.throttle = 0
node.remove()
print(f"In orbit: {orbit.periapsis_altitude / 1000:.1f} by {orbit.apoapsis_altitude / 1000:.1f} km")
