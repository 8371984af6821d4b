/* The expected values are from reversing the texts in Python. */

#include "palindrome.c"

#include <stdio.h>
#include <string.h>

static const struct test {
    const char *name;
    const char *text;
    bool is_palindrome;
} cases[] = {
    {"t01", "", true},
    {"t02", "a", true},
    {"t03", "aa", true},
    {"t04", "ab", false},
    {"t05", "aba", true},
    {"t06", "abb", false},
    {"t07", "abba", true},
    {"t08", "abca", false},
    {"t09", "Aa", true},
    {"t10", "Zz", true},
    {"t11", "Ab", false},
    {"t12", "az", false},
    {"t13", "za", false},
    {"t14", "09", false},
    {"t15", "90", false},
    {"t16", "0a0", true},
    {"t17", "909", true},
    {"t18", "121", true},
    {"t19", "1231", false},
    {"t20", "a b a", true},
    {"t21", "!a", true},
    {"t22", "a!", true},
    {"t23", "!?", true},
    {"t24", "a,b", false},
    {"t25", "@bb", true},
    {"t26", "[bb", true},
    {"t27", "`bb", true},
    {"t28", "{bb", true},
    {"t29", "/bb", true},
    {"t30", ":bb", true},
    {"t31", "Level", true},
    {"t32", "Never odd or even", true},
    {"t33", "No lemon, no melon", true},
    {"t34", "Not a palindrome", false},
    {"t35", "abcdba", false},
    {"t36", "Top spot.", true},
    {"t37", "Azb", false},
    {"t38", "b9", false},
};

static int passes(const struct test *test) {
    return is_palindrome(test->text) == test->is_palindrome;
}

#include "../pool.h"
