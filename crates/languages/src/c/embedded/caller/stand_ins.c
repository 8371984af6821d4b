/* Takes the place of parts of the library. All are weak, so that the program may have its own.
   Labels give them their names, which the headers have declared with all sorts of types. */

#include "caller.h"

#define QUOTED(text) #text
#define LABEL(prefix, name) __asm__(QUOTED(prefix) #name)
#define STAND_IN(result, name, parameters)                                                       \
    __attribute__((weak)) result sneakpath_##name parameters LABEL(__USER_LABEL_PREFIX__, name); \
    result sneakpath_##name parameters

#define REFUSED(name) \
    STAND_IN(void, name, (void)) { misfit("it calls `" #name "`, which no test should"); }

/* clang-format off */
REFUSED(fopen) REFUSED(fopen64) REFUSED(open) REFUSED(open64) REFUSED(__open_2) REFUSED(creat)
REFUSED(tmpfile) REFUSED(mkstemp) REFUSED(mkdtemp) REFUSED(opendir) REFUSED(mkdir) REFUSED(rmdir)
REFUSED(remove) REFUSED(unlink) REFUSED(rename) REFUSED(link) REFUSED(symlink) REFUSED(truncate)
REFUSED(chmod) REFUSED(chown) REFUSED(chdir) REFUSED(setenv) REFUSED(putenv) REFUSED(unsetenv)
REFUSED(system) REFUSED(popen) REFUSED(posix_spawn) REFUSED(posix_spawnp) REFUSED(vfork)
REFUSED(execl) REFUSED(execlp) REFUSED(execv) REFUSED(execvp) REFUSED(execve) REFUSED(daemon)
REFUSED(kill) REFUSED(killpg) REFUSED(alarm) REFUSED(pause) REFUSED(socket) REFUSED(getaddrinfo)
REFUSED(sleep) REFUSED(usleep) REFUSED(nanosleep) REFUSED(clock_nanosleep) REFUSED(pthread_create)
REFUSED(getchar) REFUSED(scanf) REFUSED(__isoc99_scanf) REFUSED(__isoc23_scanf)
REFUSED(read) REFUSED(write) REFUSED(dup) REFUSED(ioctl) REFUSED(execle) REFUSED(execvpe)
REFUSED(stat) REFUSED(stat64) REFUSED(lstat) REFUSED(lstat64) REFUSED(access) REFUSED(readlink)
REFUSED(realpath) REFUSED(getcwd) REFUSED(unlinkat) REFUSED(renameat) REFUSED(mkdirat)
REFUSED(mkfifo) REFUSED(shm_open) REFUSED(shm_unlink)
/* clang-format on */

STAND_IN(char *, getenv, (const char *name)) {
    extern char **environ;
    if (is_in_script) misfit("it calls `getenv`, which no test should");
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++) {
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
    }
    return NULL;
}

static void refuse_fork(void) { misfit("it calls `fork`, which no test should"); }

STAND_IN(void, __assert_fail, (const char *condition)) { crash("AssertionFailure", condition); }

/* The compiler calls these where it has found undefined behaviour. */
#define UNDEFINED(name, class, message)                  \
    STAND_IN(void, __ubsan_handle_##name, (void)) {      \
        if (is_in_script && is_strict()) crash(class, message); \
    }

UNDEFINED(add_overflow, "Overflow", "a signed sum overflows")
UNDEFINED(sub_overflow, "Overflow", "a signed difference overflows")
UNDEFINED(mul_overflow, "Overflow", "a signed product overflows")
UNDEFINED(negate_overflow, "Overflow", "a negation overflows")
UNDEFINED(float_cast_overflow, "Overflow", "a real does not fit the integer that it is cast to")
UNDEFINED(divrem_overflow, "DivisionError", "a division is by zero, or overflows")
UNDEFINED(shift_out_of_bounds, "ShiftError", "a shift is negative, or wider than its type")
UNDEFINED(out_of_bounds, "IndexOutOfBounds", "an index is outside its array")
UNDEFINED(vla_bound_not_positive, "IndexOutOfBounds", "the length of an array is not positive")

/* Milliseconds since the script began. */
static long long elapsed;

/* Since 1970. Tests run by the real clock, so the disturbed process has another time. */
static long long milliseconds(void) {
    shared->uses_time = true;
    return 946684800000 + elapsed + (is_disturbed ? 987654321123 : 0);
}

STAND_IN(time_t, time, (time_t *copy)) {
    time_t seconds = (time_t)(milliseconds() / 1000);
    return copy ? *copy = seconds : seconds;
}

STAND_IN(clock_t, clock, (void)) {
    return (clock_t)(milliseconds() % 100000000 * (CLOCKS_PER_SEC / 1000));
}

STAND_IN(int, gettimeofday, (struct timeval *now)) {
    if (now) *now = (struct timeval){milliseconds() / 1000, milliseconds() % 1000 * 1000};
    return 0;
}

STAND_IN(int, clock_gettime, (clockid_t which, struct timespec *now)) {
    (void)which;
    *now = (struct timespec){milliseconds() / 1000, milliseconds() % 1000 * 1000000};
    return 0;
}
