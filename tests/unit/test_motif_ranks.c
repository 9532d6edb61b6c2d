/* Rankings of motif scores, and the mapping of queries on a database. */
#include "base/cstring.h"
#include "base/memory.h"
#include "check.h"
#include "intervals/region_map.h"
#include "stats/motif_ranks.h"
#include "stats/random.h"

static struct names *numbered_names(size_t count, bool is_reversed)
{
    struct names *names = names_new("test");

    for (size_t i = 0; i < count; i++) {
        char *name = format_text("g%zu", is_reversed ? count - 1 - i : i);
        names_add(names, name);
        free(name);
    }
    return names;
}

static void check_row(const float *scores, size_t count)
{
    struct names *names = numbered_names(count, false), *reversed = numbered_names(count, true);
    struct motif_ranker *ranker = motif_ranker_new(names, 7), *back = motif_ranker_new(reversed, 7);
    uint32_t *order =
        copy_items(motif_ranks_top(ranker, 0, "m", scores, count), count, sizeof *order);
    uint32_t *ranks = allocate(count, sizeof *ranks),
             picks[] = {order[count / 2], order[0], order[count / 2]};
    float *turned = allocate(count, sizeof *turned);

    motif_ranks_of(ranker, 0, "m", scores, order, count, ranks);
    for (size_t i = 0; i < count; i++) {
        CHECK(ranks[i] == i && (!i || scores[order[i - 1]] >= scores[order[i]]));
        turned[count - 1 - i] = scores[i];
    }
    motif_ranks_of(ranker, 0, "m", scores, picks, 3, picks);
    CHECK(picks[0] == count / 2 && picks[1] == 0 && picks[2] == count / 2);
    for (size_t top = 1; top <= count; top *= 3) {
        const uint32_t *best = motif_ranks_top(back, 0, "m", turned, top);
        for (size_t i = 0; i < top; i++)
            CHECK(count - 1 - best[i] == order[i]);
    }
    free(order);
    free(ranks);
    free(turned);
    motif_ranker_free(ranker);
    motif_ranker_free(back);
    names_free(names);
    names_free(reversed);
}

static void test_top_and_single_ranks_agree(void)
{
    enum { COUNT = 8192 };
    static float scores[COUNT];
    struct random random = {1};

    for (int kind = 0; kind < 4; kind++) {
        for (size_t i = 0; i < COUNT; i++) {
            float value = (float)random_normal(&random);
            /* Distinct; few levels; nearly all zero; high just where the sample looks. */
            const float kinds[] = {value, floorf(value), value > 2 ? value : 0, i % 8 ? 0 : value};
            scores[i] = kinds[kind];
        }
        FOR_EACH_SIMD_LEVEL (level) {
            check_row(scores, COUNT);
            check_row(scores, 5003);
            check_row(scores, 1);
        }
    }
}

static void test_ties_favour_no_column(void)
{
    enum { COUNT = 100, MOTIFS = 4000, TOP = 10 };
    static const float zeros[COUNT];
    struct names *names = numbered_names(COUNT, false), *motifs = numbered_names(MOTIFS, false);
    struct motif_ranker *ranker = motif_ranker_new(names, 1);
    double wins[COUNT] = {0}, expected = (double)MOTIFS * TOP / COUNT;

    for (size_t motif = 0; motif < MOTIFS; motif++) {
        const uint32_t *best = motif_ranks_top(ranker, 0, motifs->text[motif], zeros, TOP);
        for (size_t i = 0; i < TOP; i++)
            wins[best[i]]++;
    }
    for (size_t column = 0; column < COUNT; column++)
        CHECK_CLOSE(wins[column], expected, 4.5 * sqrt(expected));
    motif_ranker_free(ranker);
    names_free(names);
    names_free(motifs);
}

static struct region_map *map_of(struct strings query_texts, struct strings database_texts)
{
    struct names *queries = names_new("queries"), *database = names_new("database");

    for (size_t i = 0; i < query_texts.count; i++)
        names_add(queries, query_texts.items[i]);
    for (size_t i = 0; i < database_texts.count; i++)
        names_add(database, database_texts.items[i]);
    struct region_map *map = region_map_new(queries, database, REGION_MAP_OVERLAP);
    names_free(queries);
    names_free(database);
    return map;
}

static void test_mapping(void)
{
    const char *regions[] = {"chr1:60-160", "1:0-1000", "chr1:95-99", "chr2:0-100"};
    const char *database[] = {"x__chr1:500-600", "x__chr1:0-100"};
    const char *genes[] = {"RP11-2.4", "B", "A"};

    struct region_map *map = map_of((struct strings){regions, 4}, (struct strings){database, 2});
    CHECK(map->has_regions && map->n_mapped == 2);
    CHECK(map->first[1] == 0 && map->first[2] == 2 && map->first[3] == 3 && map->first[4] == 3);
    CHECK(map->columns[0] == 1 && map->columns[1] == 0 && map->columns[2] == 1);
    region_map_free(map);
    map = map_of((struct strings){genes, 3}, ONE_STRING("B"));
    CHECK(!map->has_regions && map->first[1] == 0 && map->first[3] == 1 && map->columns[0] == 0);
    region_map_free(map);
}

int main(void)
{
    message_set_quiet(true);
    test_top_and_single_ranks_agree();
    test_ties_favour_no_column();
    test_mapping();
    return 0;
}
