/* Every place where a switch could go wrong. It is C89, and is built with all warnings as errors. */
#include "traps.h"

#include <stdlib.h>
#include <string.h>

#define QUOTED(text) #text
#define EACH(index, count) for (index = 0; index < (count); index++)
#define ADD(total, more) do { total += more; } while (0)

enum { LOW = 2, HIGH = LOW + 1 };
struct flags { unsigned mode : 1 + 1; };
static int start = 2 * 2;

int constants(int key) {
    static int offset = 1 + 2;
    char name[1 + 2] = "ab";
    struct flags flags;
    flags.mode = 3;
    switch (key) {
    case 1 + 1:
        key = HIGH;
        /* falls through */
    default:
        return key * start + offset + (int)(sizeof name + flags.mode);
    }
}

int macros(int count) {
    int index, total = 0;
    EACH(index, count) { ADD(total, index * 2); }
#ifdef NEVER
    total = 0;
#else
    total += (int)strlen(QUOTED(count + 1));
#endif
    return total;
}

int jumps(int count) {
    int seen[2] = {0, 0};
    if (count < 0) goto out;
again:
    seen[count % 2]++;
    if (--count > 0) goto again;
out:
    return seen[1];
}

int depth(int count) { return count <= 0 ? 0 : 1 + depth(count - 1); }

int length(const char *text) { return text == NULL ? 0 : (int)strlen(text); }

int hog(int count) {
    int made = 0;
    while (made != count) {
        if (!malloc(1 << 26)) abort();
        made++;
    }
    return made;
}
