/* The heat map, and the table of regulons with the panel that the scripts fill. */
#include <math.h>

#include "base/memory.h"
#include "figures/markup.h"
#include "page.h"

/* The caller frees. */
static char *heat_map_caption(const struct findings *findings, size_t count, size_t n_trusted)
{
    const struct regulon_table *regulons = findings->regulons;
    struct writer caption = {0};

    writer_raw(&caption, "Colour is the TF's expression, and a dot's size is the specificity of "
                         "its regulon for the label: the RSS gain, as in the table.");
    if (regulons->has_regions)
        writer_raw(&caption, " In a name, +/+ marks an activator and -/+ a repressor.");
    if (count < regulons->names->count)
        writer_format(&caption, " The map shows %zu of the %zu.", count, regulons->names->count);
    if (regulons->has_fdr || findings->has_verdicts) {
        writer_raw(&caption, !n_trusted          ? " No rows"
                             : n_trusted < count ? " Only the rows above the dashed line"
                                                 : " All rows");
        if (regulons->has_fdr)
            writer_format(&caption, " have an FDR of at most %g.", findings->most_fdr);
        else
            writer_raw(&caption, " are of high quality.");
    }
    writer_bytes(&caption, "", 1);
    return caption.bytes;
}

void page_overview(struct writer *out, const struct page *page, size_t most_rows)
{
    const struct run *run = page->run;
    const struct findings *findings = page->findings;
    uint32_t *chosen = allocate(findings->n_scored, sizeof *chosen);
    size_t count = findings_choose(findings, most_rows, chosen);
    const char **names = allocate(count, sizeof *names);
    size_t n_trusted = 0;

    while (n_trusted < count && findings_trust(findings, chosen[n_trusted]))
        n_trusted++;
    char *caption = heat_map_caption(findings, count, n_trusted);
    for (size_t i = 0; i < count; i++)
        names[i] = findings->regulons->names->text[chosen[i]];
    writer_raw(out, "<div class=\"columns\">");
    page_labelled_figure(
        out, page, plot_heatmap,
        (struct plot_request){
            ONE_STRING(run_need(run, "specificity", MAIN_FILE)), .names = {names, count},
            .expression = run_expression(run), .rows_above_line = n_trusted,
            .line_text = findings->regulons->has_fdr ? "Significant above" : "High quality above"},
        caption);
    page_labelled_figure(out, page, plot_embedding,
                         (struct plot_request){ONE_STRING(run_need(run, "embedding", MAIN_FILE))},
                         run_setting(run, "EMBEDDING")
                             ? "The cells by label, on the embedding that was given."
                             : "The cells by label, placed by their regulons' activity.");
    writer_raw(out, "</div>\n");
    free(caption);
    free(names);
    free(chosen);
}

static void write_facts(struct writer *out, const struct page *page, uint32_t regulon)
{
    const struct findings *findings = page->findings;
    const struct finding *finding = &findings->items[regulon];

    writer_raw(out, " data-facts=\"");
    if (findings->regulons->has_fdr && !isnan(findings->regulons->items[regulon].fdr))
        writer_format(out, " It is %ssignificant%s, with an FDR of %.2g.",
                      finding->is_significant ? "" : "not ", run_fdr_source(page->run),
                      findings->regulons->items[regulon].fdr);
    if (!isnan(finding->motif_fdr))
        writer_format(out, " The FDR of its motif, whichever TF binds there, is %.2g.",
                      finding->motif_fdr);
    if (finding->caveat) {
        writer_raw(out, " ");
        markup_text(out, finding->caveat);
    }
    if (isfinite(finding->tf_rho))
        writer_format(out, " The accessibility of its regions correlates at %.2f with the TF's RNA",
                      finding->tf_rho);
    if (isfinite(finding->tf_rho) && isfinite(finding->auc_rho))
        writer_format(out, ", and at %.2f with that of the targets", finding->auc_rho);
    writer_raw(out, isfinite(finding->tf_rho) ? ".\"" : "\"");
    if (!finding->rivals)
        return;
    writer_raw(out, " data-rivals=\"");
    markup_text(out, finding->rivals);
    writer_raw(out, "\"");
}

/* A gain that would print as 0 makes no label its own. */
static bool is_specific(const struct finding *finding)
{
    return finding->top_gain >= 0.0005;
}

static void write_specificity(struct writer *out, const struct findings *findings, uint32_t regulon)
{
    const struct finding *finding = &findings->items[regulon];

    if (!finding->rss)
        return;
    if (is_specific(finding))
        writer_format(out, " data-top=\"%u\"", finding->top_label);
    writer_raw(out, " data-rss=\"");
    for (size_t label = 0; label < findings->labels->count; label++)
        writer_format(out, "%s%.3f,%.3f", label ? " " : "", finding->rss[label],
                      finding->rss[label] - findings->baselines[label]);
    writer_raw(out, "\"");
}

static void write_cells(struct writer *out, const struct findings *findings, uint32_t regulon)
{
    const struct regulon_table *regulons = findings->regulons;
    const struct finding *finding = &findings->items[regulon];
    bool has_top = finding->top_label != NO_NAME;
    double fdr = regulons->items[regulon].fdr;
    size_t n_genes, n_regions;

    writer_raw(out, "<th scope=\"row\">");
    page_element(out, "button type=\"button\" tabindex=\"-1\"", regulons->names->text[regulon]);
    writer_raw(out, "</th>");
    if (regulons->has_fdr)
        writer_format(out,
                      isnan(fdr) ? "<td class=\"number fdr\">–</td>"
                                 : "<td class=\"number fdr\">%#.2g</td>",
                      fdr);
    if (regulons->has_support)
        writer_format(out, "<td class=\"number\">%.0f%%</td>",
                      100 * regulons->items[regulon].support);
    free(regulon_gene_rows(regulons, regulon, &n_genes));
    page_number_cell(out, (double)n_genes, 0);
    free(regulon_region_rows(regulons, regulon, &n_regions));
    if (regulons->has_regions)
        page_number_cell(out, (double)n_regions, 0);
    writer_raw(out, "<td class=\"name\">");
    if (is_specific(finding))
        page_link(out, "label", findings->labels->text[finding->top_label]);
    else
        writer_raw(out, "–");
    writer_raw(out, "</td>");
    writer_format(out, has_top ? "<td class=\"number\">%.3f</td>" : "<td class=\"number\">–</td>",
                  finding->top_gain);
    if (findings->has_verdicts)
        page_element(out, "td", finding->verdict ? finding->verdict : "–");
}

static void write_table(struct writer *out, const struct page *page,
                        const struct writer *attributes)
{
    const struct findings *findings = page->findings;
    const struct regulon_table *regulons = findings->regulons;
    char *headings = format_text(
        "%s|%s%s#Genes|%sTop label|#RSS gain%s", regulons->has_regions ? "eRegulon" : "Regulon",
        regulons->has_fdr ? "#FDR|" : "", regulons->has_support ? "#Support|" : "",
        regulons->has_regions ? "#Regions|" : "", findings->has_verdicts ? "|Quality" : "");

    page_begin_table(out, "Regulons", headings);
    for (size_t place = 0; place < regulons->names->count; place++) {
        uint32_t regulon = findings->order[place];
        bool is_doubtful = regulons->has_fdr && !findings->items[regulon].is_significant;
        writer_raw(out, is_doubtful ? "<tr class=\"doubtful\"" : "<tr");
        writer_format(out, " data-tf=\"%u\"%s", regulons->items[regulon].tf,
                      regulons->items[regulon].is_repressor ? " data-repressor=\"\"" : "");
        write_facts(out, page, regulon);
        write_specificity(out, findings, regulon);
        writer_bytes(out, attributes[regulon].bytes, attributes[regulon].size);
        writer_raw(out, ">");
        write_cells(out, findings, regulon);
        writer_raw(out, "</tr>\n");
    }
    page_end_table(out);
    free(headings);
}

static void write_regulons(struct writer *out, const struct page *page)
{
    size_t count = page->findings->regulons->names->count;
    struct writer *attributes = allocate(count, sizeof *attributes);

    page_targets(out, page, attributes);
    if (!page->run->has_given_network)
        page_motifs(out, page, attributes);
    page_activity(out, page, attributes);
    write_table(out, page, attributes);
    for (size_t regulon = 0; regulon < count; regulon++)
        free(attributes[regulon].bytes);
    free(attributes);
}

void page_regulons(struct writer *out, const struct page *page)
{
    const struct regulon_table *regulons = page->findings->regulons;

    writer_bytes(out, page->answers->data.bytes, page->answers->data.size);
    page_list(out, "label-names", page->findings->labels);
    page_list(out, "duplicate-names", regulons->duplicates);
    writer_format(out, "<div class=\"pair\"><div id=\"list\" data-noun=\"%s\"%s>\n", page->noun,
                  regulons->has_support ? " data-support=\"\"" : "");
    writer_format(out,
                  "<p id=\"finder\" hidden=\"\"><label for=\"search\">Search</label>"
                  "<input id=\"search\" type=\"search\" autocomplete=\"off\" spellcheck=\"false\" "
                  "placeholder=\"TF, gene%s or label\"/></p>\n"
                  "<p id=\"shown\" role=\"status\"></p><p id=\"suggested\"></p>\n",
                  regulons->has_regions ? ", region" : "");
    if (regulons->n_rows)
        write_regulons(out, page);
    writer_raw(out, "</div>\n<div id=\"chosen\" hidden=\"\"></div></div>\n");
}
