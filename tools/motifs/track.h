/* The signal of a ChIP-seq track, bedGraph or narrowPeak, in each of a list of regions. */
#ifndef MOTIFS_TRACK_H
#define MOTIFS_TRACK_H

#include "intervals/regions.h"

enum track_summary { TRACK_MAXIMUM, TRACK_MEAN };

/* A score for each region; 0 where the track has nothing. For the mean, bases that the track
 * leaves out count as 0, and a base under several peaks takes the highest. Returns the number of
 * regions that the track touches. */
size_t track_summarise(const char *path, const struct regions *regions, enum track_summary summary,
                       float *scores);

#endif
