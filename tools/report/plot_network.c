/* TFs, regions and genes in three columns, joined by the best triplets of a few regulons. */

#include "base/groups.h"
#include "base/memory.h"
#include "names/regulon_name.h"
#include "names/sets.h"
#include "plot_choice.h"
#include "svg.h"
#include "text/kinds.h"
#include "text/lines.h"

enum { TF, REGION, GENE, N_LAYERS };
enum { USUAL_TOP = 5, USUAL_TARGETS = 10, STEP = 13, SPAN = 170, SORTING_ROUNDS = 8 };

struct triplet {
    uint32_t nodes[N_LAYERS];
    bool is_negative[N_LAYERS]; /* the correlation of the TF, or of the region, with the gene */
};

struct network {
    struct names *regulons, *names[N_LAYERS];
    struct triplet *triplets;
    uint32_t *regulon_of;
    double *ranks; /* low is good */
    size_t count;
    bool has_regions;
    const char *order; /* of the ranks, in words */
};

struct layout {
    struct picks triplets, nodes[N_LAYERS];
    double *y[N_LAYERS];
    uint32_t *colours; /* of each TF */
};

static double number_or(const struct table *table, size_t column, double otherwise)
{
    return column == TABLE_ABSENT ? otherwise : table_number(table, column);
}

/* Plain regulons have no regions, and their names give the TF. */
static struct network read_network(struct strings paths)
{
    const struct table_kind kind = {"regulons", 2, eregulons_kind.columns, "eRegulons sets links"};
    struct table *table = sets_open_table(lines_open(paths.items[0]), paths, &kind);
    size_t rank = table_find(table, "triplet_rank"), weight = table_find(table, "weight");
    size_t tf_rho = table_find(table, "rho_tf2g"), region_rho = table_find(table, "rho_r2g");
    struct network network = {names_new(table_place(table).path),
                              .has_regions =
                                  table_width(table) > EREGULON_GENE &&
                                  same_text(table_column_name(table, EREGULON_REGION), "region")};
    size_t capacities[3] = {0};

    network.order = rank != TABLE_ABSENT     ? "the best by triplet rank"
                    : weight != TABLE_ABSENT ? "the best by weight"
                                             : "the first in the table";

    for (size_t layer = 0; layer < N_LAYERS; layer++)
        network.names[layer] = names_new(table_place(table).path);
    while (table_next(table)) {
        size_t i = network.count++;
        const char *name = table_text(table, 0);
        struct triplet triplet = {
            .is_negative = {number_or(table, tf_rho, ends_with(name, "(-)") ? -1 : 1) < 0,
                            number_or(table, region_rho, 1) < 0}};
        if (network.has_regions) {
            for (size_t layer = 0; layer < N_LAYERS; layer++)
                triplet.nodes[layer] =
                    names_add(network.names[layer], table_text(table, EREGULON_TF + layer));
        } else {
            triplet.nodes[TF] = regulon_name_parse(name, network.names[TF]).tf;
            triplet.nodes[GENE] = names_add(network.names[GENE], table_text(table, 1));
        }
        network.triplets = reserve(network.triplets, &capacities[0], i + 1, sizeof triplet);
        network.regulon_of = reserve(network.regulon_of, &capacities[1], i + 1, sizeof(uint32_t));
        network.ranks = reserve(network.ranks, &capacities[2], i + 1, sizeof(double));
        network.triplets[i] = triplet;
        network.regulon_of[i] = names_add(network.regulons, name);
        network.ranks[i] = number_or(table, rank, -number_or(table, weight, 0));
    }
    table_close(table);
    return network;
}

/* Unless some are named: the largest regulon of each TF comes before any TF's second. */
static struct picks choose_triplets(const struct network *network,
                                    const struct plot_request *request, size_t n_targets)
{
    struct groups members =
        groups_by(network->regulon_of, network->regulons->count, NULL, network->count);
    double *merits = allocate(members.count, sizeof *merits);
    uint32_t *largest = allocate(network->names[TF]->count, sizeof *largest); /* plus 1 */
    struct picks triplets = {allocate(network->count, sizeof *triplets.items)};

    for (uint32_t regulon = 0; regulon < members.count; regulon++) {
        uint32_t *best = &largest[network->triplets[*groups_items(&members, regulon)].nodes[TF]];
        merits[regulon] = (double)groups_size(&members, regulon);
        *best = !*best || merits[regulon] > merits[*best - 1] ? regulon + 1 : *best;
    }
    for (size_t tf = 0; tf < network->names[TF]->count; tf++)
        if (largest[tf])
            merits[largest[tf] - 1] += (double)network->count;
    struct picks shown =
        plot_choose(request, (struct choice){network->regulons, "regulons", USUAL_TOP, merits});
    for (size_t i = 0; i < shown.count; i++) {
        struct picks own = {triplets.items + triplets.count, groups_size(&members, shown.items[i])};
        memcpy(own.items, groups_items(&members, shown.items[i]), own.count * sizeof *own.items);
        picks_sort(own, network->ranks);
        triplets.count += MIN(own.count, n_targets);
    }
    free(shown.items);
    free(largest);
    free(merits);
    groups_free(&members);
    return triplets;
}

/* Order a layer by the mean height of its partners in another, and spread it from 0 to 1. */
static void follow(const struct network *network, struct layout *layout, int layer, int leader)
{
    size_t n_names = network->names[layer]->count;
    double *means = allocate(n_names, sizeof *means), *counts = allocate(n_names, sizeof *counts);
    struct picks *nodes = &layout->nodes[layer];

    nodes->count = 0;
    for (size_t i = 0; n_names && i < layout->triplets.count; i++) {
        const uint32_t *ends = network->triplets[layout->triplets.items[i]].nodes;
        if (++counts[ends[layer]] == 1)
            nodes->items[nodes->count++] = ends[layer];
        means[ends[layer]] +=
            (layout->y[leader][ends[leader]] - means[ends[layer]]) / counts[ends[layer]];
    }
    picks_sort(*nodes, means);
    for (size_t i = 0; i < nodes->count; i++)
        layout->y[layer][nodes->items[i]] = ((double)i + 0.5) / (double)nodes->count;
    free(means);
    free(counts);
}

static void lay_out(const struct network *network, struct layout *layout)
{
    size_t longest = 0;

    follow(network, layout, TF, GENE);
    for (size_t round = 0; round < SORTING_ROUNDS; round++) {
        follow(network, layout, GENE, TF);
        follow(network, layout, TF, GENE);
    }
    follow(network, layout, REGION, GENE);
    for (size_t layer = 0; layer < N_LAYERS; layer++)
        longest = MAX(longest, layout->nodes[layer].count * (layer == TF ? 2 : 1));
    for (size_t layer = 0; layer < N_LAYERS; layer++)
        for (size_t i = 0; i < layout->nodes[layer].count; i++)
            layout->y[layer][layout->nodes[layer].items[i]] *= (double)(longest * STEP);
    for (size_t i = 0; i < layout->nodes[TF].count; i++)
        layout->colours[layout->nodes[TF].items[i]] = svg_category_colour(i);
}

/* An edge that several triplets share is drawn once; `drawn` remembers them. */
static void draw_edge(struct svg *svg, struct names *drawn, struct point from, struct point to,
                      struct pen pen)
{
    char *key = format_text("%a %a %a %x %d", from.x, from.y, to.y, pen.stroke, pen.is_dashed);

    if (names_add_new(drawn, key)) {
        svg_begin_path(svg, pen);
        svg_step(svg, 'M', from);
        svg_step(svg, 'C', (struct point){(from.x + to.x) / 2, from.y});
        svg_step(svg, ' ', (struct point){(from.x + to.x) / 2, to.y});
        svg_step(svg, ' ', to);
        svg_end_path(svg);
    }
    free(key);
}

/* Returns whether any is negative. */
static bool draw_edges(struct svg *svg, const struct network *network, const struct layout *layout,
                       double gene_x)
{
    struct names *drawn = names_new("");
    bool has_negative = false;

    for (size_t i = 0; i < layout->triplets.count; i++) {
        const struct triplet *triplet = &network->triplets[layout->triplets.items[i]];
        struct point from = {0, layout->y[TF][triplet->nodes[TF]]};
        struct pen pen = {"edge", layout->colours[triplet->nodes[TF]], .width = 1.2,
                          .is_dashed = triplet->is_negative[TF]};
        if (network->has_regions) {
            double y = layout->y[REGION][triplet->nodes[REGION]];
            draw_edge(svg, drawn, from, (struct point){SPAN, y}, pen);
            from = (struct point){gene_x - SPAN / 2.0, y};
            pen = (struct pen){"link", GREY, .is_dashed = triplet->is_negative[REGION]};
        }
        draw_edge(svg, drawn, from, (struct point){gene_x, layout->y[GENE][triplet->nodes[GENE]]},
                  pen);
        has_negative |= triplet->is_negative[TF] || triplet->is_negative[REGION];
    }
    names_free(drawn);
    return has_negative;
}

static void draw_network(struct svg *svg, const struct network *network,
                         const struct layout *layout)
{
    const struct font region_font = {"region", MIDDLE, 9};
    double width = 0;

    for (size_t i = 0; i < layout->nodes[REGION].count; i++)
        width = MAX(
            width, 10 + svg_text_width(network->names[REGION]->text[layout->nodes[REGION].items[i]],
                                       region_font));
    double gene_x = 1.5 * SPAN + width;
    bool has_negative = draw_edges(svg, network, layout, gene_x);
    for (size_t i = 0; i < layout->nodes[TF].count; i++) {
        uint32_t tf = layout->nodes[TF].items[i];
        svg_circle(svg, (struct point){0, layout->y[TF][tf]}, 7,
                   (struct pen){.fill = layout->colours[tf]});
        svg_text(svg, (struct point){-11, layout->y[TF][tf]}, network->names[TF]->text[tf],
                 (struct font){"tf", END, .is_bold = true});
    }
    for (size_t i = 0; i < layout->nodes[REGION].count; i++) {
        uint32_t region = layout->nodes[REGION].items[i];
        double y = layout->y[REGION][region];
        svg_rectangle(svg, (struct box){SPAN, y - 5.5, width, 11}, (struct pen){.fill = FAINT});
        svg_text(svg, (struct point){SPAN + width / 2, y}, network->names[REGION]->text[region],
                 region_font);
    }
    for (size_t i = 0; i < layout->nodes[GENE].count; i++) {
        uint32_t gene = layout->nodes[GENE].items[i],
                 tf = names_find(network->names[TF], network->names[GENE]->text[gene]);
        uint32_t colour = tf == NO_NAME ? 0 : layout->colours[tf]; /* a target may be a TF shown */
        svg_circle(svg, (struct point){gene_x, layout->y[GENE][gene]}, colour ? 5 : 3,
                   (struct pen){.fill = colour ? colour : GREY});
        svg_text(svg, (struct point){gene_x + 8, layout->y[GENE][gene]},
                 network->names[GENE]->text[gene], (struct font){"gene", .is_bold = colour != 0});
    }
    struct font heading = {"heading", MIDDLE, .is_bold = true};
    svg_text(svg, (struct point){0, -12}, "TF", heading);
    svg_text(svg, (struct point){gene_x + 14, -12}, "Gene", heading);
    if (network->has_regions)
        svg_text(svg, (struct point){SPAN + width / 2, -12}, "Region", heading);
    if (!has_negative)
        return;
    struct legend legend = svg_legend(svg, 0, 0);
    svg_legend_heading(svg, &legend, "Correlation with the gene");
    svg_legend_key(svg, &legend, "Positive", (struct pen){.stroke = GREY});
    svg_legend_key(svg, &legend, "Negative", (struct pen){.stroke = GREY, .is_dashed = true});
}

bool plot_network(struct writer *out, const struct plot_request *request)
{
    struct network network = read_network(request->inputs);
    size_t n_targets = request->targets ? (size_t)request->targets : USUAL_TARGETS;
    struct layout layout = {choose_triplets(&network, request, n_targets),
                            .colours = allocate(network.names[TF]->count, sizeof *layout.colours)};
    struct svg svg = {0};

    for (size_t layer = 0; layer < N_LAYERS; layer++) {
        layout.nodes[layer].items = allocate(network.names[layer]->count, sizeof(uint32_t));
        layout.y[layer] = allocate(network.names[layer]->count, sizeof(double));
    }
    if (network.count && layout.triplets.count) {
        lay_out(&network, &layout);
        char *caption = format_text("Up to %zu of the %s of each regulon: %s", n_targets,
                                    network.has_regions ? "triplets" : "targets", network.order);
        draw_network(&svg, &network, &layout);
        svg_text(&svg, (struct point){svg.least.x, svg.most.y + 16}, caption,
                 (struct font){"caption", .widest = 600, .colour = GREY});
        free(caption);
    }
    for (size_t layer = 0; layer < N_LAYERS; layer++) {
        free(layout.nodes[layer].items);
        free(layout.y[layer]);
        names_free(network.names[layer]);
    }
    free(layout.triplets.items);
    free(layout.colours);
    free(network.triplets);
    free(network.regulon_of);
    free(network.ranks);
    names_free(network.regulons);
    return svg_finish(&svg, "Regulatory network", request->title, out);
}
