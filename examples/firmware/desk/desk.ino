// A small driver's desk for an Arduino Uno. Open this folder in the Arduino IDE, upload it, and run
//
//     gantry serve freight --set uart2=COM3
//
// A0, A1         potentiometers: master controller and train brake
// 2, 4, 7, 8, 9  buttons to ground: alerter, horn, line breaker, reverser up, reverser down
// 10             switch to ground: headlights
// 5, 6           meters, by PWM: speed to 160 km/h, brake pipe to 10 bar
// 11, 12, 13     lamps: line breaker, alerter, link up
#include "hp2.h"

struct wiring {
    uint8_t pin;
    float full_scale; // of a meter or a potentiometer; 0 for a lamp, a button or a switch
};

// A name is one of MaSzyna's or any of Gantry's signals. The two tables go row by row.
static struct hp2_binding bindings[] = {
    HP2_BIND("state.velocity", HP2_GAUGE, 0.3f),
    HP2_BIND("state.pipe_pressure", HP2_GAUGE, 0.02f),
    HP2_BIND("state.line_breaker", HP2_GAUGE, 0),
    HP2_BIND("state.alerter", HP2_GAUGE, 0),
    HP2_BIND("command.mastercontrollersetpercent", HP2_LEVER, 0.005f),
    HP2_BIND("command.trainbrakeset", HP2_LEVER, 0.005f),
    HP2_BIND("control.lights", HP2_LEVER, 0),
    HP2_BIND("command.alerteracknowledge", HP2_BUTTON, 0),
    HP2_BIND("command.hornlowactivate", HP2_BUTTON, 0),
    HP2_BIND("command.linebreakerclose", HP2_BUTTON, 0),
    HP2_BIND("command.reverserincrease", HP2_BUTTON, 0),
    HP2_BIND("command.reverserdecrease", HP2_BUTTON, 0),
};
#define COUNT (sizeof bindings / sizeof bindings[0])

static const struct wiring wirings[COUNT] = {
    {5, 160}, {6, 10}, {11, 0}, {12, 0},
    {A0, 1}, {A1, 1}, {10, 0},
    {2, 0}, {4, 0}, {7, 0}, {8, 0}, {9, 0},
};

#define SCAN_MS 20     // longer than a contact bounces
#define FRAME_ROOM 50  // bytes of a command's frame

static struct hp2_device device;
static uint32_t scanned;

static void write_byte(uint8_t value) { Serial.write(value); }

void setup(void) {
    Serial.begin(115200);
    device.name = "reference desk";
    device.role = "cab";
    device.firmware = "1.0";
    device.bindings = bindings;
    device.count = COUNT;
    device.write = write_byte;
    pinMode(LED_BUILTIN, OUTPUT);
    for (uint8_t i = 0; i < COUNT; i++) {
        if (bindings[i].use == HP2_GAUGE) pinMode(wirings[i].pin, OUTPUT);
        else if (wirings[i].full_scale == 0) pinMode(wirings[i].pin, INPUT_PULLUP);
    }
}

static void scan(uint8_t i) {
    struct hp2_binding *b = &bindings[i];
    uint8_t pin = wirings[i].pin;
    float full = wirings[i].full_scale;
    if (b->use == HP2_GAUGE && full == 0) digitalWrite(pin, b->value != 0);
    else if (b->use == HP2_GAUGE) analogWrite(pin, (int)(constrain(b->value / full, 0, 1) * 255 + 0.5f));
    else if (b->use == HP2_BUTTON) hp2_press(b, digitalRead(pin) == LOW);
    else if (full == 0) hp2_move(b, digitalRead(pin) == LOW);
    else hp2_move(b, (float)analogRead(pin) / 1023 * full);
}

void loop(void) {
    while (Serial.available() > 0) hp2_receive(&device, (uint8_t)Serial.read());
    if (millis() - scanned >= SCAN_MS) {
        scanned = millis();
        for (uint8_t i = 0; i < COUNT; i++) scan(i);
        digitalWrite(LED_BUILTIN, hp2_ready(&device));
    }
    // Waiting in Serial.write would let the 64 bytes of the receive buffer overflow.
    if (Serial.availableForWrite() >= FRAME_ROOM) hp2_poll(&device, millis());
}
