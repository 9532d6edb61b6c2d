#include "trees/boosting.h"

struct course course_start(const float *response, size_t n_cells, float *residuals, size_t stride,
                           double *gains)
{
    struct spread spread = standardize(response, n_cells, residuals, stride);

    return (struct course){spread, (float)n_cells, .is_over = spread.deviation == 0,
                           .gains = gains};
}

void course_advance(struct course *course, const struct tree_settings *settings, float squares,
                    float improvement)
{
    course->squares = squares;
    course->improvements[course->n_trees++ % STOP_WINDOW] = improvement;
    course->is_over = course->n_trees == settings->n_trees;
    if (trees_stop_early(settings) && course->n_trees >= STOP_WINDOW) {
        double recent = 0;
        for (size_t i = 0; i < STOP_WINDOW; i++)
            recent += course->improvements[i];
        course->is_over |= recent <= 0;
    }
}

void course_finish(struct course *course, const struct tree_settings *settings, size_t n_predictors)
{
    bool is_weighted = trees_stop_early(settings) && !settings->is_unweighted;

    scale_to_sum(course->gains, n_predictors, is_weighted ? (double)course->n_trees : 1);
}
