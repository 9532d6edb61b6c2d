/* Pileups and Poisson tails, against plain versions. */
#include "atac/height_scores.h"
#include "atac/pileup.h"
#include "base/memory.h"
#include "check.h"
#include "stats/random.h"

/* The fragments lie across the edge of the first window. */
enum { N_TRACKS = 2, SPAN = 60000, ORIGIN = (1 << 22) - SPAN / 2, BATCH = 50 };

static void check_walk(struct pileup_walk *walk, const int32_t *changes)
{
    int64_t position = 0, height = 0;
    uint64_t last_height = UINT64_MAX;

    while (pileup_walk_next(walk)) {
        CHECK(walk->start == position);
        for (size_t i = 0; i < walk->n_levels; i++) {
            struct level level = walk->levels[i];
            CHECK(level.end > position && level.height != last_height);
            for (position = MAX(position, ORIGIN); position < level.end; position++)
                CHECK((height += changes[position - ORIGIN]) == (int64_t)level.height);
            last_height = level.height;
        }
    }
    CHECK(height > 0 && height + changes[position - ORIGIN] == 0);
    while (++position <= ORIGIN + SPAN)
        CHECK(changes[position - ORIGIN] == 0);
}

static void test_pileup(size_t n_fragments, size_t most_held)
{
    static const uint32_t track_of_cell[] = {1, 0, 1, 1, 1, 1, 1, 1};
    int32_t(*changes)[SPAN + 1] = allocate(N_TRACKS, sizeof *changes);
    struct pileup *pileup = pileup_new(N_TRACKS, most_held);
    struct random random = {n_fragments};
    struct pileup_walk walk = {0};

    for (size_t done = 0; done < n_fragments; done += BATCH) {
        struct fragment batch[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            uint32_t start = random_below(&random, SPAN - 500),
                     end = start + 1 + random_below(&random, 500);
            batch[i] = (struct fragment){ORIGIN + start, ORIGIN + end, 1, random_below(&random, 8)};
            changes[track_of_cell[batch[i].cell]][start]++;
            changes[track_of_cell[batch[i].cell]][end]--;
        }
        pileup_add(pileup, done % 100 ? "chr1" : "1", batch, BATCH, track_of_cell);
    }
    CHECK(pileup->chromosomes->count == 1);
    for (size_t track = 0; track < N_TRACKS; track++) {
        pileup_walk_start(&walk, pileup, track, 0);
        check_walk(&walk, changes[track]);
    }
    pileup_walk_free(&walk);
    pileup_free(pileup);
    free(changes);
}

static void test_poisson(uint64_t height, double lambda)
{
    long double first = (height + 1) * logl(lambda) - lambda - lgammal(height + 2.0L), sum = 0;

    for (uint64_t count = height + 1; count < height + 5000; count++)
        sum += expl(count * logl(lambda) - lambda - lgammal(count + 1.0L) - first);
    double expected = (double)(-(first + logl(sum)) / logl(10));
    CHECK_CLOSE(poisson_tail_score(height, lambda), expected, 1e-9 * (1 + expected));
}

int main(void)
{
    test_pileup(100, PILEUP_MOST_HELD);
    test_pileup(20000, PILEUP_MOST_HELD);
    test_pileup(20000, 3000);
    test_pileup(1500000, 700000); /* deep enough to be added up, not sorted */
    for (uint64_t height = 0; height < 30000; height += 1 + height / 2) {
        test_poisson(height, 1e-4);
        test_poisson(height, 1.9);
        test_poisson(height, 700);
    }
    return 0;
}
