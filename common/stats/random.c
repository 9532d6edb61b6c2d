#include "stats/random.h"

#include <math.h>

#include "stats/portable.h"

uint64_t random_key_named(uint64_t key, const char *name)
{
    uint64_t word = 0;
    size_t length = 0;

    for (; name[length]; length++) {
        word = word << 8 | (unsigned char)name[length];
        if (length % 8 == 7)
            key = random_key(key, word);
    }
    return random_key(random_key(key, word), length);
}

/* Marsaglia's polar method, which needs no sine. */
double random_normal(struct random *random)
{
    for (;;) {
        double x = 2 * random_uniform(random) - 1;
        double y = 2 * random_uniform(random) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * portable_log(square) / square);
    }
}

void random_sample(struct random *random, uint32_t *items, size_t count, size_t wanted)
{
    for (size_t i = 0; i < wanted && i < count; i++) {
        size_t drawn = i + random_below(random, (uint32_t)(count - i));
        uint32_t item = items[drawn];
        items[drawn] = items[i];
        items[i] = item;
    }
}
