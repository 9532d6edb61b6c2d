/* The neighbour searches and PCA, against plain slow versions. */
#include "base/memory.h"
#include "check.h"
#include "neighbours/eigen.h"
#include "neighbours/pca.h"
#include "neighbours/search.h"
#include "stats/random.h"
#include "stats/sort.h"
#include "threads/parallel.h"

/* Whole coordinates make distances exact in any order of summing, and ties common. */
static struct points lattice_points(size_t count, size_t n_dimensions, uint32_t n_values)
{
    struct points points = points_new(count, n_dimensions);
    struct random random = {count};

    for (size_t point = 0; point < count; point++)
        for (size_t i = 0; i < n_dimensions; i++)
            point_at(&points, point)[i] = (float)random_below(&random, n_values);
    return points;
}

static uint64_t *sorted_keys(const struct points *points, uint32_t point)
{
    uint64_t *keys = allocate(points->count, sizeof *keys);

    for (uint32_t other = 0; other < points->count; other++) {
        float squared = 0;
        for (size_t i = 0; i < points->n_dimensions; i++) {
            float gap = point_at(points, point)[i] - point_at(points, other)[i];
            squared += gap * gap;
        }
        keys[other] = other == point ? UINT64_MAX : near_key(squared, other);
    }
    sort_u64(keys, points->count);
    return keys;
}

static void test_exact(size_t count, size_t n_dimensions, uint32_t n_values, size_t k)
{
    struct points points = lattice_points(count, n_dimensions, n_values);
    struct neighbours found = neighbours_find(&points, k, 1);

    CHECK(found.k == MIN(k, count - 1));
    for (uint32_t point = 0; point < count; point++) {
        uint64_t *keys = sorted_keys(&points, point);
        CHECK(memcmp(keys, neighbours_of(&found, point), found.k * sizeof *keys) == 0);
        free(keys);
    }
    neighbours_free(&found);
    points_free(&points);
}

static void test_approximate(size_t n_dimensions, uint32_t n_values, size_t k)
{
    struct points points = lattice_points(3000, n_dimensions, n_values);
    struct neighbours found = neighbours_approximate(&points, k, 1);
    size_t n_right = 0, n_tried = 0;

    for (uint32_t point = 0; point < points.count; point += 30) {
        uint64_t *keys = sorted_keys(&points, point), *own = neighbours_of(&found, point);
        for (size_t rank = 0; rank < k; rank++, n_tried++) {
            CHECK(near_point(own[rank]) != point && (!rank || own[rank] > own[rank - 1]));
            n_right += near_squared_distance(own[rank]) <= near_squared_distance(keys[k - 1]);
        }
        free(keys);
    }
    CHECK((double)n_right >= 0.97 * (double)n_tried);
    neighbours_free(&found);
    points_free(&points);
}

/* Sparse, shifted and dense features in turn; past `n_distinct` they repeat. */
static struct profiles *random_profiles(size_t n_features, size_t n_cells, size_t n_distinct)
{
    struct names *cells = names_new("test");
    float *values = allocate(n_cells, sizeof *values);

    for (size_t i = 0; i < MAX(n_cells, n_features); i++) {
        char *name = format_text("%zu", i);
        names_add(cells, name);
        free(name);
    }
    struct names *used = names_pick(cells, NULL, n_cells);
    struct profiles *profiles = profiles_new(used);
    for (size_t feature = 0; feature < n_features; feature++) {
        size_t kind = feature % n_distinct;
        struct random random = {random_key(7, kind)};
        for (size_t cell = 0; cell < n_cells; cell++) {
            bool is_set = kind % 3 == 0 || random_below(&random, 5) == 0;
            values[cell] = (float)(kind % 2) + (is_set ? (float)random_normal(&random) : 0);
        }
        profiles_add(profiles, cells->text[feature], values);
    }
    names_free(cells);
    names_free(used);
    free(values);
    return profiles;
}

static double *covariances(const struct points *points)
{
    size_t size = points->n_dimensions;
    double *matrix = allocate(size * size, sizeof *matrix), *means = allocate(size, sizeof *means);

    for (size_t cell = 0; cell < points->count; cell++)
        for (size_t i = 0; i < size; i++)
            means[i] += point_at(points, cell)[i] / (double)points->count;
    for (size_t cell = 0; cell < points->count; cell++) {
        const float *values = point_at(points, cell);
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                matrix[i * size + j] +=
                    (values[i] - means[i]) * (values[j] - means[j]) / (double)(points->count - 1);
    }
    free(means);
    return matrix;
}

static void test_pca(size_t n_features, size_t n_cells, size_t n_distinct, size_t n_components)
{
    struct profiles *profiles = random_profiles(n_features, n_cells, n_distinct);
    struct points points = profiles_points(profiles);
    struct pca pca = pca_compute(profiles, n_components);
    double *matrix = covariances(&points), *of_scores = covariances(&pca.scores), sum = 0;
    double *values = allocate(n_features + n_components, sizeof *values);

    /* The loadings are eigenvectors, and the scores are uncorrelated with those variances. */
    for (size_t component = 0; component < n_components; component++) {
        double variance = pca.variances[component];
        for (size_t i = 0; i < n_features; i++) {
            double product = 0;
            for (size_t j = 0; j < n_features; j++)
                product += matrix[i * n_features + j] * point_at(&pca.loadings, j)[component];
            CHECK_CLOSE(product, variance * point_at(&pca.loadings, i)[component], 1e-5);
        }
        for (size_t i = 0; i < n_components; i++)
            CHECK_CLOSE(of_scores[component * n_components + i], i == component ? variance : 0,
                        1e-5);
    }
    eigen_dense(matrix, n_features, values);
    for (size_t i = 0; i < n_components; i++)
        CHECK_CLOSE(pca.variances[i], values[i], 1e-8);
    for (size_t i = 0; i < n_features; i++)
        sum += values[i];
    CHECK_CLOSE(pca.total_variance, sum, 1e-8);
    free(matrix);
    free(of_scores);
    free(values);
    pca_free(&pca);
    points_free(&points);
    profiles_free(profiles);
}

int main(void)
{
    parallel_set_threads(2);
    test_exact(1, 2, 5, 3);
    test_exact(17, 1, 5, 30);
    test_exact(500, 2, 12, 14);
    test_exact(300, 3, 1, 5);
    test_exact(300, 2, 1000, 200);
    test_approximate(20, 10, 14);
    test_approximate(10, 1, 40);
    FOR_EACH_SIMD_LEVEL (level) {
        test_exact(203, 37, 3, 14);
        test_pca(1, 5, 1, 2);
        test_pca(20, 2500, 20, 20);
        test_pca(150, 300, 150, 10);
        test_pca(150, 120, 150, 3);
        test_pca(150, 200, 5, 9);
        test_pca(40, 6, 40, 8);
    }
    return 0;
}
