/* What the files of the runtime share. They are compiled as one unit, from main.c. */

#ifndef SNEAKPATH_RUNTIME_H
#define SNEAKPATH_RUNTIME_H

#define _POSIX_C_SOURCE 200809L
/* For MAP_ANONYMOUS. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sneakpath_glue.h"

typedef enum { JSON_NULL, JSON_BOOL, JSON_INT, JSON_REAL, JSON_TEXT, JSON_LIST } JsonKind;

/* An object is a list whose items have keys. */
typedef struct sneakpath_json {
    JsonKind kind;
    const char *key, *text;
    /* Of a text, which may hold zeros. */
    size_t length;
    long long integer;
    double real;
    struct sneakpath_json *items;
    size_t count;
} Json;

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

/* Tells Sneakpath that the program cannot be tested, and exits. */
static _Noreturn void refuse(const char *subject, const char *reason);

#endif
