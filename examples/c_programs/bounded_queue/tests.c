/* The expected values are from Python's `collections.deque`. */

#include "bounded_queue.c"

#include <stdio.h>
#include <string.h>

static const struct test {
    const char *name;
    /* A number is put in. Each word has one result. */
    const char *script, *expected;
} cases[] = {
    {"t01", "size", "0"},
    {"t02", "take", "-1"},
    {"t03", "5", "1"},
    {"t04", "5 take", "1 5"},
    {"t05", "5 size", "1 1"},
    {"t06", "1 2 3 4", "1 1 1 0"},
    {"t07", "1 2 3 take 4 take take take take", "1 1 1 1 1 2 3 4 -1"},
    {"t08", "0 take take size", "1 0 -1 0"},
    {"t09", "72 take take 63 57", "1 72 -1 1 1"},
    {"t10", "48 take take 49 77 take 89 34 29 size take 3 take", "1 48 -1 1 1 49 1 1 0 3 77 1 89"},
    {"t11", "take 54 3 28 56 take take take 97", "-1 1 1 1 0 54 3 28 1"},
    {"t12", "2 71 take 80 take size 92", "1 1 2 1 71 1 1"},
    {"t13", "54 take size 75 64 75 4 31 51 take 46", "1 54 0 1 1 1 0 0 0 75 1"},
    {"t14", "99 size 11 84 13 20 size 62 3 size 90 78 74 take", "1 1 1 1 0 0 3 0 0 3 0 0 0 99"},
    {"t15", "take 1 25 take 51", "-1 1 1 1 1"},
    {"t16", "size size 84 77 0 94 16 99", "0 0 1 1 1 0 0 0"},
    {"t17", "take 61 46 take 64 62", "-1 1 1 61 1 1"},
    {"t18", "size 0 69 size 58 3 29 22", "0 1 1 2 1 0 0 0"},
    {"t19", "23 11 70 take take 10 2 1 size size 14 take", "1 1 1 23 11 1 1 0 3 3 0 70"},
    {"t20", "take take 32 21 34 size 58 41", "-1 -1 1 1 1 3 0 0"},
    {"t21", "take 39 43 size size 93 26 55 take 2", "-1 1 1 2 2 1 0 0 39 1"},
    {"t22", "4 20 90 86 69", "1 1 1 0 0"},
    {"t23", "80 88 take 67 3 86", "1 1 80 1 1 0"},
    {"t24", "84 take size take size 9 size 38", "1 84 0 -1 0 1 1 1"},
    {"t25", "53 take 1 4 27", "1 53 1 1 1"},
    {"t26", "21 99 79 4 size take 73 55 24 13", "1 1 1 0 3 21 1 0 0 0"},
    {"t27", "37 take 41 size take 25 41 72 size", "1 37 1 1 41 1 1 1 3"},
    {"t28", "size take 48 44 87 62 take 8 take", "0 -1 1 1 1 0 48 1 44"},
    {"t29", "take take 34 42 64", "-1 -1 1 1 1"},
    {"t30", "size take take 77 91 17 70", "0 -1 -1 1 1 1 0"},
    {"t31", "take take 48 18", "-1 -1 1 1"},
    {"t32", "take 78 take 73 28", "-1 1 78 1 1"},
    {"t33", "size 37 take size", "0 1 37 0"},
    {"t34", "5 take 78 take", "1 5 1 78"},
    {"t35", "14 take 30 75 take take take 20 13", "1 14 1 1 30 75 -1 1 1"},
    {"t36", "69 37 32 size take size take 1 37", "1 1 1 3 69 2 37 1 1"},
};

static int passes(const struct test *test) {
    Queue queue = {{7, 7, 7}, 1, 2, 1};
    queue_init(&queue);
    char got[256] = "", word[16];
    int length = 0, used = 0;
    for (const char *at = test->script; sscanf(at, "%15s%n", word, &used) == 1; at += used) {
        int value = 0;
        if (sscanf(word, "%d", &value) == 1) {
            value = queue_put(&queue, value);
        } else {
            value = strcmp(word, "take") ? queue_size(&queue) : queue_take(&queue);
        }
        length += snprintf(got + length, 16, length ? " %d" : "%d", value);
    }
    return !strcmp(got, test->expected);
}

#include "../pool.h"
