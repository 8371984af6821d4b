/* Converts between Gregorian dates and Julian day numbers. Years are counted from March, so that
   the leap day comes last. */

enum { DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461, FIRST_OF_MARCH_IN_YEAR_0 = 1721120 };

typedef struct {
    int year, month, day;
} Date;

int day_number(int year, int month, int day) {
    if (month > 2) {
        month -= 3;
    } else {
        month += 9;
        year--;
    }
    int leap_days = year / 4 - year / 100 + year / 400;
    return FIRST_OF_MARCH_IN_YEAR_0 + 365 * year + leap_days + (153 * month + 2) / 5 + day - 1;
}

void date_of(int number, Date *date) {
    int quarters = 4 * (number - FIRST_OF_MARCH_IN_YEAR_0) + 3;
    int century = quarters / DAYS_IN_400_YEARS;
    quarters = quarters % DAYS_IN_400_YEARS / 4 * 4 + 3;
    int fifths = quarters % DAYS_IN_4_YEARS / 4 * 5 + 2;
    date->year = 100 * century + quarters / DAYS_IN_4_YEARS;
    date->month = fifths / 153 + 3;
    date->day = fifths % 153 / 5 + 1;
    if (date->month > 12) {
        date->month -= 12;
        date->year++;
    }
}
