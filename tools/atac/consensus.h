/* Choosing windows that do not overlap from among those of one width that do. */
#ifndef ATAC_CONSENSUS_H
#define ATAC_CONSENSUS_H

#include <stddef.h>
#include <stdint.h>

struct window {
    uint32_t label, chromosome;
    int64_t start;
    double score;
    /* A chosen window stands for these of the sorted windows that it was chosen from. In a window
     * that was read, `first` is the number of its name. */
    size_t first, end;
};

struct windows {
    struct window *items;
    size_t count, capacity;
};

/* Sort `from` and choose within each label: the best window, then the best that overlaps none
 * chosen, and so on; of equals, the leftmost. A chosen window takes the best score of those that
 * overlap it. As in pycisTopic, of two that touch each other and no third, only one is chosen. */
struct windows windows_choose(struct windows *from, int64_t width);

/* Scale each label's scores to a sum of a million, and pool the labels. They must be sorted. */
void windows_pool(struct windows *windows);

#endif
