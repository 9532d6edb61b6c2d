/* The limits of input that several readers share; grnutils(5) lists them. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LONGEST_LINE = 1 << 29,
    MOST_COLUMNS = 1 << 24, /* up to here a float holds every rank */
    MOST_NAMES = 1000000000,
};

#define LAST_COORDINATE 999999999999

#endif
