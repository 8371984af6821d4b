#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum { COLOUR_RED, COLOUR_DARK_BLUE } Colour;

typedef struct {
    int capacity, size, lit_for;
    bool held[4];
    Colour colour;
    const char *error;
} Shelf;

static int tickets;

Shelf *shelf_new(int capacity) {
    Shelf *shelf = calloc(1, sizeof *shelf);
    shelf->capacity = capacity;
    return shelf;
}

void shelf_free(Shelf *shelf) { free(shelf); }

const char *shelf_error(Shelf *shelf) {
    const char *error = shelf->error;
    shelf->error = NULL;
    return error;
}

int shelf_size(const Shelf *shelf) { return shelf->size; }

size_t shelf_items(const Shelf *shelf, int *out, size_t capacity) {
    size_t count = 0;
    for (int item = 1; item <= 3 && count < capacity; item++) {
        if (shelf->held[item]) out[count++] = item;
    }
    return count;
}

Colour shelf_colour(const Shelf *shelf) { return shelf->colour; }

bool shelf_is_lit(const Shelf *shelf) { return shelf->lit_for > 0; }

const char *shelf_put(Shelf *shelf, int item) {
    printf("putting %d\n", item);
    if (shelf->size == shelf->capacity) {
        shelf->error = "Overflow: no room";
        return NULL;
    }
    shelf->size += !shelf->held[item];
    shelf->held[item] = true;
    return shelf->size == shelf->capacity ? "stored\nfull" : "stored";
}

bool shelf_take(Shelf *shelf, int item) {
    bool was_held = shelf->held[item];
    shelf->held[item] = false;
    shelf->size -= was_held;
    return was_held;
}

const char *shelf_discard(Shelf *shelf) {
    for (int item = 1; item <= 3; item++) shelf_take(shelf, item);
    return "emptied";
}

Colour shelf_paint(Shelf *shelf, Colour with) {
    Colour before = shelf->colour;
    shelf->colour = with;
    return before;
}

int shelf_total(const int *weights, size_t count) {
    return count ? weights[0] + shelf_total(weights + 1, count - 1) : 0;
}

double shelf_half(double weight) { return weight / 2; }

const char *shelf_echo(const char *word) { return word; }

int shelf_fetch(const Shelf *shelf) { return shelf->size; }

int shelf_ticket(void) { return ++tickets; }

void shelf_light(Shelf *shelf) { shelf->lit_for = 200; }

void shelf_advance(Shelf *shelf, int ms) { shelf->lit_for -= ms; }
