/* Runs the test of the given number, or all as TAP, each in a child. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "traps.h"

static int passes(int test) {
    switch (test) {
    case 1: return constants(2) == 21 && constants(5) == 29;
    case 2: return macros(3) == 15;
    case 3: return jumps(5) == 3 && jumps(-1) == 0;
    case 4: return depth(3) == 3;
    case 5: return length(NULL) == 0 && length("ab") == 2;
    case 6: return hog(2) == 2;
    default: return halved(7) == 3;
    }
}

int main(int argc, char **argv) {
    int test, status;
    if (argc > 1) return !passes(atoi(argv[1]));
    for (test = 1; test <= 7; test++) {
        if (!fork()) _exit(!passes(test));
        wait(&status);
        printf("%s %d\n", status ? "not ok" : "ok", test);
    }
    puts("1..7");
    return 0;
}
