/* The arrows of arrow-grid, over an embedding. A frame of {0} has none. */
#ifndef REPORT_PLOT_ARROWS_H
#define REPORT_PLOT_ARROWS_H

#include "plot_tables.h"

struct frame arrows_read(const char *path);
/* The panel has one scale on both axes. */
void arrows_draw(struct svg *svg, const struct panel *panel, const struct frame *arrows);
/* A legend of their TFs, if they name any. */
void arrows_explain(struct svg *svg, const struct frame *arrows);

#endif
