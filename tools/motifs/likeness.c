#include "likeness.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "stats/portable.h"
#include "threads/parallel.h"

struct comparison {
    const struct shape *shapes;
    const uint32_t *picks;
    struct shape_block *blocks;
    float *rows; /* one for each thread */
    size_t row_length;
    void (*visit)(void *context, size_t index, size_t thread, const float *likeness);
    void *context;
};

struct shape shape_make(const struct motif_matrix *matrix)
{
    struct shape shape = {matrix->width, allocate(matrix->width, sizeof *shape.axes)};
    double square = 0;

    for (size_t position = 0; position < shape.width; position++) {
        double shares[N_BASES];
        motif_shares(matrix, position, 0, shares);
        for (size_t base = 0; base < N_BASES; base++)
            if (shares[base] > 0)
                shape.information += shares[base] * portable_log2(N_BASES * shares[base]);
        for (size_t axis = 0; axis < N_AXES; axis++) {
            double departure = shares[0] + shares[N_AXES - axis] - 0.5;
            shape.axes[position][axis] = (float)departure;
            square += departure * departure;
        }
    }
    float scale = square > 1e-12 ? (float)(1 / sqrt(square)) : 0;
    for (size_t position = 0; position < shape.width; position++)
        for (size_t axis = 0; axis < N_AXES; axis++)
            shape.axes[position][axis] *= scale;
    return shape;
}

static struct shape_block make_block(const struct shape *shapes, const uint32_t *picks,
                                     size_t count)
{
    struct shape_block block = {0};

    for (size_t lane = 0; lane < count; lane++)
        block.width = MAX(block.width, shapes[picks[lane]].width);
    block.axes = allocate_aligned(SHAPE_MARGIN + block.width + SHAPE_MARGIN, sizeof *block.axes);
    for (size_t lane = 0; lane < count; lane++) {
        const struct shape *shape = &shapes[picks[lane]];
        for (size_t position = 0; position < shape->width; position++)
            for (size_t axis = 0; axis < N_AXES; axis++)
                block.axes[SHAPE_MARGIN + position][axis][lane] = shape->axes[position][axis];
    }
    return block;
}

static void compare_shape(void *context, size_t index, size_t thread)
{
    const struct comparison *all = context;
    likeness_kernel *compare = SIMD_PICK(likeness_to_block);
    float *row = all->rows + thread * all->row_length;

    for (size_t first = 0; first < index; first += SHAPE_BLOCK)
        compare(&all->shapes[all->picks[index]], &all->blocks[first / SHAPE_BLOCK], row + first);
    all->visit(all->context, index, thread, row);
    progress_add(1);
}

void likeness_of_all(const struct shape *shapes, const uint32_t *picks, size_t count,
                     void (*visit)(void *context, size_t index, size_t thread,
                                   const float *likeness),
                     void *context)
{
    size_t row_length = round_up(count, SHAPE_BLOCK), n_blocks = row_length / SHAPE_BLOCK;
    struct comparison all = {shapes,
                             picks,
                             allocate(n_blocks, sizeof *all.blocks),
                             allocate_aligned(parallel_threads() * row_length, sizeof *all.rows),
                             row_length,
                             visit,
                             context};

    for (size_t first = 0; first < count; first += SHAPE_BLOCK)
        all.blocks[first / SHAPE_BLOCK] =
            make_block(shapes, picks + first, MIN(SHAPE_BLOCK, count - first));
    parallel_for(count, compare_shape, &all);
    for (size_t block = 0; block < n_blocks; block++)
        free(all.blocks[block].axes);
    free(all.blocks);
    free(all.rows);
}
