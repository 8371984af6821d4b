/* Turns arguments into C values. */

#include "runtime.h"

/* The function being called, for messages. */
static const char *callee = "";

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

const Json *sneakpath_field(const Json *record, const char *name) { return field(record, name); }

/* A map is an object by its keys' texts, or else a list of pairs. */
const Json *sneakpath_key(const Json *map, long long index, int is_text) {
    const Json *entry = sneakpath_item(map, index);
    if (!entry->key) return sneakpath_item(entry, 0);
    static Json key;
    char *text = (char *)entry->key;
    key = is_text ? (Json){.kind = JSON_TEXT, .text = text} : read_json(&text);
    return &key;
}

const Json *sneakpath_entry(const Json *map, long long index) {
    const Json *entry = sneakpath_item(map, index);
    return entry->key ? entry : sneakpath_item(entry, 1);
}

int sneakpath_is_null(const Json *value) { return value->kind == JSON_NULL; }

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

char *sneakpath_handle_text(const Json *value) {
    if (value->kind != JSON_INT) return sneakpath_text(value);
    char digits[32];
    snprintf(digits, sizeof digits, "%lld", value->integer);
    return sneakpath_text(&(Json){.kind = JSON_TEXT, .text = digits});
}

void sneakpath_must_hold(long long count, long long capacity) {
    expect(count <= capacity, "takes a struct with an array that is too short for the value");
}

void sneakpath_copy_text(char *array, long long capacity, const char *text) {
    sneakpath_must_hold((long long)strlen(text) + 1, capacity);
    strcpy(array, text);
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
