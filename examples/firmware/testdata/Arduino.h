/* As much of Arduino.h as the sketch uses, in C. board.c is the board behind it. */
#pragma once
#include <stdint.h>

enum { LOW, HIGH };
enum { INPUT, OUTPUT, INPUT_PULLUP };
enum { LED_BUILTIN = 13, A0, A1, PINS };

#define constrain(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))

uint32_t millis(void);
void pinMode(uint8_t pin, uint8_t mode);
int digitalRead(uint8_t pin);
int analogRead(uint8_t pin);
void digitalWrite(uint8_t pin, uint8_t level);
void analogWrite(uint8_t pin, int level);

extern const struct serial {
    void (*begin)(long baud);
    int (*available)(void);
    int (*read)(void);
    int (*availableForWrite)(void);
    void (*write)(uint8_t byte);
} Serial;

void setup(void);
void loop(void);
