/* The expected values are from Python's `heapq`. */

#include "heap.c"

#include <stdio.h>
#include <string.h>

static const struct test {
    const char *name;
    /* A number is pushed. Each word has one result. */
    const char *script, *expected;
} cases[] = {
    {"t01", "pop", "-1"},
    {"t02", "4 pop pop", "1 4 -1"},
    {"t03", "2 1 pop", "1 1 1"},
    {"t04", "1 2 pop", "1 1 1"},
    {"t05", "3 3 3 pop pop", "1 1 1 3 3"},
    {"t06", "1 2 3 4 5 6 7 8", "1 1 1 1 1 1 1 0"},
    {"t07", "38 20 28 pop pop pop", "1 1 1 20 28 38"},
    {"t08", "25 20 25 4 pop pop pop pop", "1 1 1 1 4 20 25 25"},
    {"t09", "4 20 38 29 7 pop pop pop pop pop", "1 1 1 1 1 4 7 20 29 38"},
    {"t10", "16 13 39 34 30 22 pop pop pop pop pop pop", "1 1 1 1 1 1 13 16 22 30 34 39"},
    {"t11", "16 11 34 13 19 12 15 pop pop pop pop pop pop pop",
     "1 1 1 1 1 1 1 11 12 13 15 16 19 34"},
    {"t12", "23 5 17 5 28 5 36 pop pop pop pop pop pop pop", "1 1 1 1 1 1 1 5 5 5 17 23 28 36"},
    {"t13", "21 14 24 19 2 20 11 pop pop pop pop pop pop pop", "1 1 1 1 1 1 1 2 11 14 19 20 21 24"},
    {"t14", "20 37 19 15 21 6 34 pop pop pop pop pop pop pop", "1 1 1 1 1 1 1 6 15 19 20 21 34 37"},
    {"t15", "18 pop pop pop pop 8 pop pop pop 9 15 pop", "1 18 -1 -1 -1 1 8 -1 -1 1 1 9"},
    {"t16", "16 2 pop pop", "1 1 2 16"},
    {"t17", "26 pop 22 26 pop", "1 26 1 1 22"},
    {"t18", "4 pop 24 26 25 pop", "1 4 1 1 1 24"},
    {"t19", "9 pop pop pop 21", "1 9 -1 -1 1"},
    {"t20", "17 17 27 pop 12 5 pop 25 pop", "1 1 1 17 1 1 5 1 12"},
    {"t21", "22 pop pop", "1 22 -1"},
    {"t22", "8 12 pop pop 7", "1 1 8 12 1"},
    {"t23", "5 10 28", "1 1 1"},
    {"t24", "pop 7 15 pop 22 10 19 pop pop 24 20 5 pop", "-1 1 1 7 1 1 1 10 15 1 1 1 5"},
    {"t25", "9 27 pop 22 pop pop 28", "1 1 9 1 22 27 1"},
    {"t26", "18 pop 8 6 pop 15 22 12 pop pop pop", "1 18 1 1 6 1 1 1 8 12 15"},
    {"t27", "pop pop pop 24 pop pop 27", "-1 -1 -1 1 24 -1 1"},
    {"t28", "pop 29 pop 19 pop 3 19 pop 21", "-1 1 29 1 19 1 1 3 1"},
    {"t29", "7 23 pop 16 pop 0 7", "1 1 7 1 16 1 1"},
    {"t30", "5 4 6 9 24 26", "1 1 1 1 1 1"},
    {"t31", "17 15 pop pop 18", "1 1 15 17 1"},
    {"t32", "pop pop 3 pop 17 pop", "-1 -1 1 3 1 17"},
    {"t33", "16 18 13 21", "1 1 1 1"},
    {"t34", "pop 3 22 11 17 10 pop 20 pop pop 8", "-1 1 1 1 1 1 3 1 10 11 1"},
    {"t35", "28 6 19 13 pop 14 21 6 pop 21 18 12 27 pop", "1 1 1 1 6 1 1 1 6 1 1 0 0 13"},
    {"t36", "pop 20 pop pop 20 25 pop pop 26 0", "-1 1 20 -1 1 1 20 25 1 1"},
};

static int passes(const struct test *test) {
    static Heap heap;
    memset(&heap, 0, sizeof heap);
    char got[256] = "", word[16];
    int length = 0, used = 0;
    for (const char *at = test->script; sscanf(at, "%15s%n", word, &used) == 1; at += used) {
        int value = 0;
        value = sscanf(word, "%d", &value) == 1 ? heap_push(&heap, value) : heap_pop(&heap);
        length += snprintf(got + length, 16, length ? " %d" : "%d", value);
    }
    return !strcmp(got, test->expected);
}

#include "../pool.h"
