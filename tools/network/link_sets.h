/* Selected links as sets of targets, one for each source, sign and rule: SCENIC's modules. */
#ifndef NETWORK_LINK_SETS_H
#define NETWORK_LINK_SETS_H

#include "link_rules.h"

struct link_sets_form {
    bool adds_source; /* as a member of weight 1 */
    int64_t min_size; /* the source included */
};

/* Write "set member weight", by the source's name, then sign, then rule; members as they came.
 * `kept` is from links_select. */
void link_sets_write(const struct link_table *links, const struct link_selection *selection,
                     const uint32_t *kept, struct link_sets_form form, struct writer *out);

#endif
