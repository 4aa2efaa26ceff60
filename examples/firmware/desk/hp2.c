#include "hp2.h"

#include <string.h>

enum { GREETING, RESOLVING, SUBSCRIBING, ANNOUNCING, READY };

enum {
    HELLO = 0x01, WELCOME, HEARTBEAT, ACK, NACK, PING, PONG, DEVICE_READY,
    DEVICE_DIAGNOSTICS = 0x11, RESOLVE_SYMBOLS = 0x20, SYMBOLS_RESOLVED,
    SUBSCRIBE = 0x30, SUBSCRIBE_RESULT, STATE_UPDATE = 0x33, COMMAND_EVENT = 0x40, CONTROL_SET
};

enum { WANTS_ACK = 1, RESPONSE = 2 };
enum { BAD_SESSION = 2, NOT_READY = 12 };
enum { TYPE_F32 = 10, TYPE_F64, TYPE_STR, TYPE_BYTES };

#define HEADER 24
#define CRC 4
#define CAPABILITIES 15   /* state, commands, controls, diagnostics */
#define PERIODIC_OR_CHANGE 2
#define SILENT_BEATS 5    /* after which the simulator is taken to be gone */
#define RETRY_MS 250
#define REFRESH_MS 1000   /* a gauge is sent this often even if it is still, which mends a lost frame */
#define COMMAND_GAP_MS 12 /* keeps under the simulator's 100 commands a second */
#define DIAGNOSTICS_MS 2000
#define LEVER_SENDS 2     /* CONTROL_SET has no ACK, so the last position goes twice */
#define MAX_EDGES 8

/* Frames. */

static uint32_t crc32c(const uint8_t *p, uint8_t size) {
    uint32_t crc = 0xFFFFFFFFUL;
    while (size--) {
        crc ^= *p++;
        for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0x82F63B78UL : crc >> 1;
    }
    return ~crc;
}

static void put(struct hp2_device *d, uint32_t value, uint8_t size) {
    for (; size-- && d->out_size < HP2_FRAME; value >>= 8) d->out[d->out_size++] = (uint8_t)value;
}

static void put_float(struct hp2_device *d, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(d, bits, 4);
}

/* Cuts text that would not fit the frame. */
static void put_text(struct hp2_device *d, const char *text) {
    int room = HP2_FRAME - CRC - 1 - d->out_size, size = text ? (int)strlen(text) : 0;
    if (room < 0) return;
    if (size > room) size = room;
    put(d, (uint32_t)size, 1);
    while (size--) put(d, (uint8_t)*text++, 1);
}

static void begin(struct hp2_device *d, uint8_t type, uint8_t flags) {
    d->out_size = 0;
    put(d, 'M' | '2' << 8 | 2UL << 16, 4); /* version 2.0 */
    put(d, flags, 1);
    put(d, HEADER, 1);
    put(d, type, 2);
    put(d, d->session, 4);
    put(d, d->sequence++, 4);
    put(d, d->now, 4);
    put(d, 0, 4); /* the length, which finish fills in */
}

/* No run in a frame of under 254 bytes needs COBS's long form. */
static void finish(struct hp2_device *d) {
    d->out[20] = (uint8_t)(d->out_size - HEADER);
    put(d, crc32c(d->out, d->out_size), CRC);
    for (uint8_t start = 0, end = 0; end <= d->out_size; end++) {
        if (end < d->out_size && d->out[end] != 0) continue;
        d->write((uint8_t)(end - start + 1));
        while (start < end) d->write(d->out[start++]);
        start++;
    }
    d->write(0);
}

/* Undoes COBS in place. It returns the size, or 0 for a broken frame. */
static uint8_t unstuff(uint8_t *p, uint8_t size) {
    uint8_t to = 0;
    for (uint8_t from = 0; from < size;) {
        uint8_t code = p[from++];
        if (code - 1 > size - from) return 0;
        while (--code) p[to++] = p[from++];
        if (from < size) p[to++] = 0;
    }
    return to;
}

struct reader {
    const uint8_t *at, *end;
};

/* Reads 0 past the end, and keeps the low 32 bits of a longer field. */
static uint32_t get(struct reader *r, uint8_t size) {
    uint32_t value = 0;
    for (uint8_t i = 0; i < size && r->at < r->end; i++, r->at++)
        if (i < 4) value |= (uint32_t)*r->at << 8 * i;
    return value;
}

static float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* An AVR's double has 32 bits, so an f64 is narrowed by hand. */
static float get_f64(struct reader *r) {
    uint32_t low = get(r, 4), high = get(r, 4), sign = high & 0x80000000UL;
    int16_t exponent = (int16_t)((int16_t)(high >> 20 & 0x7FF) - 1023 + 127);
    if (exponent <= 0) return 0;
    if (exponent >= 255) return as_float(sign | 0x7F7FFFFFUL);
    return as_float(sign | (uint32_t)exponent << 23 | high << 12 >> 9 | low >> 29);
}

/* Text reads as 0. */
static float get_value(struct reader *r, uint8_t type) {
    switch (type) {
    case 1: case 2: case 14: return (float)get(r, 1);
    case 3: return (int8_t)get(r, 1);
    case 4: return (float)get(r, 2);
    case 5: return (int16_t)get(r, 2);
    case 6: case 15: return (float)get(r, 4);
    case 7: return (float)(int32_t)get(r, 4);
    case 8: return (float)get(r, 8);
    case 9: return (float)(int32_t)get(r, 8);
    case TYPE_F32: return as_float(get(r, 4));
    case TYPE_F64: return get_f64(r);
    case TYPE_STR: case TYPE_BYTES: get(r, (uint8_t)get(r, 1)); return 0;
    default: r->at = r->end; return 0; /* its size is unknown */
    }
}

/* The session. One request is out at a time, and is sent again until it is answered. */

static void enter(struct hp2_device *d, uint8_t phase) {
    d->phase = phase;
    d->at = 0;
    d->asking = false;
}

static void restart(struct hp2_device *d) {
    enter(d, GREETING);
    d->session = 0;
    d->reported = false;
    for (uint8_t i = 0; i < d->count; i++) {
        struct hp2_binding *b = &d->bindings[i];
        b->handle = 0;
        if (b->use == HP2_GAUGE) b->value = 0, b->valid = false;
    }
}

/* Levers say where they are. What was done to a button while the link was down is forgotten. */
static void become_ready(struct hp2_device *d) {
    enter(d, READY);
    for (uint8_t i = 0; i < d->count; i++) {
        struct hp2_binding *b = &d->bindings[i];
        if (b->use == HP2_BUTTON) b->down ^= b->pending & 1;
        b->pending = b->use == HP2_LEVER && b->valid ? LEVER_SENDS : 0;
    }
}

static void take_state(struct hp2_device *d, struct reader *r) {
    for (uint16_t n = (uint16_t)get(r, 2); n > 0 && r->at < r->end; n--) {
        uint16_t handle = (uint16_t)get(r, 2);
        uint8_t type = (uint8_t)get(r, 1);
        bool valid = get(r, 1) == 0;
        float value = get_value(r, type);
        for (uint8_t i = 0; i < d->count; i++) {
            struct hp2_binding *b = &d->bindings[i];
            if (b->use == HP2_GAUGE && b->handle == handle) b->value = valid ? value : 0, b->valid = valid;
        }
    }
}

static void take_answer(struct hp2_device *d, uint16_t type, struct reader *r) {
    bool ours = get(r, 4) == d->transaction && d->asking;
    if (type == NACK) {
        get(r, 2);
        uint16_t error = (uint16_t)get(r, 2);
        if (error == BAD_SESSION || error == NOT_READY) { /* it has lost us, or our DEVICE_READY */
            restart(d);
            return;
        }
    }
    if (!ours) return;
    d->asking = false;
    if (d->phase == READY) { /* a refused press is not tried again */
        d->bindings[d->at].down ^= 1;
        d->bindings[d->at].pending--;
        return;
    }
    if (type == SYMBOLS_RESOLVED && get(r, 1) == 1) d->bindings[d->at].handle = (uint16_t)get(r, 2);
    d->at = (uint8_t)(d->at + d->batch);
}

static void take_frame(struct hp2_device *d, uint8_t size) {
    struct reader r = {d->in, d->in + size};
    if (size < HEADER + CRC || get(&r, 3) != ('M' | '2' << 8 | 2UL << 16)) return;
    get(&r, 2);
    uint8_t header = (uint8_t)get(&r, 1);
    uint16_t type = (uint16_t)get(&r, 2);
    uint32_t session = get(&r, 4), sequence = get(&r, 4);
    get(&r, 4);
    if (header < HEADER || header + get(&r, 2) + CRC != size) return;
    r.at = r.end - CRC;
    if (get(&r, CRC) != crc32c(d->in, (uint8_t)(size - CRC))) return;
    r.at = d->in + header;
    r.end -= CRC;

    d->heard = d->now;
    d->received = sequence;
    if (type == WELCOME) { /* the last one counts, if a HELLO was answered late */
        restart(d);
        get(&r, 2);
        d->session = get(&r, 4);
        uint32_t frame = get(&r, 2);
        d->frame = frame < HP2_FRAME ? (uint8_t)frame : HP2_FRAME;
        d->heartbeat = (uint16_t)get(&r, 2);
        enter(d, RESOLVING);
    } else if (type == PING) {
        d->token = get(&r, 4);
        d->pinged = true;
    } else if (d->phase == GREETING || (session != d->session && type != NACK)) {
        return;
    } else if (type == STATE_UPDATE) {
        take_state(d, &r);
    } else if (type == ACK || type == NACK || type == SYMBOLS_RESOLVED || type == SUBSCRIBE_RESULT) {
        take_answer(d, type, &r);
    }
}

void hp2_receive(struct hp2_device *d, uint8_t byte) {
    if (byte == 0) {
        if (!d->in_overflow) take_frame(d, unstuff(d->in, d->in_size));
        d->in_size = 0;
        d->in_overflow = false;
    } else if (d->in_size < sizeof d->in) {
        d->in[d->in_size++] = byte;
    } else if (!d->in_overflow) {
        d->in_overflow = true;
        d->receive_overflows++;
    }
}

/* Starts a request, or the last one again under the same number, so that a command never runs twice. */
static void ask(struct hp2_device *d, uint8_t type) {
    if (!d->asking && ++d->transaction == 0) d->transaction = 1;
    d->asking = true;
    d->asked = d->now;
    begin(d, type, WANTS_ACK);
    if (type != HELLO) put(d, d->transaction, 4);
}

static void say_hello(struct hp2_device *d) {
    d->write(0); /* ends whatever a boot loader has left on the line */
    ask(d, HELLO);
    put(d, 2, 2);
    put(d, HP2_FRAME, 2);
    put(d, CAPABILITIES, 4);
    put_text(d, d->name);
    put_text(d, d->role);
    put_text(d, "");
    put_text(d, d->firmware);
}

static bool is_gauge(const struct hp2_binding *b) { return b->use == HP2_GAUGE && b->handle != 0; }

static void subscribe(struct hp2_device *d) {
    const uint8_t item = 9, count_at = HEADER + 4;
    ask(d, SUBSCRIBE);
    put(d, 0, 1);
    for (d->batch = 0; d->at + d->batch < d->count; d->batch++) {
        const struct hp2_binding *b = &d->bindings[d->at + d->batch];
        if (!is_gauge(b)) continue;
        if (d->out[count_at] > 0 && d->out_size + item + CRC > d->frame) break;
        d->out[count_at]++;
        put(d, b->handle, 2);
        put(d, PERIODIC_OR_CHANGE, 1);
        put(d, REFRESH_MS, 2);
        put_float(d, b->dead_band);
    }
}

/* Each of these begins a frame and returns true, or has nothing to send. */

static bool handshake(struct hp2_device *d) {
    if (d->asking && d->now - d->asked < RETRY_MS) return false;
    if (d->phase != GREETING && d->at >= d->count) enter(d, (uint8_t)(d->phase + 1));
    if (d->phase == GREETING) {
        say_hello(d);
    } else if (d->phase == RESOLVING) {
        ask(d, RESOLVE_SYMBOLS);
        put(d, d->batch = 1, 1);
        put_text(d, d->bindings[d->at].name);
    } else if (d->phase == SUBSCRIBING) {
        subscribe(d);
    } else {
        begin(d, DEVICE_READY, 0);
        become_ready(d);
    }
    return true;
}

static bool send_button(struct hp2_device *d) {
    if (d->asking && d->now - d->asked < RETRY_MS) return false;
    for (uint8_t i = d->asking ? d->at : 0; i < d->count; i++) {
        const struct hp2_binding *b = &d->bindings[i];
        if (b->use != HP2_BUTTON || b->pending == 0 || b->handle == 0) continue;
        d->at = i;
        ask(d, COMMAND_EVENT);
        put(d, b->handle, 2);
        put(d, b->down, 1); /* 0 presses, 1 releases */
        put(d, 0, 12);      /* two values and the entity */
        return true;
    }
    return false;
}

/* Levers take turns, so that a noisy one does not starve the others. */
static bool send_lever(struct hp2_device *d) {
    for (uint8_t n = 0; n < d->count; n++) {
        d->turn = (uint8_t)((d->turn + 1) % d->count);
        struct hp2_binding *b = &d->bindings[d->turn];
        if (b->use != HP2_LEVER || b->pending == 0 || b->handle == 0) continue;
        b->pending--;
        begin(d, CONTROL_SET, 0);
        put(d, b->handle, 2);
        put(d, d->sequence, 4);
        put_float(d, b->value);
        put(d, 0, 4);
        return true;
    }
    return false;
}

static bool send_command(struct hp2_device *d) {
    if (d->now - d->commanded < COMMAND_GAP_MS || !(send_button(d) || send_lever(d))) return false;
    d->commanded = d->now;
    return true;
}

static bool send_upkeep(struct hp2_device *d) {
    const uint32_t no_sensor = 0x7FC00000UL; /* NaN */
    if (d->pinged) {
        d->pinged = false;
        begin(d, PONG, RESPONSE);
        put(d, d->token, 4);
    } else if (d->phase != GREETING && d->now - d->beat >= d->heartbeat) {
        d->beat = d->now;
        begin(d, HEARTBEAT, 0);
        put(d, d->now, 4);
        put(d, d->received, 4);
        put(d, d->phase == READY ? 3 : 2, 2);
    } else if (d->phase == READY && (!d->reported || d->now - d->diagnosed >= DIAGNOSTICS_MS)) {
        d->reported = true;
        d->diagnosed = d->now;
        begin(d, DEVICE_DIAGNOSTICS, 0);
        put(d, d->now, 4);
        put(d, no_sensor, 4); /* supply voltage */
        put(d, no_sensor, 4); /* temperature */
        put(d, d->receive_overflows, 4);
        put(d, 0, 4); /* write never drops a byte */
        put(d, d->watchdog_resets, 4);
    } else {
        return false;
    }
    return true;
}

void hp2_poll(struct hp2_device *d, uint32_t now) {
    d->now = now;
    if (d->phase != GREETING && now - d->heard > (uint32_t)SILENT_BEATS * d->heartbeat) restart(d);
    if (send_upkeep(d) || (d->phase == READY ? send_command(d) : handshake(d))) finish(d);
}

bool hp2_ready(const struct hp2_device *d) { return d->phase == READY; }

/* The ends of a lever's travel get through the dead band, or it might never quite close. */
void hp2_move(struct hp2_binding *lever, float value) {
    float change = value > lever->value ? value - lever->value : lever->value - value;
    if (lever->valid && (change == 0 || (change <= lever->dead_band && value != 0 && value != 1))) return;
    lever->value = value;
    lever->valid = true;
    lever->pending = LEVER_SENDS;
}

/* Edges are counted, so a tap is not lost while another command waits for its ACK. */
void hp2_press(struct hp2_binding *button, bool down) {
    if (down == (button->down ^ (button->pending & 1))) return;
    if (button->pending < MAX_EDGES) button->pending++;
    else button->pending--; /* forgets a whole tap */
}
