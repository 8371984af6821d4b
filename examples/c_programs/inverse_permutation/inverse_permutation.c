/* Inverts a permutation of 0 to count - 1. */

#include <stdbool.h>

/* Gives false if `items` are no permutation. */
bool invert(const int *items, int count, int *inverse) {
    for (int at = 0; at < count; at++) inverse[at] = -1;
    for (int at = 0; at < count; at++) {
        int item = items[at];
        if (item < 0 || item >= count) return false;
        if (inverse[item] != -1) return false;
        inverse[item] = at;
    }
    return true;
}
