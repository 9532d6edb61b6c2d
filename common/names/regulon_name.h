/* What the name of a regulon says: GATA1_direct_+/+, GATA1_extended_-_+_(30g), GATA1(+), GATA1. */
#ifndef NAMES_REGULON_NAME_H
#define NAMES_REGULON_NAME_H

#include <stdbool.h>

#include "names/names.h"

struct regulon_name {
    uint32_t tf;
    bool is_extended, has_negative_sign;
};

/* Its TF is added to `tfs`. */
struct regulon_name regulon_name_parse(const char *name, struct names *tfs);

#endif
