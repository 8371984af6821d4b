/* Turns arguments into C values, and results into JSON. */

#include "runtime.h"

/* The function being called, for messages. */
static const char *callee = "";

/* What that function gave, as items of JSON with commas between them. */
static struct {
    Buffer items;
    size_t count;
    bool is_list;
    /* Outputs and states are texts: one a line, and none for a null pointer. */
    bool wants_texts;
} given;

/* Memory that lasts until the next reset, since the program may keep a pointer to an argument. */
static struct {
    void **blocks;
    size_t count;
} rooms;

void *sneakpath_allocate(long long bytes) {
    return memset(resized(NULL, (size_t)bytes), 0, (size_t)bytes);
}

void sneakpath_deallocate(void *memory) { free(memory); }

void *sneakpath_room(long long bytes) {
    rooms.blocks = resized(rooms.blocks, (rooms.count + 1) * sizeof(void *));
    return rooms.blocks[rooms.count++] = sneakpath_allocate(bytes);
}

static void free_rooms(void) {
    while (rooms.count) free(rooms.blocks[--rooms.count]);
}

void *sneakpath_out(long long item_bytes) {
    static long long most_bytes;
    static char *out;
    if (item_bytes > most_bytes) {
        free(out);
        most_bytes = item_bytes;
        out = sneakpath_allocate((SNEAKPATH_CAPACITY + 1) * item_bytes);
    }
    out[0] = out[SNEAKPATH_CAPACITY] = '\0';
    return out;
}

static void expect(bool holds, const char *reason) {
    if (!holds) refuse(callee, reason);
}

long long sneakpath_count(const Json *list) {
    expect(list->kind == JSON_LIST, "takes an array, but is given a single value");
    return (long long)list->count;
}

const Json *sneakpath_item(const Json *list, long long index) {
    expect(index < sneakpath_count(list), "is given too few arguments");
    return &list->items[index];
}

long long sneakpath_int(const Json *value) {
    expect(value->kind == JSON_INT || value->kind == JSON_BOOL,
           "takes a whole number, but is given something else");
    return value->integer;
}

double sneakpath_real(const Json *value) {
    return value->kind == JSON_REAL ? value->real : (double)sneakpath_int(value);
}

char *sneakpath_text(const Json *value) {
    expect(value->kind == JSON_TEXT, "takes a text, but is given something else");
    return strcpy(sneakpath_room((long long)strlen(value->text) + 1), value->text);
}

void sneakpath_must_fit(long long converted, const Json *value, const char *type) {
    if (converted == value->integer) return;
    char reason[200];
    snprintf(reason, sizeof reason, "cannot take %lld as `%s`", value->integer, type);
    refuse(callee, reason);
}

static const char *next_letter(const char *at) {
    while (*at && !(*at & 0x80) && !isalnum((unsigned char)*at)) at++;
    return at;
}

static bool same_letters(const char *one, const char *other) {
    for (;; one++, other++) {
        one = next_letter(one);
        other = next_letter(other);
        if (tolower((unsigned char)*one) != tolower((unsigned char)*other)) return false;
        if (!*one) return true;
    }
}

long long sneakpath_enum(const Json *value, const sneakpath_enumerator *names) {
    if (value->kind != JSON_TEXT) return sneakpath_int(value);
    for (; names->name; names++) {
        if (same_letters(names->name, value->text)) return names->value;
    }
    char reason[200];
    snprintf(reason, sizeof reason, "takes an enum that has nothing like `%.99s`", value->text);
    refuse(callee, reason);
}

static void give_part(const char *text, size_t length, bool is_text) {
    if (given.count++) put(&given.items, ",");
    (is_text || given.wants_texts ? quote_part : append)(&given.items, text, length);
}

static void give(const char *text, bool is_text) { give_part(text, strlen(text), is_text); }

/* What fits no type of a model, in words that need no escaping. */
static void give_foreign(const char *description) {
    char object[100];
    snprintf(object, sizeof object, "{\"foreign\":\"%s\"}", description);
    give(object, false);
}

void sneakpath_give_bool(int value) { give(value ? "true" : "false", false); }

void sneakpath_give_int(long long value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", value);
    give(digits, false);
}

void sneakpath_give_real(double value) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value) snprintf(digits, sizeof digits, "%.17g", value);
    if (isfinite(value) || given.wants_texts) {
        give(digits, false);
    } else {
        give_foreign(digits);
    }
}

void sneakpath_give_text(const char *text) {
    if (!given.wants_texts) {
        if (text) give(text, true);
        if (!text) give_foreign("NULL");
        return;
    }
    while (text && *(text += strspn(text, "\r\n"))) {
        size_t length = strcspn(text, "\r\n");
        give_part(text, length, true);
        text += length;
    }
}

void sneakpath_give_enum(long long value, const sneakpath_enumerator *names) {
    while (names->name && names->value != value) names++;
    if (names->name) {
        sneakpath_give_text(names->name);
    } else {
        sneakpath_give_int(value);
    }
}

long long sneakpath_give_list(long long length) {
    given.is_list = length >= 0 && length <= SNEAKPATH_CAPACITY;
    if (given.is_list) return length;
    char text[64];
    snprintf(text, sizeof text, "a list of length %lld", length);
    if (given.wants_texts) give(text, true);
    if (!given.wants_texts) give_foreign(text);
    return 0;
}

static void put_given(Buffer *buffer) {
    bool is_list = given.is_list || given.wants_texts;
    if (is_list) put(buffer, "[");
    put(buffer, given.count || is_list ? given.items.bytes : "null");
    if (is_list) put(buffer, "]");
}
