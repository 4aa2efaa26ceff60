/* A board on a POSIX system. Its serial line is descriptor 3. Each "PIN LEVEL" line on standard
 * input sets an input pin, and each change of an output pin is printed in the same form. */
#define _POSIX_C_SOURCE 200809L
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "Arduino.h"

#define LINE 3

static int levels[PINS];
static uint8_t in[64], out[512];
static int in_at, in_size, out_size;

/* It wraps a second after the start, as a real one does after 49 days. */
uint32_t millis(void) {
    static uint32_t start;
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    uint32_t now = (uint32_t)t.tv_sec * 1000 + (uint32_t)(t.tv_nsec / 1000000);
    if (start == 0) start = now + 1000;
    return now - start;
}

void pinMode(uint8_t pin, uint8_t mode) { levels[pin] = mode == INPUT_PULLUP; }
int digitalRead(uint8_t pin) { return levels[pin]; }
int analogRead(uint8_t pin) { return levels[pin]; }
void digitalWrite(uint8_t pin, uint8_t level) { analogWrite(pin, level); }

void analogWrite(uint8_t pin, int level) {
    if (levels[pin] != level) printf("%d %d\n", pin, levels[pin] = level);
}

static void begin(long baud) { (void)baud; }
static int available(void) { return in_size - in_at; }
static int read_byte(void) { return in[in_at++]; }
static int room(void) { return 63; }
static void write_byte(uint8_t byte) { out[out_size++] = byte; }

const struct serial Serial = {begin, available, read_byte, room, write_byte};

int main(void) {
    setvbuf(stdin, NULL, _IONBF, 0);
    setvbuf(stdout, NULL, _IONBF, 0);
    setup();
    for (;;) {
        struct pollfd fds[] = {{0, POLLIN, 0}, {LINE, POLLIN, 0}};
        char line[32];
        int pin, level;
        poll(fds, 2, 2);
        if (fds[0].revents) {
            if (!fgets(line, sizeof line, stdin) || sscanf(line, "%d %d", &pin, &level) != 2) return 0;
            levels[pin] = level;
        }
        in_at = in_size = out_size = 0;
        if (fds[1].revents && (in_size = (int)read(LINE, in, sizeof in)) <= 0) { /* the far end is closed */
            in_size = 0;
            poll(NULL, 0, 2);
        }
        loop();
        if (write(LINE, out, (size_t)out_size) < 0) poll(NULL, 0, 2);
    }
}
