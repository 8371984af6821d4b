/* Reads and writes JSON. Only Sneakpath writes the requests, so they are valid and compact. */

#include "runtime.h"

static void *resized(void *memory, size_t bytes) {
    memory = realloc(memory, bytes ? bytes : 1);
    if (!memory) abort();
    return memory;
}

/* The bytes are always followed by a zero. */
static void append(Buffer *buffer, const char *bytes, size_t length) {
    if (buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->length + length) + 64;
        buffer->bytes = resized(buffer->bytes, buffer->capacity);
    }
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    buffer->bytes[buffer->length] = '\0';
}

static void put(Buffer *buffer, const char *text) { append(buffer, text, strlen(text)); }

static void shorten(Buffer *buffer, size_t length) {
    buffer->length = length;
    put(buffer, "");
}

/* Writes the comma that comes before an item or a field, if one has to. */
static void separate(Buffer *buffer) {
    if (buffer->length && !strchr("[{:", buffer->bytes[buffer->length - 1])) put(buffer, ",");
}

/* The length of the UTF-8 sequence that starts here, or 0 if it is not valid. */
static size_t sequence_length(const unsigned char *at, size_t left) {
    if (*at < 0x80) return 1;
    size_t length = *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF5 ? 4 : 0;
    if (!length || length > left) return 0;
    for (size_t index = 1; index < length; index++) {
        if ((at[index] & 0xC0) != 0x80) return 0;
    }
    bool is_overlong = (*at == 0xE0 && at[1] < 0xA0) || (*at == 0xF0 && at[1] < 0x90);
    bool is_no_letter = (*at == 0xED && at[1] > 0x9F) || (*at == 0xF4 && at[1] > 0x8F);
    return is_overlong || is_no_letter ? 0 : length;
}

static void quote_part(Buffer *buffer, const char *text, size_t length) {
    put(buffer, "\"");
    size_t plain = 0;
    for (size_t at = 0; at < length;) {
        unsigned char byte = (unsigned char)text[at];
        size_t size = sequence_length((const unsigned char *)text + at, length - at);
        if (size && byte >= ' ' && byte != '"' && byte != '\\') {
            at += size;
            continue;
        }
        char escape[8];
        snprintf(escape, sizeof escape, "\\u%04x", size ? byte : 0xFFFDu);
        append(buffer, text + plain, at - plain);
        put(buffer, escape);
        plain = ++at;
    }
    append(buffer, text + plain, length - plain);
    put(buffer, "\"");
}

static void quote(Buffer *buffer, const char *text) { quote_part(buffer, text, strlen(text)); }

/* Unescapes in place. Sneakpath writes \u only for control characters. */
static const char *read_text(char **at, size_t *length) {
    static const char escapes[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char *start = *at + 1, *from = start, *to = start;
    for (; *from != '"'; from++) {
        if (*from != '\\') {
            *to++ = *from;
        } else if (*++from == 'u') {
            char digits[] = {from[3], from[4], '\0'};
            *to++ = (char)strtol(digits, NULL, 16);
            from += 4;
        } else {
            const char *escape = strchr(escapes, *from);
            *to++ = escape ? meanings[escape - escapes] : *from;
        }
    }
    *to = '\0';
    *length = (size_t)(to - start);
    *at = from + 1;
    return start;
}

/* The result points into the text that it was read from. */
static Json read_json(char **at) {
    Json value = {0};
    char first = **at;
    if (first == '"') {
        value.kind = JSON_TEXT;
        value.text = read_text(at, &value.length);
    } else if (first == '[' || first == '{') {
        value.kind = JSON_LIST;
        size_t capacity = 0, key_length;
        for (++*at; **at != ']' && **at != '}'; *at += strspn(*at, ", ")) {
            const char *key = first == '{' ? read_text(at, &key_length) : NULL;
            *at += strspn(*at, ": ");
            if (value.count == capacity) {
                capacity = 2 * capacity + 2;
                value.items = resized(value.items, capacity * sizeof(Json));
            }
            value.items[value.count] = read_json(at);
            value.items[value.count++].key = key;
        }
        ++*at;
    } else if (first && strchr("tfn", first)) {
        value.kind = first == 'n' ? JSON_NULL : JSON_BOOL;
        value.real = (double)(value.integer = first == 't');
        *at += first == 'f' ? strlen("false") : strlen("true");
    } else {
        char *start = *at;
        value.kind = JSON_INT;
        value.real = (double)(value.integer = strtoll(start, at, 10));
        if (*at == start) refuse("a request", "is not JSON");
        if (**at == '.' || **at == 'e' || **at == 'E') {
            value.kind = JSON_REAL;
            value.real = strtod(start, at);
        }
    }
    return value;
}

static void free_json(Json *value) {
    for (size_t index = 0; index < value->count; index++) free_json(&value->items[index]);
    free(value->items);
}

static const Json absent;

static const Json *field(const Json *object, const char *key) {
    for (size_t index = 0; index < object->count; index++) {
        if (!strcmp(object->items[index].key, key)) return &object->items[index];
    }
    return &absent;
}

static bool has_op(const Json *request, const char *op) {
    return !strcmp(field(request, "op")->text, op);
}
