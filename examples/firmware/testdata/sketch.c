/* What the Arduino IDE makes of a sketch. */
#include "Arduino.h"
#include "../desk/desk.ino"
