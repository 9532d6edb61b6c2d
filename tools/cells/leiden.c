#include "leiden.h"

#include "base/groups.h"
#include "base/memory.h"
#include "base/progress.h"
#include "graph.h"
#include "stats/random.h"

enum { MOST_ITERATIONS = 30 };

/* Iterations end when modularity gains less than this. */
#define LEAST_PROGRESS 1e-5
/* Of a node's strength: a smaller gain may be rounding, and moves on it could go round for ever. */
#define LEAST_GAIN 1e-6

/* Edges within a merged node count only in its strength. */
struct level {
    struct sparse graph;
    double *strengths;
};

/* Weights summed by label, and the labels met. */
struct tally {
    double *weights;
    uint32_t *met;
    size_t count;
};

struct search {
    double penalty; /* resolution / total strength: the expected weight per product of strengths */
    struct random random;
    struct tally tally;
};

static void tally_add(struct tally *tally, uint32_t label, double weight)
{
    tally->met[tally->count] = label;
    tally->count += tally->weights[label] == 0;
    tally->weights[label] += weight;
}

static void tally_clear(struct tally *tally)
{
    while (tally->count)
        tally->weights[tally->met[--tally->count]] = 0;
}

static uint32_t *every_node(size_t count)
{
    uint32_t *nodes = allocate(count, sizeof *nodes);

    for (uint32_t node = 0; node < count; node++)
        nodes[node] = node;
    return nodes;
}

static uint32_t *shuffled_nodes(struct search *search, size_t count)
{
    uint32_t *nodes = every_node(count);

    random_sample(&search->random, nodes, count, count);
    return nodes;
}

static double *label_strengths(const struct level *level, const uint32_t *labels)
{
    double *totals = allocate(level->graph.n_rows, sizeof *totals);

    for (size_t node = 0; node < level->graph.n_rows; node++)
        totals[labels[node]] += level->strengths[node];
    return totals;
}

size_t labels_renumber(uint32_t *labels, size_t count)
{
    uint32_t *numbers = allocate(count, sizeof *numbers), n_labels = 0;

    for (size_t i = 0; i < count; i++) {
        if (!numbers[labels[i]])
            numbers[labels[i]] = ++n_labels;
        labels[i] = numbers[labels[i]] - 1;
    }
    free(numbers);
    return n_labels;
}

/* The tallied label that gains most from a node, if that is more than *gain; else `fallback`. */
static uint32_t best_label(const struct search *search, double strength, const double *totals,
                           uint32_t fallback, double *gain)
{
    for (size_t i = 0; i < search->tally.count; i++) {
        uint32_t label = search->tally.met[i];
        double own = search->tally.weights[label] - search->penalty * strength * totals[label];
        fallback = own > *gain ? label : fallback;
        *gain = MAX(*gain, own);
    }
    return fallback;
}

/* Move nodes to the best community, visiting again those whose neighbours have moved. */
static void move_nodes(struct search *search, const struct level *level, uint32_t *labels)
{
    size_t count = level->graph.n_rows, n_empty = 0;
    uint32_t *queue = shuffled_nodes(search, count), *sizes = allocate(count, sizeof *sizes);
    uint32_t *empty = allocate(count, sizeof *empty);
    bool *is_settled = allocate(count, sizeof *is_settled);
    double *totals = label_strengths(level, labels);

    for (size_t node = 0; node < count; node++)
        sizes[labels[node]]++;
    for (uint32_t label = 0; label < count; label++)
        if (!sizes[label])
            empty[n_empty++] = label;
    for (size_t head = 0, tail = count; head < tail; head++) {
        uint32_t node = queue[head % count], old = labels[node];
        struct sparse_row edges = sparse_get_row(&level->graph, node);
        double strength = level->strengths[node];
        for (size_t i = 0; i < edges.count; i++)
            tally_add(&search->tally, labels[edges.columns[i]], edges.values[i]);
        totals[old] -= strength;
        double gain = search->tally.weights[old] - search->penalty * strength * totals[old] +
                      LEAST_GAIN * strength;
        uint32_t label = best_label(search, strength, totals, old, &gain);
        if (gain < 0 && sizes[old] > 1)
            label = empty[--n_empty];
        tally_clear(&search->tally);
        totals[labels[node] = label] += strength;
        sizes[label]++;
        if (!--sizes[old])
            empty[n_empty++] = old;
        is_settled[node] = true;
        for (size_t i = 0; label != old && i < edges.count; i++) {
            uint32_t other = edges.columns[i];
            if (is_settled[other] && labels[other] != label) {
                is_settled[other] = false;
                queue[tail++ % count] = other;
            }
        }
    }
    free(queue);
    free(sizes);
    free(empty);
    free(is_settled);
    free(totals);
}

/* Split each community into connected parts, grown by joining lone nodes to parts that are well
 * connected to the rest of the community. The caller frees the part of each node. */
static uint32_t *refine(struct search *search, const struct level *level, const uint32_t *labels)
{
    size_t count = level->graph.n_rows;
    uint32_t *parts = every_node(count), *order = shuffled_nodes(search, count);
    double *wholes = label_strengths(level, labels), *totals = label_strengths(level, parts);
    double *outward = allocate(count, sizeof *outward); /* from a part to the rest of its whole */
    bool *has_grown = allocate(count, sizeof *has_grown);

    for (size_t node = 0; node < count; node++) {
        struct sparse_row edges = sparse_get_row(&level->graph, node);
        for (size_t i = 0; i < edges.count; i++)
            outward[node] += labels[edges.columns[i]] == labels[node] ? edges.values[i] : 0;
    }
    for (size_t turn = 0; turn < count; turn++) {
        uint32_t node = order[turn];
        struct sparse_row edges = sparse_get_row(&level->graph, node);
        double whole = wholes[labels[node]], strength = level->strengths[node], gain = 0;
        if (has_grown[node] || outward[node] < search->penalty * strength * (whole - strength))
            continue;
        for (size_t i = 0; i < edges.count; i++) {
            uint32_t part = parts[edges.columns[i]];
            if (labels[edges.columns[i]] == labels[node] &&
                outward[part] >= search->penalty * totals[part] * (whole - totals[part]))
                tally_add(&search->tally, part, edges.values[i]);
        }
        uint32_t part = parts[node] = best_label(search, strength, totals, node, &gain);
        if (part != node) {
            has_grown[part] = true;
            totals[part] += strength;
            outward[part] += outward[node] - 2 * search->tally.weights[part];
        }
        tally_clear(&search->tally);
    }
    free(order);
    free(wholes);
    free(totals);
    free(outward);
    free(has_grown);
    return parts;
}

/* A node for each of the parts, which are numbered from 0. */
static struct level merge_parts(struct tally *tally, const struct level *level,
                                const uint32_t *parts, size_t n_parts)
{
    struct level merged = {{.n_columns = n_parts}, label_strengths(level, parts)};
    struct groups members = groups_by(parts, n_parts, NULL, level->graph.n_rows);
    float *weights = allocate(n_parts, sizeof *weights);

    for (size_t part = 0; part < n_parts; part++) {
        for (size_t at = members.first[part]; at < members.first[part + 1]; at++) {
            struct sparse_row edges = sparse_get_row(&level->graph, members.items[at]);
            for (size_t i = 0; i < edges.count; i++)
                if (parts[edges.columns[i]] != part)
                    tally_add(tally, parts[edges.columns[i]], edges.values[i]);
        }
        for (size_t i = 0; i < tally->count; i++)
            weights[i] = (float)tally->weights[tally->met[i]];
        sparse_append_row(&merged.graph, (struct sparse_row){tally->count, tally->met, weights});
        tally_clear(tally);
    }
    groups_free(&members);
    free(weights);
    return merged;
}

static void free_level(struct level *level)
{
    sparse_free(&level->graph);
    free(level->strengths);
}

/* One iteration: move, refine, merge the parts, and do the same with those. */
static void improve(struct search *search, const struct level *level, uint32_t *labels)
{
    size_t count = level->graph.n_rows;

    move_nodes(search, level, labels);
    if (labels_renumber(labels, count) == count)
        return;
    uint32_t *parts = refine(search, level, labels);
    size_t n_parts = labels_renumber(parts, count);
    if (n_parts < count) {
        struct level merged = merge_parts(&search->tally, level, parts, n_parts);
        uint32_t *of_parts = allocate(n_parts, sizeof *of_parts);
        for (size_t node = 0; node < count; node++)
            of_parts[parts[node]] = labels[node];
        improve(search, &merged, of_parts);
        for (size_t node = 0; node < count; node++)
            labels[node] = of_parts[parts[node]];
        free(of_parts);
        free_level(&merged);
    }
    free(parts);
}

static double modularity(const struct level *level, const uint32_t *labels, double penalty,
                         double total)
{
    double *totals = label_strengths(level, labels), lost = 0;

    for (size_t node = 0; node < level->graph.n_rows; node++) {
        struct sparse_row edges = sparse_get_row(&level->graph, node);
        for (size_t i = 0; i < edges.count; i++)
            lost += labels[edges.columns[i]] != labels[node] ? edges.values[i] : 0;
        lost += penalty * totals[node] * totals[node];
    }
    free(totals);
    return 1 - lost / total;
}

double leiden_cluster(const struct sparse *graph, double resolution, uint64_t seed,
                      uint32_t *labels)
{
    size_t count = graph->n_rows, n_groups = labels_renumber(labels, count);
    struct level whole = {*graph, graph_strengths(graph)};
    double total = 1e-300, quality = -resolution;

    for (size_t node = 0; node < count; node++)
        total += whole.strengths[node];
    struct search search = {
        resolution / total,
        {seed},
        {allocate(count, sizeof(double)), allocate(count + 1, sizeof(uint32_t))}};
    struct level groups = merge_parts(&search.tally, &whole, labels, n_groups);
    uint32_t *communities = every_node(n_groups);

    progress_start("iterations", 0);
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        double before = quality;
        improve(&search, &groups, communities);
        quality = modularity(&groups, communities, search.penalty, total);
        progress_add(1);
        if (quality - before < LEAST_PROGRESS)
            break;
    }
    progress_end();
    for (size_t node = 0; node < count; node++)
        labels[node] = communities[labels[node]];
    free(communities);
    free_level(&groups);
    free(whole.strengths);
    free(search.tally.weights);
    free(search.tally.met);
    return quality;
}
