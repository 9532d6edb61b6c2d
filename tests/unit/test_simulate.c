/* The simulator's counts against the Poisson law, and their shortcut against the plain draw. */
#include "base/memory.h"
#include "check.h"
#include "simulate/counts.h"

static void test_poisson(double mean)
{
    enum { N_DRAWS = 20000 };
    struct random random = {7};
    double sum = 0, squares = 0;

    for (size_t i = 0; i < N_DRAWS; i++) {
        double chance = sim_chance(random_bits(&random)), count = sim_poisson(mean, chance);
        sum += count;
        squares += (count - mean) * (count - mean);
        CHECK(sim_poisson(mean / 2, chance) <= count);
    }
    CHECK_CLOSE(sum / N_DRAWS, mean, 5 * sqrt(mean / N_DRAWS));
    CHECK_CLOSE(squares / N_DRAWS, mean, 5 * sqrt((mean + 2 * mean * mean) / N_DRAWS));
    CHECK(sim_poisson(mean, sim_chance(0)) > mean);
}

static void test_counts(void)
{
    enum { N_CELLS = 2000, N_FEATURES = 50 };
    static struct sim_cell cells[N_CELLS];
    static float signals[N_CELLS];
    struct response responses[N_FEATURES];
    struct world world = {{.n_cells = N_CELLS, .n_regions = N_FEATURES},
                          .n_signals = 1,
                          .responses = responses,
                          .cells = cells,
                          .signals = signals};
    struct random random = {3};

    for (size_t cell = 0; cell < N_CELLS; cell++) {
        cells[cell].atac_depth = (float)sim_lognormal(&random, 0.5);
        signals[cell] = (float)sim_between(&random, 0, MOST_ACTIVITY);
    }
    for (size_t i = 0; i < N_FEATURES; i++)
        responses[i] =
            (struct response){0.01F, {(float)i / 100, (float)(i % 2) / 10}, (float)(i % 3)};
    struct counter counter = sim_counter(&world);
    for (size_t i = 0; i < N_FEATURES; i++) {
        for (size_t cell = 0; cell < N_CELLS; cell++) {
            double mean =
                (double)cells[cell].atac_depth * sim_respond(&responses[i], signals + cell);
            uint64_t bits = random_scramble(counter.feature_keys[i] + counter.cell_keys[cell]);
            CHECK(sim_count(&counter, i, cell) == sim_poisson(mean, sim_chance(bits)));
        }
    }
    sim_counter_free(&counter);
}

int main(void)
{
    const double means[] = {0.05, 1, 12, 400, 900};

    for (size_t i = 0; i < COUNT_OF(means); i++)
        test_poisson(means[i]);
    test_counts();
    return 0;
}
