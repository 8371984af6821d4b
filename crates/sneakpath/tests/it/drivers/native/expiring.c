#include <string.h>

#define LIFETIME_MS 10000

static struct { int value; long long deadline; } entries[3];
static long long now;

void expiring_reset(void) { memset(entries, 0, sizeof entries); }

void expiring_put(int key, int value) {
    entries[key].value = value;
    entries[key].deadline = now + LIFETIME_MS;
}

int expiring_get(int key, int *value) {
    if (now >= entries[key].deadline) return -1;
    *value = entries[key].value;
    return 0;
}

void expiring_remove(int key) { entries[key].deadline = 0; }

void expiring_tick(long long ms) { now += ms; }
