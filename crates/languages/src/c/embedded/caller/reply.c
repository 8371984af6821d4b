/* The reply to the present script. A worker fills it, and if that dies its parent finishes it. */

#include "caller.h"

/* No step gives half as much, so the buffers never move. */
enum { REPLY_BYTES = 8 << 20 };

static struct {
    /* Its place in the request. */
    size_t script;
    Buffer results, changes;
    /* How much of each belongs to steps that have ended. */
    size_t results_kept, changes_kept;
    bool uses_time, trusts_arguments;
    /* Whether the worker has left between two scripts. */
    bool is_retired;
    /* The signal that ended it, and the address that it was about. */
    int signal;
    uintptr_t fault;
} *shared;

static jmp_buf end_of_script;

static void open_reply(void) {
    int access = PROT_READ | PROT_WRITE;
    shared = mapped(sizeof *shared, access, MAP_SHARED);
    shared->results = (Buffer){mapped(REPLY_BYTES, access, MAP_SHARED), 0, REPLY_BYTES};
    shared->changes = (Buffer){mapped(REPLY_BYTES, access, MAP_SHARED), 0, REPLY_BYTES};
}

static void begin_step(void) {
    shared->results_kept = shared->results.length;
    shared->changes_kept = shared->changes.length;
    separate(&shared->results);
    if (shared->results.length + shared->changes.length > REPLY_BYTES / 2) misfit("it is too long");
}

/* Replaces the result of the last step that has begun. */
static void put_raised(const char *class, const char *message, const char *blame) {
    Buffer *out = &shared->results;
    shorten(out, shared->results_kept);
    shorten(&shared->changes, shared->changes_kept);
    separate(out);
    put(out, "{\"raised\":{\"class\":\"");
    put(out, class);
    put(out, "\",\"blame\":\"");
    put(out, blame);
    put(out, "\",\"message\":");
    quote_part(out, message, strnlen(message, 400));
    put(out, "}}");
}

static _Noreturn void stop(const char *class, const char *message, const char *blame) {
    if (!is_in_script) refuse("the program", message);
    put_raised(class, message, blame);
    _longjmp(end_of_script, 1);
}

static _Noreturn void crash(const char *class, const char *message) { stop(class, message, "crash"); }

static _Noreturn void misfit(const char *message) { stop("Misfit", message, "misfit"); }

static void send_reply(bool has_crashed) {
    if (sneakpath_next) sneakpath_next(has_crashed);
    fputs("{\"results\":[", replies);
    fwrite(shared->results.bytes, 1, shared->results.length, replies);
    fputs("],\"changes\":[", replies);
    fwrite(shared->changes.bytes, 1, shared->changes.length, replies);
    write_line(replies, shared->uses_time ? "],\"uses_time\":true}" : "]}");
    shared->results.length = shared->changes.length = 0;
    shared->results_kept = shared->changes_kept = 0;
    shared->uses_time = shared->trusts_arguments = false;
    shared->script++;
}
