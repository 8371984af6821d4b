/* The `main` of a pool of tests. The file that includes this has defined `cases`, a table whose rows
   have a `name`, and `passes`, which runs one row.

   With no argument it runs all, with `--list` it prints the names, and with a name it runs that. */

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int found = 0, failed = 0;
    for (size_t row = 0; row < sizeof cases / sizeof *cases; row++) {
        const char *name = cases[row].name;
        if (argc > 1 && !strcmp(argv[1], "--list")) {
            puts(name);
        } else if (argc > 1 && strcmp(argv[1], name)) {
            continue;
        } else if (!passes(&cases[row])) {
            printf("FAIL %s\n", name);
            failed++;
        }
        found++;
    }
    if (!found) printf("there is no test %s\n", argv[1]);
    return failed || !found;
}
