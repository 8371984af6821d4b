#include <stddef.h>
#define LIMIT 8 // items
#define TWICE(x) ((x) * 2)

static double prices[LIMIT + 1];

double half(const double price) { return price / 2.0; }

const char *skip(const char *text) {
    for (;;) {
        if (text == NULL) break;
        switch (*text) {
        case 32: text++; continue;
        }
    }
    return text + 1;
}
