/* Named unions of runs of hits: cistromes and regulons. */
#ifndef MOTIFS_UNIONS_H
#define MOTIFS_UNIONS_H

#include "modules.h"

struct unions;

/* With modules, which may be NULL, a member has its largest weight in the runs' sets. */
struct unions *unions_new(const struct hits *hits, struct modules *modules);
void unions_free(struct unions *unions);

/* Add a run to the union of that name; add those of one set together. `lesser`, unless NULL, names
 * a union within this one: if this adds no member to it, it is left out. */
void unions_add(struct unions *unions, const char *name, const char *lesser, size_t run);

/* Rows of "set member [weight]" and, unless `motifs` is NULL, of "set motif", in bytewise order.
 * Returns the number of unions. */
size_t unions_write(struct unions *unions, struct writer *members, struct writer *motifs);

#endif
