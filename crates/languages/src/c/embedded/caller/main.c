/* Runs scripts of calls on a C program. Embedded in Sneakpath; needs C11 and POSIX.

   This process never runs the program. A forked worker takes the scripts of one request, and where
   it dies, another goes on with the next. */

#include "caller.h"

/* One unit keeps all but the names with the prefix away from the user's program. */
#include "../driver/channel.c"
#include "../driver/json.c"
#include "reply.c"
#include "memory.c"
#include "arguments.c"
#include "results.c"
#include "stand_ins.c"
#include "script.c"

enum {
    /* The runtime of mutation ends a script with this status. */
    OVERRUN_STATUS = 125,
    /* A fork is quicker than a copy of more. */
    MOST_RESTORED_BYTES = 1 << 20,
    NULL_PAGE_BYTES = 4096
};

static _Noreturn void refuse(const char *subject, const char *reason) {
    fprintf(stderr, "%s: %s\n", subject, reason);
    _exit(EXIT_FAILURE);
}

/* All static variables of the executable, the caller's own too. Empty if they cannot be put back. */
static Buffer statics(void) {
#ifdef __linux__
    extern char __data_start[] __attribute__((weak)), _end[] __attribute__((weak));
    /* A sanitizer guards the gaps between variables, and a static library's state is among them. */
    extern char __asan_init[] __attribute__((weak)), _DYNAMIC[] __attribute__((weak));
    size_t size = (uintptr_t)_end - (uintptr_t)__data_start;
    if (!sneakpath_isolates && !__asan_init && _DYNAMIC && size <= MOST_RESTORED_BYTES) {
        return (Buffer){__data_start, size, size};
    }
#endif
    return (Buffer){0};
}

static void note_signal(int signal, siginfo_t *details, void *context) {
    (void)context;
    shared->signal = signal;
    shared->fault = (uintptr_t)details->si_addr;
    _exit(EXIT_FAILURE);
}

/* With a stack of its own, for endless recursion. It also spares the time of a core dump. */
static void catch_signals(char *stack, size_t size) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    struct sigaction action = {.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = size}, NULL);
    for (size_t at = 0; at < sizeof signals / sizeof *signals; at++) sigaction(signals[at], &action, NULL);
}

static _Noreturn void work(const Json *scripts) {
    char signal_stack[1 << 16];
    catch_signals(signal_stack, sizeof signal_stack);
    pthread_atfork(refuse_fork, NULL, NULL);
    Buffer live = shared->script + 1 < scripts->count ? statics() : (Buffer){0};
    char *saved = live.bytes ? memcpy(resized(NULL, live.length), live.bytes, live.length) : NULL;
    do {
        /* Each test has a fresh process, and so the same numbers, but other systems have others. */
        if (is_disturbed) srand(2 + (unsigned)getpid());
        errno = 0;
        run_script(&scripts->items[shared->script]);
        if (saved) memcpy(live.bytes, saved, live.length);
        __asm__ volatile("" : : : "memory");
        send_reply(false);
    } while (saved && shared->script < scripts->count);
    shared->is_retired = true;
    _exit(EXIT_SUCCESS);
}

static void explain_death(int status) {
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : shared->signal;
    bool is_null = shared->fault < NULL_PAGE_BYTES;
    char message[64];
    if (!signal && WEXITSTATUS(status) == OVERRUN_STATUS && sneakpath_next) {
        put_raised("Endless", "it does not end", "endless");
    } else if (!signal) {
        snprintf(message, sizeof message, "it ends the process with status %d", WEXITSTATUS(status));
        put_raised("Exit", message, "crash");
    } else if (signal != SIGSEGV && signal != SIGBUS) {
        put_raised(signal == SIGABRT ? "Abort" : "Signal", strsignal(signal), "crash");
    } else if (shared->trusts_arguments && is_strict() && !is_null) {
        put_raised("Misfit", "its arguments lead it outside an array", "misfit");
    } else {
        put_raised("SegmentationFault", "it uses memory that is not its own", "crash");
    }
}

static void run_scripts(const Json *scripts) {
    if (sneakpath_next) sneakpath_next(false);
    for (shared->script = 0; shared->script < scripts->count;) {
        int status = shared->signal = shared->is_retired = 0;
        pid_t worker = fork();
        if (worker < 0) refuse("fork", strerror(errno));
        if (!worker) work(scripts);
        while (waitpid(worker, &status, 0) < 0 && errno == EINTR) continue;
        if (shared->is_retired) continue;
        explain_death(status);
        send_reply(true);
    }
}

/* Before the constructors of the program, which may read the clock. */
__attribute__((constructor(102))) static void prepare(void) {
    is_disturbed = getenv("SNEAKPATH_DISTURBED");
    open_reply();
    open_arena();
    given = mapped(MOST_STEPS * sizeof(Given), PROT_READ | PROT_WRITE, MAP_PRIVATE);
}

int main(void) {
    /* What the program prints is no result, and would only cost time. */
    if (!freopen("/dev/null", "w", stdout)) refuse("/dev/null", strerror(errno));
    for (char *line; (line = read_line(requests)); free(line)) {
        char *at = line;
        Json request = read_json(&at);
        if (has_op(&request, "list")) {
            write_line(replies, sneakpath_catalogue);
        } else {
            run_scripts(field(&request, "scripts"));
        }
        free_json(&request);
    }
    _exit(EXIT_SUCCESS);
}
