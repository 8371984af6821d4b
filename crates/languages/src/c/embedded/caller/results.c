/* Turns C values into data. */

#include "caller.h"

enum { MOST_LEVELS = 4, MOST_PARTS = 60, LONGEST_TEXT = 400, MOST_INSPECTED_ITEMS = 16 };
/* What is larger than a result may be is shown as a hash, up to these limits. */
enum { MOST_DIGESTED_PARTS = 1000, LONGEST_DIGESTED_TEXT = 20000, LETTERS_IN_PART = 100 };

typedef struct {
    Buffer *out;
    /* Whether it is for a search, which may follow pointers, and does with a part of the whole. */
    bool inspects;
    int parts;
    bool is_too_large;
    /* Whether a hash would not do: a part is left out, or is a real, which needs a tolerance. */
    bool has_no_digest;
} Showing;

static bool has_room(const Showing *showing) {
    return showing->parts <= (showing->inspects ? MOST_PARTS : MOST_DIGESTED_PARTS);
}

static size_t longest_text(const Showing *showing) {
    return showing->inspects ? LONGEST_TEXT : LONGEST_DIGESTED_TEXT;
}

static void put_integer(Buffer *out, long long value) {
    char digits[24], *first = digits + sizeof digits;
    unsigned long long rest = value < 0 ? -(unsigned long long)value : (unsigned long long)value;
    do *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    append(out, first, (size_t)(digits + sizeof digits - first));
}

static void show_bytes(Showing *showing, const unsigned char *bytes, size_t count) {
    showing->is_too_large |= count > LONGEST_TEXT;
    if (count > longest_text(showing)) {
        showing->has_no_digest = true;
        count = 0;
    }
    if (count > LONGEST_TEXT) showing->parts += (int)(count / LETTERS_IN_PART);
    put(showing->out, "{\"bytes\":[");
    for (size_t index = 0; index < count; index++) {
        separate(showing->out);
        put_integer(showing->out, bytes[index]);
    }
    put(showing->out, "]}");
}

/* As bytes, unless it is UTF-8 and ends within its room. */
static void show_text(Showing *showing, const char *text, size_t room) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t most = longest_text(showing), valid = 0, step;
    size_t length = strnlen(text, room <= most ? room : most + 1);
    while (valid < length && (step = sequence_length(bytes + valid, length - valid))) valid += step;
    if (valid == length && length < room && length <= LONGEST_TEXT) {
        quote_part(showing->out, text, length);
    } else {
        showing->is_too_large |= length == room;
        show_bytes(showing, bytes, length);
    }
}

static void show_real(Buffer *out, const Type *type, const void *at) {
    double real = type->size == sizeof(float)    ? *(const float *)at
                  : type->size == sizeof(double) ? *(const double *)at
                                                 : (double)*(const long double *)at;
    char digits[40];
    snprintf(digits, sizeof digits, isfinite(real) ? "%.14e" : "{\"real\":\"%f\"}", real);
    if (isfinite(real) && strtod(digits, NULL) != real) snprintf(digits, sizeof digits, "%.16e", real);
    put(out, digits);
}

static void show_integer(Buffer *out, const Type *type, const void *at) {
    long long value = load(type, at);
    const Part *member = type->kind == SNEAKPATH_ENUM ? type->parts : NULL;
    while (member && member->name && member->value != value) member++;
    char text[64] = {(char)value};
    if (member && member->name) {
        put(out, "{\"member\":[");
        quote(out, type->name);
        put(out, ",");
        quote(out, member->name);
        put(out, "]}");
    } else if (type->kind == SNEAKPATH_BOOL) {
        put(out, value ? "true" : "false");
    } else if (type->kind == SNEAKPATH_LETTER && 0 <= value && value < 0x80) {
        quote_part(out, text, 1);
    } else if (value < 0 && !type->is_signed) {
        snprintf(text, sizeof text, "{\"typed\":[\"unsigned\",\"%llu\"]}", (unsigned long long)value);
        put(out, text);
    } else {
        put_integer(out, value);
    }
}

static void show(Showing *showing, const Type *type, const void *at, int level);

static void show_items(Showing *showing, const Type *item, const char *at, size_t count, int level) {
    if (showing->inspects && count > MOST_INSPECTED_ITEMS) count = MOST_INSPECTED_ITEMS;
    put(showing->out, "[");
    for (size_t index = 0; index < count && has_room(showing); index++) {
        separate(showing->out);
        show(showing, item, at + index * item->size, level + 1);
    }
    put(showing->out, "]");
}

static void show_fields(Showing *showing, const Type *type, const char *at, int level) {
    put(showing->out, "{\"record\":[");
    for (const Part *part = type->parts; part->name; part++) {
        separate(showing->out);
        put(showing->out, "[");
        quote(showing->out, part->name);
        put(showing->out, ",");
        const void *place = part->variable ? (const void *)part->variable : at + part->value;
        show(showing, part->type, place, level + 1);
        put(showing->out, "]");
    }
    put(showing->out, "]}");
}

/* An inspection must not crash, so it follows only a pointer into the script's own memory. */
static void show_target(Showing *showing, const Type *item, const char *target, int level) {
    const Block *block = target ? block_of(target) : NULL;
    size_t room = block ? block->size - (size_t)(target - block->start) : SIZE_MAX;
    if (!target) {
        put(showing->out, "null");
    } else if (showing->inspects && (!block || block->is_freed || !item->size || room < item->size)) {
        put(showing->out, "true");
    } else if (block && block->is_freed && is_strict()) {
        crash("UseAfterFree", "the result points to memory that was freed");
    } else if (item->kind == SNEAKPATH_LETTER) {
        show_text(showing, target, room);
    } else if (showing->inspects && room / item->size > 1) {
        show_items(showing, item, target, room / item->size, level);
    } else {
        show(showing, item, target, level);
    }
}

static void show(Showing *showing, const Type *type, const void *at, int level) {
    showing->is_too_large |= ++showing->parts > MOST_PARTS;
    showing->has_no_digest |= type->kind == SNEAKPATH_REAL;
    if (!has_room(showing) || level >= MOST_LEVELS + showing->inspects) {
        showing->is_too_large = showing->has_no_digest = true;
        put(showing->out, "null");
        return;
    }
    const char *target;
    switch (type->kind) {
    case SNEAKPATH_UNKNOWN: put(showing->out, "null"); break;
    case SNEAKPATH_VOID: put(showing->out, "{\"void\":[]}"); break;
    case SNEAKPATH_REAL: show_real(showing->out, type, at); break;
    case SNEAKPATH_STRUCT: show_fields(showing, type, at, level); break;
    case SNEAKPATH_POINTER:
        memcpy(&target, at, sizeof target);
        show_target(showing, type->item, target, level);
        break;
    case SNEAKPATH_ARRAY:
        if (type->item->kind == SNEAKPATH_LETTER) {
            show_text(showing, at, type->size);
        } else {
            size_t count = type->item->size ? type->size / type->item->size : 0;
            show_items(showing, type->item, at, count, level);
        }
        break;
    default: show_integer(showing->out, type, at);
    }
}

/* Replaces what was shown from `start` on, if it is more than a result may hold. */
static void limit(const Showing *showing, size_t start) {
    if (!showing->is_too_large) return;
    /* FNV-1a. */
    unsigned long long hash = 0xcbf29ce484222325;
    for (size_t at = start; at < showing->out->length; at++) {
        hash = (hash ^ (unsigned char)showing->out->bytes[at]) * 0x100000001b3;
    }
    char digest[32];
    snprintf(digest, sizeof digest, ",\"digest\":\"%llx\"", hash);
    shorten(showing->out, start);
    put(showing->out, "{\"object\":{\"class\":\"data\"");
    if (!showing->has_no_digest && has_room(showing)) put(showing->out, digest);
    put(showing->out, "}}");
}
