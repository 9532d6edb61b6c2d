/* The tables that pass between stages; grnutils(5) describes their columns. */
#ifndef TEXT_KINDS_H
#define TEXT_KINDS_H

#include "text/table.h"

extern const struct table_kind sets_kind, links_kind, modules_kind, eregulons_kind;

enum { MODULE_NAME, MODULE_GENE, MODULE_REGION, MODULE_TF };
enum { EREGULON_NAME, EREGULON_TF, EREGULON_REGION, EREGULON_GENE };

#endif
