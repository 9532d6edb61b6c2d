/* A smooth curve turns a few times at most, so a search passes over whole runs that only rise or
 * only fall, and bisects the one that reaches the height. */
#include "matching.h"

#include <stdbool.h>

#include "base/memory.h"

struct curve {
    const double *heights;
    size_t count;
    uint32_t *turns; /* where the run from each position ends */
};

static void find_turns(struct curve *curve)
{
    double later_slope = 0;

    for (size_t i = curve->count - 1, turn = i; i--;) {
        double slope = curve->heights[i + 1] - curve->heights[i];
        if ((slope > 0 && later_slope < 0) || (slope < 0 && later_slope > 0))
            turn = i + 1;
        later_slope = slope != 0 ? slope : later_slope;
        curve->turns[i] = (uint32_t)turn;
    }
}

/* The first position after `start` whose height, times `sign`, is at least `level`; that of
 * `start` is less. Returns the count if there is none. */
static size_t first_reaching(const struct curve *curve, size_t start, double sign, double level)
{
    while (start + 1 < curve->count && sign * curve->heights[curve->turns[start]] < level)
        start = curve->turns[start];
    if (start + 1 == curve->count)
        return curve->count;
    for (size_t span = curve->turns[start] - start; span > 1; span -= span / 2)
        start += sign * curve->heights[start + span / 2] < level ? span / 2 : 0;
    return start + 1;
}

void match_curves(const double *source, const double *target, size_t count, uint32_t *matches)
{
    struct curve curve = {target, count, allocate(count, sizeof *curve.turns)};

    find_turns(&curve);
    for (size_t i = count, level_end = count - 1; i--;) {
        size_t match = i;
        if (i + 1 < count && target[i] != target[i + 1])
            level_end = i;
        if (source[i] != target[i]) {
            double sign = source[i] > target[i] ? 1 : -1;
            size_t reached = first_reaching(&curve, i, sign, sign * source[i]);
            if (reached < count)
                match = reached - (target[reached] != source[i]);
        } else if ((!i || target[i - 1] == target[i]) && level_end + 1 < count) {
            match = level_end;
        }
        matches[i] = (uint32_t)match;
    }
    free(curve.turns);
}
