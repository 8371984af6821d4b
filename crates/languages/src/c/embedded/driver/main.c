/* Serves a C program over the adapter protocol. Embedded in Sneakpath; needs C11 and POSIX. */

#include "runtime.h"

/* One unit keeps every name but those of sneakpath_glue.h away from the user's program. */
#include "channel.c"
#include "json.c"
#include "arguments.c"
#include "results.c"
#include "handles.c"
#include "subject.c"

#define OFFERS "\"protocol\":1,\"batch\":true,\"unobserved\":true,\"clean_up\":true"

/* The constructor's, from the greeting. */
static const Json *reset_arguments = &absent;

static _Noreturn void refuse(const char *subject, const char *reason) {
    Buffer message = {0}, reply = {0};
    put(&message, "`");
    put(&message, subject);
    put(&message, "` ");
    put(&message, reason);
    put(&reply, "{\"harness_error\":");
    quote(&reply, message.bytes);
    put(&reply, "}");
    write_line(replies, reply.bytes);
    _exit(EXIT_FAILURE);
}

/* What a copy of the process sends back as it exits, once its work is done. */
static FILE *way_back;
static const char *last_words;

/* Runs after the exit handlers that the test has added. The older ones and the destructors belong
   to the original process. */
static void leave_copy(void) {
    if (!last_words) return;
    fflush(stdout);
    write_line(way_back, last_words);
    _exit(EXIT_SUCCESS);
}

/* Gives the line that `work` makes. Where tests are isolated, a copy of this process does the
   work, and if the copy dies, this process dies in the same way. */
static char *isolated(char *(*work)(const void *), const void *task) {
    if (!program->isolates) return work(task);
    int ends[2], status = 0;
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0) refuse("fork", strerror(errno));
    FILE *line_end = private_copy(ends[!child], child ? "r" : "w");
    close(ends[0]);
    close(ends[1]);
    if (!child) {
        if (atexit(leave_copy)) abort();
        char *line = work(task);
        drop_objects();
        way_back = line_end;
        last_words = line ? line : "";
        exit(EXIT_SUCCESS);
    }
    char *line = read_line(line_end);
    fclose(line_end);
    waitpid(child, &status, 0);
    if (line && *line) return line;
    if (line) {
        free(line);
        return NULL;
    }
    if (WIFSIGNALED(status)) raise(WTERMSIG(status));
    _exit(WEXITSTATUS(status));
}

typedef struct {
    const Call *calls;
    const Json *steps;
} Test;

static char *replies_to_test(const void *task) {
    const Test *test = task;
    Buffer reply = {0};
    run_test(reset_arguments, test->calls, test->steps, &reply);
    return reply.bytes;
}

static void answer(const Json *request, Buffer *reply) {
    if (has_op(request, "check")) {
        check_state(field(request, "state")->text, reply);
        return;
    }
    if (has_op(request, "clean_up")) {
        clean_up(reset_arguments);
        /* A copy of the process cleans up by exiting, and the original answers. */
        if (sneakpath_next || !program->isolates) put(reply, "{}");
        return;
    }
    Call call = prepare(request);
    if (field(request, "instance")->integer == 2) {
        perform_aside(reset_arguments, &call, reply);
    } else {
        perform(&call, reply);
    }
}

/* Gives the first request that is no part of the present test. */
static char *answer_steps(void (*answer)(const Json *, Buffer *)) {
    for (char *line; (line = read_line(requests)); free(line)) {
        char *copy = strdup(line), *at = copy;
        Json request = read_json(&at);
        Buffer reply = {0};
        if (!has_op(&request, "reset") && !has_op(&request, "run")) answer(&request, &reply);
        free_json(&request);
        free(copy);
        if (!reply.bytes) return line;
        write_line(replies, reply.bytes);
        free(reply.bytes);
    }
    return NULL;
}

/* Answers a reset and the steps that follow. Gives the first request that is none of them. */
static char *serve_steps(const void *unused) {
    (void)unused;
    reset_subject(reset_arguments);
    write_line(replies, "{}");
    return answer_steps(answer);
}

#include "mutants.c"

static void serve_batch(const Json *request) {
    const Json *written = field(request, "calls"), *tests = field(request, "tests");
    Call *calls = resized(NULL, written->count * sizeof(Call));
    for (size_t index = 0; index < written->count; index++) {
        calls[index] = prepare(&written->items[index]);
    }
    for (size_t index = 0; index < tests->count; index++) {
        Test test = {calls, &tests->items[index]};
        char *line = sneakpath_next ? replies_from_child(&test) : isolated(replies_to_test, &test);
        write_line(replies, line);
        free(line);
    }
    free(calls);
}

/* A leak checker would report the greeting, and the texts that the driver never frees. */
__attribute__((weak)) int __lsan_is_turned_off(void) { return 1; }

int main(void) {
    char *greeting_line = read_line(requests);
    if (!greeting_line) return EXIT_SUCCESS;
    Json greeting = read_json(&greeting_line);
    reset_arguments = field(field(&greeting, "driver"), "arguments");
    write_line(replies, has_objects() ? "{" OFFERS ",\"instances\":true}" : "{" OFFERS "}");
    for (char *line = read_line(requests), *next; line; line = next) {
        char *at = line;
        Json request = read_json(&at);
        if (has_op(&request, "run")) {
            serve_batch(&request);
            next = read_line(requests);
        } else if (has_op(&request, "reset")) {
            next = sneakpath_next ? serve_steps_in_child() : isolated(serve_steps, NULL);
        } else if (has_op(&request, "clean_up")) {
            write_line(replies, "{}");
            next = read_line(requests);
        } else {
            refuse(field(&request, "op")->text, "must follow a reset");
        }
        free_json(&request);
        free(line);
    }
    drop_objects();
    /* With mutants, this process has run no test. */
    if (sneakpath_next) _exit(EXIT_SUCCESS);
    return EXIT_SUCCESS;
}
