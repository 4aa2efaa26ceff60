// A drogue parachute: a plug-in in C, with no C library. Build it with
//
//	clang --target=wasm32 -O2 -nostdlib -Wl,--no-entry -o drogue.wasm drogue.c
#include <stddef.h>

#include "gantry.h"

typedef struct {
	gantry_record record;
	double area; // drag coefficient times area, m²
	double drag; // N
	uint8_t open;
} drogue;

_Static_assert(offsetof(drogue, area) == 128 && offsetof(drogue, drag) == 136 && offsetof(drogue, open) == 144, "as the manifest says");

static const char manifest[] =
	"abi = 1\n"
	"MODULE {\n name = ExampleDrogue\n ticks = True\n"
	"  FIELD {\n name = area\n key = area\n type = number\n offset = 128\n range = 0,1000\n }\n"
	"  FIELD {\n name = drag\n type = number\n offset = 136\n persist = True\n unit = N\n gui = Drag\n format = N0\n }\n"
	"  FIELD {\n name = open\n type = flag\n offset = 144\n persist = True\n gui = Open\n }\n"
	"  EVENT {\n name = Deploy\n guiName = Deploy drogue\n autoStaging = True\n }\n"
	"}\n";

enum { MOST = 256 };

static gantry_frame frame;
static drogue drogues[MOST];

GANTRY_EXPORT(gantry_describe) gantry_frame *describe(void) {
	gantry_reply(manifest, sizeof manifest - 1);
	return &frame;
}

GANTRY_EXPORT(gantry_create) drogue *create(int32_t kind, int32_t slot) {
	if (slot >= MOST) return NULL;
	drogue *d = &drogues[slot];
	d->area = 1, d->drag = 0, d->open = 0;
	return d;
}

GANTRY_EXPORT(gantry_call) int32_t call(int32_t hook, int32_t slot, int32_t arg) {
	if (hook == GANTRY_EVENT && !drogues[slot].open) {
		static const char line[] = "The drogue is out";
		drogues[slot].open = 1;
		gantry_log(slot, line, sizeof line - 1);
	}
	return 0;
}

GANTRY_EXPORT(gantry_tick) void tick(int32_t phases) {
	if (!(phases & GANTRY_FIXED)) return;
	gantry_vec v = frame.airspeed;
	double speed = __builtin_sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
	for (int32_t i = 0; i < frame.count; i++) {
		drogue *d = &drogues[frame.current = frame.slots[i]];
		d->drag = d->open ? frame.dynamic_pressure * d->area : 0;
		if (speed > 0) {
			double k = -d->drag / speed;
			d->record.force = (gantry_vec){k * v.x, k * v.y, k * v.z};
		}
	}
}
