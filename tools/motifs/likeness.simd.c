#include "likeness.h"

#include "base/memory.h"
#include "simd/vector.h"

/* Offsets that share each position of the shape; the margins of a block make room for them. */
enum { OFFSETS_AT_ONCE = SHAPE_MARGIN + 1 };

/* Position p of the shape lies on position p + offset + i of the block. The other strand reads the
 * shape backwards. A sum only ever gains zeros from the width of the block. */
SIMD_INLINE floats best_of_offsets(const struct shape *shape, const struct shape_block *block,
                                   size_t first_lane, int64_t offset, floats best)
{
    const int64_t width = (int64_t)shape->width;
    const int64_t end = MIN(width, (int64_t)block->width - offset);
    floats plus[OFFSETS_AT_ONCE] = {{0}}, minus[OFFSETS_AT_ONCE] = {{0}};

    for (int64_t position = MAX(0, -offset - SHAPE_MARGIN); position < end; position++) {
        const float *same = shape->axes[position], *other = shape->axes[width - 1 - position];
        UNROLLED
        for (int64_t i = 0; i < OFFSETS_AT_ONCE; i++) {
            float(*axes)[SHAPE_BLOCK] = block->axes[SHAPE_MARGIN + position + offset + i];
            floats weak = floats_load(axes[0] + first_lane);
            floats purine = floats_load(axes[1] + first_lane);
            floats amino = floats_load(axes[2] + first_lane);
            plus[i] += weak * same[0] + (purine * same[1] + amino * same[2]);
            minus[i] += weak * other[0] - (purine * other[1] + amino * other[2]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < OFFSETS_AT_ONCE; i++)
        best = floats_max(best, floats_max(plus[i], minus[i]));
    return best;
}

void SIMD_NAME(likeness_to_block)(const struct shape *shape, const struct shape_block *block,
                                  float likeness[SHAPE_BLOCK])
{
    for (size_t lane = 0; lane < SHAPE_BLOCK; lane += SIMD_WIDTH) {
        floats best = {0};
        for (int64_t offset = 1 - (int64_t)shape->width; offset < (int64_t)block->width;
             offset += OFFSETS_AT_ONCE)
            best = best_of_offsets(shape, block, lane, offset, best);
        floats_store(likeness + lane, best);
    }
}
