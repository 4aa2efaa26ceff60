// Version 1 of Gantry's plug-in ABI, for C. docs/plugin-abi.md explains it.
#ifndef GANTRY_H
#define GANTRY_H

#include <stdint.h>

#define GANTRY_IMPORT(name) __attribute__((import_module("gantry"), import_name(#name)))
#define GANTRY_EXPORT(name) __attribute__((export_name(#name)))

typedef struct { double x, y, z; } gantry_vec;
typedef struct { gantry_vec pos, forward, up; } gantry_transform;
typedef struct { uint64_t address, size; } gantry_text;
typedef struct { int32_t slot, field; } gantry_curve;

// What Gantry writes before each call.
typedef struct {
	double dt, time, throttle;
	gantry_vec turn, shift;
	double density, pressure, temperature, speed_of_sound, mach, dynamic_pressure;
	gantry_vec airspeed, spin, up, center;
	double mass, altitude;
	uint32_t groups;
	uint8_t controllable, landed, oxygen, estimating;
	int32_t count, current;
	uint8_t reserved[8];
	int32_t slots[4096];
} gantry_frame;

// The start of every module.
typedef struct {
	gantry_vec force, torque;
	double heat, thrust, full_thrust;
	double temperature, skin_temperature, max_temperature;
	uint8_t active, lit;
	uint8_t reserved[30];
} gantry_record;

_Static_assert(sizeof(gantry_frame) == 16640 && sizeof(gantry_record) == 128, "the ABI's sizes");

enum { GANTRY_LOAD = 1, GANTRY_START, GANTRY_LAYOUT, GANTRY_EVENT, GANTRY_CHANGE, GANTRY_TEXT, GANTRY_SAVE, GANTRY_DESTROY, GANTRY_BURN, GANTRY_FREE };
enum { GANTRY_UPDATE = 1, GANTRY_FIXED = 2 };

GANTRY_IMPORT(input) int32_t gantry_input(void *into, int32_t size);
GANTRY_IMPORT(reply) void gantry_reply(const void *data, int32_t size);
GANTRY_IMPORT(log) void gantry_log(int32_t slot, const char *line, int32_t size);
GANTRY_IMPORT(activate) void gantry_activate(int32_t slot);
GANTRY_IMPORT(destroy) void gantry_destroy(int32_t slot);
GANTRY_IMPORT(send_event) void gantry_send_event(int32_t slot, const char *name, int32_t size);
GANTRY_IMPORT(attribute) void gantry_attribute(int32_t slot, const char *kind, int32_t kind_size, const char *name, int32_t name_size,
	const char *key, int32_t key_size, const char *text, int32_t text_size);
GANTRY_IMPORT(event_active) int32_t gantry_event_active(int32_t slot, int32_t event);
GANTRY_IMPORT(measure) double gantry_measure(int32_t slot, int32_t what);
GANTRY_IMPORT(curve) double gantry_evaluate(int32_t slot, int32_t field, double x);
GANTRY_IMPORT(transform) int32_t gantry_find_transform(int32_t slot, const char *name, int32_t size, int32_t index, gantry_transform *into);
GANTRY_IMPORT(tap) int32_t gantry_tap(int32_t slot, const char *resource, int32_t size);
GANTRY_IMPORT(flow) double gantry_flow(int32_t slot, int32_t tap, int32_t what, double amount);
GANTRY_IMPORT(propellant) int32_t gantry_propellant(int32_t slot, const char *resource, int32_t size, double rate);
GANTRY_IMPORT(take) double gantry_take(int32_t slot, double amount);
GANTRY_IMPORT(nozzles) void gantry_nozzles(int32_t slot, const char *transform, int32_t size);
GANTRY_IMPORT(file) int32_t gantry_file(int32_t what, const char *name, int32_t name_size, const void *data, int32_t size);
GANTRY_IMPORT(setting) int32_t gantry_setting(const char *key, int32_t size);
GANTRY_IMPORT(set_setting) int32_t gantry_set_setting(const char *key, int32_t key_size, const char *type, int32_t type_size,
	const char *text, int32_t text_size);

#endif
