#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum hue { HUE_NONE, HUE_RED, HUE_BLUE };

struct point { unsigned x : 1; int is_far; };

typedef struct {
    char text[4];
    enum hue hue;
    const int *marks;
    size_t mark_count;
    struct point *at;
    unsigned left;
} Label;

typedef struct {
    struct { int value, key; } entries[2];
    int count;
} Table;

typedef struct { struct point key; int value; } Keyed;

static int sessions;

void forms_reset(void) { sessions = 0; }

struct point forms_flip(struct point it) { return (struct point){!it.x, !it.is_far}; }

void forms_flip_again(const struct point *it, struct point *out) { *out = forms_flip(*it); }

struct point *forms_flip_more(struct point *it) {
    if (it) *it = forms_flip(*it);
    return it;
}

Label forms_relabel(Label label) { return label; }

bool forms_word(bool is_there, char *out, size_t capacity) {
    snprintf(out, capacity, "a");
    return is_there;
}

const Table *forms_same(const Table *table) { return table; }

int forms_keys(const Keyed *map, size_t count, struct point *out, size_t capacity) {
    for (size_t at = 0; at < count && at < capacity; at++) out[at] = map[at].key;
    return (int)count;
}

const char *forms_open(void) { return sessions++ ? "opened(12)" : "opened(first)"; }

const char *forms_same_session(const char *session) { return session; }

const char *forms_name(void) { return "007"; }

bool forms_is_name(const char *name) { return !strcmp(name, "007"); }
