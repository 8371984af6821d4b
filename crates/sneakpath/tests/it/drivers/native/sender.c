#include <stdio.h>
#include <stdlib.h>

static enum { IDLE, PAUSING, SENDING } phase;
static unsigned pending;
static long pause_left;

void sender_reset(void) {
    phase = IDLE;
    pending = 0;
}

static void go_on(void) {
    phase = pending ? PAUSING : IDLE;
    pause_left = 1000 + rand() % 1001;
}

void sender_queue(int item) {
    if (phase != SENDING) pending |= 1u << item;
    if (phase == IDLE) go_on();
}

void sender_ack(void) {
    if (phase == SENDING) go_on();
}

const char *sender_nack(void) {
    if (phase != SENDING) return NULL;
    if (rand() % 3 == 0) pending = 0;
    go_on();
    return pending ? NULL : "gave_up";
}

const char *sender_tick(long ms) {
    static char output[20];
    if (phase != PAUSING || (pause_left -= ms) > 0) return NULL;
    int item = rand() % 3;
    while (!(pending >> item & 1)) item = (item + 1) % 3;
    pending &= ~(1u << item);
    phase = SENDING;
    snprintf(output, sizeof output, "sent(%d)", item);
    return output;
}
