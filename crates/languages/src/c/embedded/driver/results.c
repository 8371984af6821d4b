/* Turns results into JSON. */

#include "runtime.h"

/* What the function that is being called gave, as items of JSON with commas between them. */
static struct {
    Buffer items;
    /* The exception that a status stood for. */
    const char *error;
    /* Outputs and states are texts: one a line, and none for a null pointer. */
    bool wants_texts;
} given;

static void put_key(Buffer *buffer, const char *key) {
    separate(buffer);
    quote(buffer, key);
    put(buffer, ":");
}

static void give_part(const char *text, size_t length, bool is_text) {
    separate(&given.items);
    (is_text || given.wants_texts ? quote_part : append)(&given.items, text, length);
}

static void give(const char *text, bool is_text) { give_part(text, strlen(text), is_text); }

/* What fits no type of a model, in words that need no escaping. */
static void give_foreign(const char *description) {
    char object[100];
    snprintf(object, sizeof object, "{\"foreign\":\"%s\"}", description);
    give(object, false);
}

void sneakpath_give_null(void) { give("null", false); }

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

int sneakpath_throws(long long status, const sneakpath_enumerator *exceptions) {
    while (exceptions->name && exceptions->value != status) exceptions++;
    given.error = exceptions->name;
    return given.error != NULL;
}

int sneakpath_open_list(long long length, long long capacity) {
    if (length >= 0 && length <= capacity) {
        if (!given.wants_texts) give("[", false);
        return true;
    }
    char text[64];
    snprintf(text, sizeof text, "a list of length %lld", length);
    if (given.wants_texts) give(text, true);
    if (!given.wants_texts) give_foreign(text);
    return false;
}

void sneakpath_close_list(void) {
    if (!given.wants_texts) put(&given.items, "]");
}

void sneakpath_open_record(void) { give("{", false); }

void sneakpath_give_name(const char *field) { put_key(&given.items, field); }

void sneakpath_close_record(void) { put(&given.items, "}"); }

static void put_given(Buffer *buffer) {
    if (given.wants_texts) put(buffer, "[");
    put(buffer, given.items.length || given.wants_texts ? given.items.bytes : "null");
    if (given.wants_texts) put(buffer, "]");
}
