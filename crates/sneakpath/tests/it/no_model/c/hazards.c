#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int sign(int number) { return number < 0 ? -1 : 1; }

int quits(void) { exit(3); }

int insists(const char *text) {
    assert(!text);
    return 1;
}

int overflows(unsigned char small) { return INT_MAX + (small | 1); }

int first(const int *items, int count) { return items[0] + count * 0; }

int at(const int *items, int index) { return items[index]; }

int recurses(int depth) { return recurses(depth) + 1; }

int unset(void) { return *(int *)malloc(sizeof(int)) / 2; }

long stamp(void) { return time(NULL) + 1; }

int saves(void) { return fopen("saved", "w") ? 1 : 2; }

int listens(void) { return getenv("HAZARDS_ARE_LOUD") ? 1 : 2; }
