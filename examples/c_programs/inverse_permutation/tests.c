/* The expected values are from Python's `list.index`. */

#include "inverse_permutation.c"

#include <stdio.h>
#include <string.h>

static const struct test {
    const char *name;
    int count, items[9];
    bool is_permutation;
    int inverse[9];
} cases[] = {
    {"t01", 0, {0}, true, {0}},
    {"t02", 1, {0}, true, {0}},
    {"t03", 1, {1}, false, {0}},
    {"t04", 1, {-1}, false, {0}},
    {"t05", 2, {0, 0}, false, {0}},
    {"t06", 2, {1, 0}, true, {1, 0}},
    {"t07", 2, {0, 2}, false, {0}},
    {"t08", 3, {2, 2, 0}, false, {0}},
    {"t09", 3, {1, 2, 1}, false, {0}},
    {"t10", 3, {3, 0, 1}, false, {0}},
    {"t11", 3, {0, 1, -1}, false, {0}},
    {"t12", 3, {0, 1, 2}, true, {0, 1, 2}},
    {"t13", 3, {0, 2, 1}, true, {0, 2, 1}},
    {"t14", 3, {1, 0, 2}, true, {1, 0, 2}},
    {"t15", 3, {1, 2, 0}, true, {2, 0, 1}},
    {"t16", 3, {2, 0, 1}, true, {1, 2, 0}},
    {"t17", 3, {2, 1, 0}, true, {2, 1, 0}},
    {"t18", 5, {2, 3, 1, 4, 0}, true, {4, 2, 0, 1, 3}},
    {"t19", 4, {3, 1, 2, 0}, true, {3, 1, 2, 0}},
    {"t20", 5, {0, 1, 4, 2, 3}, true, {0, 1, 3, 4, 2}},
    {"t21", 6, {5, 0, 4, 1, 3, 2}, true, {1, 3, 5, 4, 2, 0}},
    {"t22", 6, {0, 3, 1, 5, 2, 4}, true, {0, 2, 4, 1, 5, 3}},
    {"t23", 5, {4, 0, 2, 3, 1}, true, {1, 4, 2, 3, 0}},
    {"t24", 8, {5, 0, 7, 6, 3, 2, 4, 1}, true, {1, 7, 5, 4, 6, 0, 3, 2}},
    {"t25", 6, {5, 2, 1, 3, 0, 4}, true, {4, 2, 1, 3, 5, 0}},
    {"t26", 7, {5, 6, 0, 3, 4, 1, 2}, true, {2, 5, 6, 3, 4, 0, 1}},
    {"t27", 6, {5, 4, 3, 1, 0, 2}, true, {4, 3, 5, 2, 1, 0}},
    {"t28", 8, {1, 7, 3, 4, 6, 0, 5, 2}, true, {5, 0, 7, 2, 3, 6, 4, 1}},
    {"t29", 6, {5, 4, 2, 1, 0, 3}, true, {4, 3, 2, 5, 1, 0}},
    {"t30", 7, {6, 3, 0, 4, 2, 1, 5}, true, {2, 5, 4, 1, 3, 6, 0}},
    {"t31", 3, {2, 1, 1}, false, {0}},
    {"t32", 7, {5, 1, 3, 1, 1, 2, 1}, false, {0}},
    {"t33", 6, {3, 4, 5, 4, 0, 4}, false, {0}},
    {"t34", 5, {4, 4, 1, 3, 2}, false, {0}},
    {"t35", 3, {1, 1, 2}, false, {0}},
    {"t36", 4, {2, 2, 3, 1}, false, {0}},
};

static int passes(const struct test *test) {
    int inverse[9] = {0};
    if (!invert(test->items, test->count, inverse)) return !test->is_permutation;
    return test->is_permutation && !memcmp(inverse, test->inverse, sizeof inverse);
}

#include "../pool.h"
