/* Whether a text reads the same backwards, apart from case, spaces and punctuation. */

#include <stdbool.h>

/* The small letter or the digit, or else 0. */
static int plain(int sign) {
    if (sign >= 'A' && sign <= 'Z') return sign - 'A' + 'a';
    if ((sign >= 'a' && sign <= 'z') || (sign >= '0' && sign <= '9')) return sign;
    return 0;
}

bool is_palindrome(const char *text) {
    int left = 0, right = 0;
    while (text[right] != '\0') right++;
    right--;
    while (left < right) {
        if (!plain(text[left])) {
            left++;
        } else if (!plain(text[right])) {
            right--;
        } else if (plain(text[left++]) != plain(text[right--])) {
            return false;
        }
    }
    return true;
}
