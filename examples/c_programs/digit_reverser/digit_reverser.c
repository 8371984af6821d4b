/* Reverses the decimal digits of a number. */

#include <limits.h>

/* The sign stays. Gives 0 if the digits, reversed, are more than INT_MAX. */
int reverse_digits(int number) {
    int sign = number < 0 ? -1 : 1, reversed = 0;
    while (number != 0) {
        int digit = sign * (number % 10);
        if (reversed > (INT_MAX - digit) / 10) return 0;
        reversed = reversed * 10 + digit;
        number /= 10;
    }
    return sign * reversed;
}
