#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "stack.h"

typedef struct {
    float x, y;
} Point;

typedef struct {
    int total;
} Tally;

int top_plus(Stack *stack, int extra) {
    int top = 0;
    stack_pop(stack, &top);
    return top + extra;
}

Point shifted(const Point *point) { return (Point){point->x + 0.5f, point->y}; }

void tally_init(Tally *tally) { tally->total = 2; }

void tally_add(Tally *tally, bool is_double) { tally->total += is_double ? 2 : 1; }

void negate(const int *items, size_t count, int *negated) {
    for (size_t at = 0; at < count; at++) negated[at] = -items[at];
}

void show(char letter, char *buffer, size_t size) { snprintf(buffer, size, "\xe9%c", letter); }

static bool is_empty(size_t length) { return !length; }

uint64_t flipped(const void *data, size_t length) {
    return is_empty(length) ? 0 : UINT64_MAX - *(const uint8_t *)data;
}

int apply(int (*function)(int)) { return function(1); }

int main(void) { return 0; }
