/* A second unit, with its own copy of the runtime. */
#include "traps.h"

int halved(int number) { return number / 2; }
