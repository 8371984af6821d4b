/* Whole powers, by squaring. */

/* Gives -1 for a negative exponent. Zero to the zeroth is 1. */
long long power(long long base, int exponent) {
    if (exponent < 0) return -1;
    long long result = 1;
    while (exponent > 0) {
        if (exponent % 2 == 1) result *= base;
        exponent /= 2;
        if (exponent > 0) base *= base;
    }
    return result;
}
