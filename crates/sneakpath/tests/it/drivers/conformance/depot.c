#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define SERIAL (UINT64_MAX - 41)

typedef enum { SIZE_SMALL, SIZE_EXTRA_LARGE } Size;

typedef struct {
    bool has_weight;
    int weight;
    Size size;
} Parcel;

typedef struct Ticket {
    int slot;
    struct Ticket *next;
} Ticket;

typedef struct {
    Parcel parcels[3];
    bool is_held[3];
    Ticket *tickets;
    long closed;
} Depot;

struct stored { int slot; Parcel parcel; };
struct reservation { const Ticket *key; int value; };
struct tally { Size size; int count; };
struct row { int slots[2]; size_t len; };

Depot *depot_new(void) { return calloc(1, sizeof(Depot)); }

void depot_store(Depot *depot, int slot, const Parcel *parcel) {
    depot->parcels[slot] = *parcel;
    depot->is_held[slot] = true;
}

bool depot_find(const Depot *depot, int slot, Parcel *out) {
    *out = depot->parcels[slot];
    return depot->is_held[slot];
}

const Parcel *depot_first(const Depot *depot) { return depot->is_held[1] ? &depot->parcels[1] : NULL; }

size_t depot_parcels(const Depot *depot, struct stored *out, size_t capacity) {
    size_t count = 0;
    for (int slot = 1; slot <= 2 && count < capacity; slot++) {
        if (depot->is_held[slot]) out[count++] = (struct stored){slot, depot->parcels[slot]};
    }
    return count;
}

Ticket *depot_reserve(Depot *depot, int slot) {
    Ticket *ticket = malloc(sizeof *ticket);
    *ticket = (Ticket){slot, depot->tickets};
    return depot->tickets = ticket;
}

int depot_redeem(Depot *depot, Ticket *ticket) {
    for (Ticket **link = &depot->tickets; *link; link = &(*link)->next) {
        if (*link != ticket) continue;
        int slot = ticket->slot;
        *link = ticket->next;
        free(ticket);
        return slot;
    }
    return -1;
}

size_t depot_reserved(const Depot *depot, struct reservation *out, size_t capacity) {
    size_t count = 0;
    for (const Ticket *each = depot->tickets; each && count < capacity; each = each->next) {
        out[count++] = (struct reservation){each, each->slot};
    }
    return count;
}

void depot_free(Depot *depot) {
    while (depot->tickets) depot_redeem(depot, depot->tickets);
    free(depot);
}

uint64_t depot_serial(void) { return SERIAL; }

bool depot_is_serial(uint64_t number) { return number == SERIAL; }

int depot_or_zero(const int *slot) { return slot ? *slot : 0; }

int depot_weigh(const Parcel *parcels, size_t count) {
    int sum = 0;
    while (count--) sum += parcels[count].has_weight ? parcels[count].weight : 0;
    return sum;
}

int depot_count(const struct tally *sizes, int count) {
    for (int at = 0; at < count; at++) {
        if (sizes[at].size == SIZE_EXTRA_LARGE) return 10 * sizes[at].count + count;
    }
    return count;
}

size_t depot_rows(int slot, struct row *out, size_t capacity) {
    if (capacity < 2) return 0;
    out[0] = (struct row){{slot}, 1};
    out[1] = (struct row){{1, slot}, 2};
    return 2;
}

void depot_pause(Depot *depot) { depot->closed = 2000; }

long depot_paused_for(const Depot *depot) { return depot->closed; }

void depot_advance(Depot *depot, long ms) { depot->closed = ms < depot->closed ? depot->closed - ms : 0; }
