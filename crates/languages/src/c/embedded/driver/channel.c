/* The lines to and from Sneakpath. */

#include "runtime.h"

static FILE *requests, *replies;

static FILE *private_copy(int descriptor, const char *mode) {
    FILE *copy = fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), mode);
    if (!copy) abort();
    return copy;
}

/* Moves the protocol off descriptors 0 and 1, before any constructor of the program can print. */
__attribute__((constructor(101))) static void take_channel(void) {
    requests = private_copy(STDIN_FILENO, "r");
    replies = private_copy(STDOUT_FILENO, "w");
    if (!freopen("/dev/null", "r", stdin) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) abort();
    /* What the program printed just before a crash matters most. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
}

static void write_line(FILE *file, const char *line) {
    if (fputs(line, file) < 0 || fputc('\n', file) < 0 || fflush(file)) _exit(EXIT_FAILURE);
}

/* The caller frees the line. It is null at the end of the file. */
static char *read_line(FILE *file) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    if (length <= 0) {
        free(line);
        return NULL;
    }
    line[length - 1] = '\0';
    return line;
}
