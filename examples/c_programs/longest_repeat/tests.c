/* The expected values are from searching for every substring in Python. */

#include "longest_repeat.c"

#include <stdio.h>
#include <string.h>

static const struct test {
    const char *name;
    const char *text;
    int length, start;
} cases[] = {
    {"t01", "", 0, 0},
    {"t02", "a", 0, 0},
    {"t03", "aa", 1, 0},
    {"t04", "ab", 0, 0},
    {"t05", "aaa", 2, 0},
    {"t06", "aba", 1, 0},
    {"t07", "abb", 1, 1},
    {"t08", "abab", 2, 0},
    {"t09", "abcd", 0, 0},
    {"t10", "aabb", 1, 0},
    {"t11", "banana", 3, 1},
    {"t12", "mississippi", 4, 1},
    {"t13", "abcabcabc", 6, 0},
    {"t14", "to be or not to be", 5, 0},
    {"t15", "baaccbbab", 2, 0},
    {"t16", "cddbbb", 2, 3},
    {"t17", "babbaa", 2, 0},
    {"t18", "bbbaabb", 2, 0},
    {"t19", "aacdbcc", 1, 0},
    {"t20", "aaabb", 2, 0},
    {"t21", "abaaaaaaa", 6, 2},
    {"t22", "abaddad", 2, 2},
    {"t23", "cdbccc", 2, 3},
    {"t24", "cbdccacaab", 2, 4},
    {"t25", "bbcb", 1, 0},
    {"t26", "cacbb", 1, 0},
    {"t27", "cabcadadaddb", 4, 4},
    {"t28", "accbca", 1, 0},
    {"t29", "baca", 1, 1},
    {"t30", "daabcbbbbadc", 3, 5},
    {"t31", "ddcc", 1, 0},
    {"t32", "accbccacabba", 2, 0},
    {"t33", "ababbbbaa", 3, 3},
    {"t34", "cabababbbcc", 4, 1},
};

static int passes(const struct test *test) {
    int start = -1;
    return longest_repeat(test->text, &start) == test->length && start == test->start;
}

#include "../pool.h"
