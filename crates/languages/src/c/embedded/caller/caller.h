/* What the files of the caller share. They are compiled as one unit, from main.c. */

#ifndef SNEAKPATH_CALLER_H
#define SNEAKPATH_CALLER_H

#include "../driver/runtime.h"

#include <float.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#include "sneakpath_tables.h"

typedef sneakpath_type Type;
typedef sneakpath_part Part;
typedef sneakpath_parameter Parameter;
typedef sneakpath_function Function;

/* The runtime of mutation has these too. Without it they stay as they are. */
__attribute__((weak)) void (*sneakpath_next)(int last_test_crashed) = 0;
__attribute__((weak)) int sneakpath_may_be_mutant = 0;

/* Whether this is the process in which all that no test may rely on is different. */
static bool is_disturbed;
static bool is_in_script;

/* A test that relies on undefined behaviour is worthless, so the original is stopped where that can
   be seen. A mutant goes on, since a test would not stop it either. */
static bool is_strict(void) { return is_disturbed || !sneakpath_may_be_mutant; }

/* Each ends the script. */
static _Noreturn void crash(const char *class, const char *message);
static _Noreturn void misfit(const char *message);

static void *mapped(size_t bytes, int protection, int sharing) {
    void *memory = mmap(NULL, bytes, protection, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) refuse("mmap", strerror(errno));
    return memory;
}

#endif
