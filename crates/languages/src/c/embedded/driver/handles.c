/* Keeps the pointers and structs that the program gives out as handles, until the next reset. */

#include "runtime.h"

typedef struct {
    void *bytes;
    size_t size;
    /* Whether it is a pointer that the program has asked to free. */
    bool is_freed;
} Handle;

static struct {
    Handle *all;
    size_t count;
} handles;

/* The count, if it is not known. */
static size_t find_handle(const void *bytes, size_t size) {
    size_t at = 0;
    for (; at < handles.count; at++) {
        if (handles.all[at].size == size && !memcmp(handles.all[at].bytes, bytes, size)) break;
    }
    return at;
}

static void spell_token(char token[static 32], size_t at) {
    snprintf(token, 32, "<handle %zu>", at + 1);
}

void sneakpath_give_handle(const void *handle, long long bytes) {
    size_t size = (size_t)bytes, at = find_handle(handle, size);
    if (at == handles.count) {
        handles.all = resized(handles.all, ++handles.count * sizeof(Handle));
        handles.all[at] = (Handle){memcpy(resized(NULL, size), handle, size), size, false};
    }
    char token[32];
    spell_token(token, at);
    give(token, true);
}

void sneakpath_take_handle(void *handle, long long bytes, const Json *token) {
    for (size_t at = 0; token->kind == JSON_TEXT && at < handles.count; at++) {
        char own[32];
        spell_token(own, at);
        if (!strcmp(own, token->text) && handles.all[at].size == (size_t)bytes) {
            memcpy(handle, handles.all[at].bytes, (size_t)bytes);
            return;
        }
    }
    refuse(callee, "takes a handle of another type than the one that was given out");
}

/* The program's `free`, if it has pointers as handles. Their memory is held back, since `malloc`
   would give the same address for the next one. */
void sneakpath_free(void *memory) {
    size_t at = find_handle(&memory, sizeof memory);
    if (at == handles.count) {
        free(memory);
    } else if (handles.all[at].is_freed) {
        fputs("a handle was freed twice\n", stderr);
        abort();
    } else {
        handles.all[at].is_freed = true;
    }
}

static void forget_handles(void) {
    while (handles.count) {
        Handle *handle = &handles.all[--handles.count];
        if (handle->is_freed) free(*(void **)handle->bytes);
        free(handle->bytes);
    }
}
