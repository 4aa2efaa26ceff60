/* A device's side of Hardware Protocol v2, in C99. It allocates nothing and knows no hardware.
 * Give it a table of bindings, feed it bytes, and poll it; it keeps the session up by itself.
 * See docs/hardware-protocol.md. */
#ifndef HP2_H
#define HP2_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest frame, from 64 to 250 bytes. A name may be up to HP2_FRAME - 34 bytes long. */
#define HP2_FRAME 128

enum hp2_use {
    HP2_GAUGE,  /* a state or signal to show: read its value */
    HP2_LEVER,  /* a control that follows a lever or a switch: call hp2_move */
    HP2_BUTTON  /* a command that is pressed and released: call hp2_press */
};

struct hp2_binding {
    const char *name;
    uint8_t use;
    float dead_band; /* a change of no more than this is not sent */

    float value; /* of a gauge: 0 unless valid */
    bool valid;

    /* The rest is private. */
    bool down;       /* as the simulator has it */
    uint8_t pending; /* edges of a button, or sends of a lever, that are still to go */
    uint16_t handle; /* 0 if the simulator does not know the name */
};

#define HP2_BIND(name, use, dead_band) {name, use, dead_band, 0, false, false, 0, 0}

struct hp2_device {
    /* Zero the struct, and then set these. */
    const char *name, *role, *firmware;
    struct hp2_binding *bindings;
    uint8_t count;
    void (*write)(uint8_t byte);

    /* These go to the link panel. */
    uint32_t receive_overflows, watchdog_resets;

    /* The rest is private. */
    uint8_t phase, at, batch; /* the step of the session; the first binding of its request, and how many */
    uint8_t turn;             /* the lever to look at next */
    bool asking, pinged, reported;
    uint8_t frame;
    uint16_t heartbeat;
    uint32_t session, sequence, received, transaction, token;
    uint32_t now, heard, asked, beat, commanded, diagnosed; /* ms */
    uint8_t in_size, out_size;
    bool in_overflow;
    uint8_t in[HP2_FRAME + 2], out[HP2_FRAME];
};

/* Takes one byte from the line. It sends nothing. */
void hp2_receive(struct hp2_device *d, uint8_t byte);

/* Sends at most one frame. Call it often, with a clock in milliseconds that may wrap. */
void hp2_poll(struct hp2_device *d, uint32_t now);

/* Whether the session is up. */
bool hp2_ready(const struct hp2_device *d);

/* Say where a lever or a button is now. Both may be called as often as you like. */
void hp2_move(struct hp2_binding *lever, float value);
void hp2_press(struct hp2_binding *button, bool down);

#ifdef __cplusplus
}
#endif
#endif
