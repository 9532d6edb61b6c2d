#include "text/kinds.h"

const struct table_kind sets_kind = {
    .name = "sets", .n_keys = 2, .columns = "set member weight", .also = "links modules"};

const struct table_kind links_kind = {
    .name = "links", .n_keys = 2, .columns = "source target importance rho"};

const struct table_kind modules_kind = {
    .name = "modules",
    .n_keys = 4,
    .columns = "module gene region tf key eregulon importance_r2g rho_r2g importance_tf2g rho_tf2g "
               "weight es"};

const struct table_kind eregulons_kind = {
    .name = "eRegulons",
    .n_keys = 4,
    .columns =
        "eregulon tf region gene importance_r2g rho_r2g importance_tf2g rho_tf2g triplet_rank fdr"};
