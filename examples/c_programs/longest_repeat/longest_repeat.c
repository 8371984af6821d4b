/* The longest substring that occurs twice in a text. The two may overlap. */

static int common_length(const char *text, int one, int other) {
    int length = 0;
    while (text[other + length] != '\0' && text[one + length] == text[other + length]) length++;
    return length;
}

/* Gives its length. `start` is where the first such substring begins, or 0 if there is none. */
int longest_repeat(const char *text, int *start) {
    int best = 0;
    *start = 0;
    for (int one = 0; text[one] != '\0'; one++) {
        for (int other = one + 1; text[other] != '\0'; other++) {
            int length = common_length(text, one, other);
            if (length > best) {
                best = length;
                *start = one;
            }
        }
    }
    return best;
}
