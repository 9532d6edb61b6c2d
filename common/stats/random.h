/* Keyed random numbers. A stream is a pure function of the seed and of what the draws are for (a
 * name, an index), never of the order of work, so threads and shards do not change results. */
#ifndef STATS_RANDOM_H
#define STATS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* A bijection in which every input bit affects every output bit (SplitMix64's finaliser). */
static inline uint64_t random_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(struct random *random)
{
    return random_scramble(random->state += 0x9e3779b97f4a7c15U);
}

/* A seed or key narrowed by an index or a name. The result serves as a key again, as the state
 * of a stream, or as one random number. */
static inline uint64_t random_key(uint64_t key, uint64_t index)
{
    return random_scramble(random_scramble(key + 0x9e3779b97f4a7c15U) + index);
}
uint64_t random_key_named(uint64_t key, const char *name);

/* Uniform on [0, 1). */
static inline double random_uniform(struct random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform on 0 .. limit - 1, to within 2^-32. */
static inline uint32_t random_below(struct random *random, uint32_t limit)
{
    uint64_t bits = random_bits(random);

    return (uint32_t)(((bits >> 32) * limit + ((bits & UINT32_MAX) * limit >> 32)) >> 32);
}

double random_normal(struct random *random);
/* Move a uniform sample of `wanted` items, in random order, to the front; all of them shuffles. */
void random_sample(struct random *random, uint32_t *items, size_t count, size_t wanted);

#endif
