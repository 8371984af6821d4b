/* Turns data into C values. */

#include "caller.h"

static void must_fit(bool fits) {
    if (!fits) misfit("an argument does not fit its type");
}

static long long load(const Type *type, const void *at) {
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } copy = {0};
    size_t size = type->size;
    memcpy(&copy, at, size);
    uint64_t bits = size == 1 ? copy.one : size == 2 ? copy.two : size == 4 ? copy.four : copy.eight;
    uint64_t sign = type->is_signed ? (uint64_t)1 << (8 * size - 1) : 0;
    return (long long)((bits ^ sign) - sign);
}

static void store(const Type *type, void *at, long long value) {
    if (type->size == 1) *(uint8_t *)at = (uint8_t)value;
    if (type->size == 2) *(uint16_t *)at = (uint16_t)value;
    if (type->size == 4) *(uint32_t *)at = (uint32_t)value;
    if (type->size == 8) memcpy(at, &value, sizeof value);
    must_fit(load(type, at) == value && (type->is_signed || value >= 0));
}

/* What is in `{"tag":...}`, or null. */
static const Json *tagged(const Json *datum, const char *tag) {
    bool has_tag = datum->count == 1 && datum->items->key && !strcmp(datum->items->key, tag);
    return has_tag ? datum->items : NULL;
}

static bool is_list(const Json *datum) {
    return datum->kind == JSON_LIST && !(datum->count && datum->items->key);
}

static size_t text_length(const Json *datum) {
    must_fit(datum->kind == JSON_TEXT && strlen(datum->text) == datum->length);
    return datum->length;
}

static const Part *part_named(const Type *type, const char *name) {
    const Part *part = type->parts;
    while (part->name && strcmp(part->name, name)) part++;
    must_fit(part->name);
    return part;
}

static void take_real(const Type *type, void *at, const Json *datum) {
    const Json *word = tagged(datum, "real");
    must_fit(word || datum->kind == JSON_REAL || datum->kind == JSON_INT);
    double real = word ? strtod(word->text, NULL) : datum->real;
    if (type->size == sizeof(float)) {
        must_fit(word || fabs(real) <= FLT_MAX);
        *(float *)at = (float)real;
    } else if (type->size == sizeof(double)) {
        *(double *)at = real;
    } else {
        *(long double *)at = real;
    }
}

/* The memory is zeroed. The only arrays and pointers within a datum are texts. */
static void take(const Type *type, void *at, const Json *datum) {
    const Json *inner;
    switch (type->kind) {
    case SNEAKPATH_BOOL:
    case SNEAKPATH_INTEGER:
        must_fit(datum->kind == (type->kind == SNEAKPATH_BOOL ? JSON_BOOL : JSON_INT));
        store(type, at, datum->integer);
        break;
    case SNEAKPATH_LETTER:
        must_fit(datum->kind == JSON_TEXT && datum->length == 1);
        store(type, at, *datum->text);
        break;
    case SNEAKPATH_ENUM:
        must_fit((inner = tagged(datum, "member")));
        store(type, at, part_named(type, inner->items[1].text)->value);
        break;
    case SNEAKPATH_REAL: take_real(type, at, datum); break;
    case SNEAKPATH_ARRAY:
        must_fit(text_length(datum) < type->size);
        strcpy(at, datum->text);
        break;
    case SNEAKPATH_POINTER:
        if (datum->kind == JSON_NULL) break;
        *(char **)at = argument_room(text_length(datum) + 1);
        strcpy(*(char **)at, datum->text);
        break;
    case SNEAKPATH_STRUCT:
        must_fit((inner = tagged(datum, "record")));
        for (size_t index = 0; index < inner->count; index++) {
            const Json *pair = inner->items[index].items;
            const Part *part = part_named(type, pair[0].text);
            take(part->type, (char *)at + part->value, &pair[1]);
        }
        break;
    default: must_fit(false);
    }
}
