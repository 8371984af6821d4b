/* Serves a program that holds mutants. One may corrupt any memory, or leave a static variable that
   the reset forgets, so each test runs in a child of this process, which never runs the program. */

#include "runtime.h"

/* What a child leaves for its parent, even if it dies. */
static struct {
    size_t steps, length;
    bool is_done;
    /* More than Sneakpath takes in one line. */
    char text[17 << 20];
} *legacy;

static bool has_crashed;

static const char CRASH_REPLY[] = "{\"error\":\"ProcessEnded: the program crashed or exited\"}";

static void answer_with_crash(const Json *request, Buffer *reply) {
    (void)request;
    put(reply, CRASH_REPLY);
}

static void bequeath(const char *text) {
    size_t length = strlen(text);
    if (length >= sizeof legacy->text - legacy->length) abort();
    memcpy(legacy->text + legacy->length, text, length);
    legacy->length += length;
}

/* Starts a test. It is true in the child, and false in the parent once the child has ended. */
static bool is_child(void) {
    if (!legacy) {
        int sharing = MAP_SHARED | MAP_ANONYMOUS;
        legacy = mmap(NULL, sizeof *legacy, PROT_READ | PROT_WRITE, sharing, -1, 0);
        if (legacy == MAP_FAILED) refuse("mmap", strerror(errno));
    }
    legacy->steps = legacy->length = 0;
    legacy->is_done = false;
    sneakpath_next(has_crashed);
    pid_t child = fork();
    if (child < 0) refuse("fork", strerror(errno));
    if (!child) return true;
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
    has_crashed = !legacy->is_done;
    legacy->text[legacy->length % sizeof legacy->text] = '\0';
    return false;
}

/* The steps that the child did not live to answer fail. */
static char *replies_from_child(const Test *test) {
    size_t count = test->steps->count;
    Buffer reply = {0};
    if (is_child()) {
        reset_subject(reset_arguments);
        for (size_t index = 0; index < count; index++) {
            shorten(&reply, 0);
            perform(&test->calls[test->steps->items[index].integer], &reply);
            /* A crash in freeing the object counts against the last step. */
            if (index + 1 == count) clean_up(reset_arguments);
            if (index) bequeath(",");
            bequeath(reply.bytes);
            legacy->steps++;
        }
        legacy->is_done = true;
        _exit(EXIT_SUCCESS);
    }
    put(&reply, "[");
    put(&reply, legacy->text);
    for (size_t index = legacy->steps; index < count; index++) {
        separate(&reply);
        put(&reply, CRASH_REPLY);
    }
    put(&reply, "]");
    return reply.bytes;
}

/* As serve_steps. */
static char *serve_steps_in_child(void) {
    if (is_child()) {
        reset_subject(reset_arguments);
        legacy->steps++;
        write_line(replies, "{}");
        char *line = answer_steps(answer);
        if (line) bequeath(line);
        legacy->is_done = true;
        _exit(EXIT_SUCCESS);
    }
    if (!has_crashed) return legacy->length ? strdup(legacy->text) : NULL;
    /* Only a step can fail a test, so a crash in the reset waits for the first. */
    write_line(replies, legacy->steps ? CRASH_REPLY : "{}");
    return answer_steps(answer_with_crash);
}
