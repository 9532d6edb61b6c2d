#include "draw.h"

#include <math.h>

#include "base/memory.h"
#include "stats/portable.h"
#include "stats/random.h"

/* Evenly spaced quantiles, shuffled, follow the distribution more closely than draws would. */
struct speed_pools speed_pools_new(uint64_t key)
{
    float *plain = allocate_aligned(SPEED_POOL + SPEED_OVERHANG, sizeof *plain);
    float *sharpened = allocate_aligned(SPEED_POOL + SPEED_OVERHANG, sizeof *sharpened);
    struct random random = {key};

    for (uint32_t i = 0; i < SPEED_POOL; i++) {
        uint32_t place = random_below(&random, i + 1);
        plain[i] = plain[place];
        plain[place] = (float)(-1 / portable_log((i + 0.5) / SPEED_POOL));
    }
    memcpy(plain + SPEED_POOL, plain, SPEED_OVERHANG * sizeof *plain);
    for (size_t i = 0; i < SPEED_POOL + SPEED_OVERHANG; i++)
        sharpened[i] = plain[i] / sqrtf(sqrtf(sqrtf(plain[i])));
    return (struct speed_pools){plain, sharpened};
}

void speed_pools_free(struct speed_pools *pools)
{
    free(pools->plain);
    free(pools->sharpened);
}
