/* A table of links held in memory, column by column. */
#ifndef NETWORK_LINK_TABLE_H
#define NETWORK_LINK_TABLE_H

#include "kept_rows.h"
#include "names/names.h"

/* SCENIC+ gives a link a sign if its correlation is further than this from 0. */
#define EGRN_MIN_RHO 0.05

enum link_sign { POSITIVE, NEGATIVE, N_SIGNS, NO_SIGN = N_SIGNS };

static inline enum link_sign link_sign(double rho, double min_rho)
{
    return rho > min_rho ? POSITIVE : rho < -min_rho ? NEGATIVE : NO_SIGN;
}

static inline char link_sign_letter(size_t sign)
{
    return "+-."[sign];
}

/* Where to find each column; TABLE_ABSENT leaves it unread. */
struct link_columns {
    size_t importance, rho, tag;
};

struct link_table {
    struct names *sources, *targets, *tags;
    size_t count;
    uint32_t *source, *target;
    /* NULL if they were not read: */
    double *importance, *rho;
    uint32_t *tag;
};

/* The column "importance", or else "weight"; it fails if there is neither. */
size_t link_importance_column(struct table *table);
size_t link_rho_column(struct table *table);

/* Read all rows and close the table. The text of each is also added to `kept`, unless that is
 * NULL. The last of the `n_keys` keys is the target; with one key, the source is "". */
struct link_table *link_table_read(struct table *table, size_t n_keys, struct link_columns columns,
                                   struct kept_rows *kept);
void link_table_free(struct link_table *links);

/* Fail if a source is linked to a target twice, which would count double. */
void link_table_refuse_repeats(const struct link_table *links);

#endif
