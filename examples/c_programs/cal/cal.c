/* The days between two dates of one year. */

#include <stdbool.h>

static bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static int days_in(int month, int year) {
    switch (month) {
    case 2: return is_leap(year) ? 29 : 28;
    case 4:
    case 6:
    case 9:
    case 11: return 30;
    default: return 31;
    }
}

/* The first date is not after the second. */
int days_between(int month1, int day1, int month2, int day2, int year) {
    if (month1 == month2) return day2 - day1;
    int days = days_in(month1, year) - day1 + day2;
    for (int month = month1 + 1; month < month2; month++) days += days_in(month, year);
    return days;
}
