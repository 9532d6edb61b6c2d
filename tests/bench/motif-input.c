/* motif-input genome LENGTH: one chromosome whose GC content drifts.
 * motif-input motifs FAMILIES SIZE: Cluster-Buster matrices, named fFAMILY_MEMBER; the members of
 * a family are noisy, trimmed copies of one pattern. Widths and information are like JASPAR's. */
#include <stdio.h>

#include "base/cstring.h"
#include "base/memory.h"
#include "stats/random.h"

enum { LINE = 60, WIDEST = 22 };

static void write_genome(struct random *random, long length)
{
    double gc_share = 0;

    puts(">chr1");
    for (long first = 0; first < length; first += LINE) {
        char line[LINE + 1] = {0};
        if (first % (10L * LINE) == 0)
            gc_share = 0.3 + 0.35 * random_uniform(random);
        for (size_t i = 0; i < LINE; i++)
            line[i] = (random_uniform(random) < gc_share ? "CG" : "AT")[random_below(random, 2)];
        puts(line);
    }
}

static void write_family(struct random *random, long family, long size)
{
    uint32_t width =
        8 + random_below(random, 5) + random_below(random, 2) * random_below(random, 10);
    double pattern[WIDEST][4];

    for (size_t position = 0; position < width; position++) {
        double noise = random_below(random, 3) ? 5 : 60;
        for (size_t base = 0; base < 4; base++)
            pattern[position][base] = noise * random_uniform(random);
        pattern[position][random_below(random, 4)] += 90 - noise;
    }
    for (long member = 1; member <= size; member++) {
        size_t first = random_below(random, 2), end = width - random_below(random, 2);
        printf(">f%ld_%ld\n", family, member);
        for (size_t position = first; position < end; position++)
            for (size_t base = 0; base < 4; base++)
                printf("%.0f%c", pattern[position][base] * (0.6 + 0.8 * random_uniform(random)),
                       base < 3 ? '\t' : '\n');
    }
}

int main(int argc, char **argv)
{
    struct random random = {1};

    if (argc == 3 && same_text(argv[1], "genome")) {
        write_genome(&random, strtol(argv[2], NULL, 10));
        return 0;
    }
    if (argc != 4)
        fail("usage: motif-input genome LENGTH | motifs FAMILIES SIZE");
    for (long family = 1; family <= strtol(argv[2], NULL, 10); family++)
        write_family(&random, family, strtol(argv[3], NULL, 10));
    return 0;
}
