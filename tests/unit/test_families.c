/* Likeness against its definition, and families against average linkage done the slow way. */
#include "base/memory.h"
#include "check.h"
#include "motifs/families.h"
#include "motifs/likeness.h"
#include "stats/random.h"

enum { COUNT = 90, WIDEST = 9 };

static double counts[COUNT][WIDEST][N_BASES], expected[COUNT][COUNT];
static struct motif_matrix matrices[COUNT];

static double product_at(const struct motif_matrix *a, const struct motif_matrix *b, int offset,
                         bool reverses)
{
    double sum = 0;

    for (int i = MAX(0, -offset); i < (int)a->width && i + offset < (int)b->width; i++) {
        double one[N_BASES], other[N_BASES];
        motif_shares(a, (size_t)(reverses ? (int)a->width - 1 - i : i), 0, one);
        motif_shares(b, (size_t)i + (size_t)offset, 0, other);
        for (size_t base = 0; base < N_BASES; base++)
            sum += (one[reverses ? N_BASES - 1 - base : base] - 0.25) * (other[base] - 0.25);
    }
    return sum;
}

static double plain_likeness(const struct motif_matrix *a, const struct motif_matrix *b)
{
    double best = 0;

    for (int offset = -WIDEST; offset <= WIDEST; offset++)
        best = fmax(best, fmax(product_at(a, b, offset, false), product_at(a, b, offset, true)));
    return best / sqrt(product_at(a, a, 0, false) * product_at(b, b, 0, false));
}

static void check_row(void *context, size_t index, size_t thread, const float *likeness)
{
    (void)context, (void)thread;
    for (size_t i = 0; i < index; i++)
        CHECK_CLOSE(likeness[i], expected[index][i], 1e-6);
}

/* Merge the two groups that are most alike, if they are enough so. */
static bool merge_best(uint32_t *founders, double least)
{
    double sums[COUNT][COUNT] = {{0}}, sizes[COUNT] = {0};
    uint32_t kept = 0, gone = 0;

    for (size_t i = 0; i < COUNT; i++) {
        sizes[founders[i]]++;
        for (size_t j = 0; j < COUNT; j++)
            sums[founders[i]][founders[j]] += expected[i][j];
    }
    for (uint32_t b = 0; b < COUNT; b++) {
        for (uint32_t a = 0; a < b; a++) {
            if (sums[a][b] > least * sizes[a] * sizes[b]) {
                least = sums[a][b] / (sizes[a] * sizes[b]);
                kept = a;
                gone = b;
            }
        }
    }
    for (size_t i = 0; i < COUNT; i++)
        founders[i] = founders[i] == gone ? kept : founders[i];
    return gone > 0;
}

static void test_families(double least)
{
    struct motif items[COUNT];
    uint32_t founders[COUNT];
    size_t n_merges = 0;

    for (uint32_t i = 0; i < COUNT; i++) {
        items[i] = (struct motif){&matrices[i], 1};
        founders[i] = i;
    }
    while (merge_best(founders, least))
        n_merges++;
    CHECK(n_merges > 10 && n_merges < COUNT - 2);
    struct families families =
        families_find(&(struct motifs){.items = items, .count = COUNT},
                      (struct family_rules){.least_likeness = least, .duplicate_likeness = 1});
    for (size_t i = 0; i < COUNT; i++)
        CHECK(families.founder[i] == founders[i] && families.original[i] == i);
    free(families.founder);
    free(families.original);
}

int main(void)
{
    struct random random = {1};
    struct shape shapes[COUNT];
    uint32_t picks[COUNT];

    for (uint32_t i = 0; i < COUNT; i++) {
        matrices[i] = (struct motif_matrix){"", "", 1 + random_below(&random, WIDEST), counts[i]};
        for (size_t position = 0; position < WIDEST; position++)
            for (size_t base = 0; base < N_BASES; base++)
                counts[i][position][base] = random_uniform(&random);
        shapes[i] = shape_make(&matrices[i]);
        picks[i] = i;
        for (size_t j = 0; j < i; j++)
            expected[i][j] = expected[j][i] = plain_likeness(&matrices[i], &matrices[j]);
    }
    FOR_EACH_SIMD_LEVEL (level)
        likeness_of_all(shapes, picks, COUNT, check_row, NULL);
    test_families(0.55);
    test_families(0.75);
    for (size_t i = 0; i < COUNT; i++)
        free(shapes[i].axes);
    return 0;
}
