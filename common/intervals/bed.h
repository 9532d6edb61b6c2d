/* BED rows, through the table reader. Coordinates count from 0 and leave out the end. */
#ifndef INTERVALS_BED_H
#define INTERVALS_BED_H

#include "text/table.h"

struct interval {
    int64_t start, end;
};

extern const struct table_kind bed_kind;

/* The interval of the current row of a table whose columns 2 and 3 are start and end, checked. */
struct interval bed_interval(const struct table *table);

#endif
