#include "summits.h"

#include <math.h>

#include "base/memory.h"

/* A profile has PADDING zeros before the peak, and no summit within MARGIN of its ends. */
enum { PADDING = 20, MARGIN = 10, LEAST_WIDTH = 50, LEAST_HEIGHTS = 6, FILL_STEP = 16 };

static void add_summit(struct summits *summits, int64_t offset, uint64_t height)
{
    summits->items =
        reserve(summits->items, &summits->capacity, summits->count + 1, sizeof *summits->items);
    summits->items[summits->count++] = (struct summit){offset, height};
}

void summits_find_one(struct summits *summits, struct peak_shape peak)
{
    uint64_t top = 0;
    size_t n_top = 0, i = 0;

    for (const struct level *level = peak.levels; level < peak.levels + peak.n_levels; level++) {
        n_top = level->height > top ? 1 : n_top + (level->height == top);
        top = MAX(top, level->height);
    }
    for (size_t to_pass = (n_top - 1) / 2; peak.levels[i].height != top || to_pass--;)
        i++;
    int64_t start = i ? peak.levels[i - 1].end : peak.start;
    summits->count = 0;
    add_summit(summits, (start + peak.levels[i].end) / 2 - peak.start, top);
}

/* The height at each of `size` positions, continued for `radius` on either side. */
static const int32_t *draw_profile(struct summits *summits, struct peak_shape peak, int64_t size,
                                   int64_t radius)
{
    summits->profile = reserve(summits->profile, &summits->profile_capacity,
                               (size_t)(size + 2 * radius + FILL_STEP), sizeof *summits->profile);
    int32_t *profile = summits->profile + radius, *to = profile + PADDING;

    memset(profile, 0, PADDING * sizeof *profile);
    for (size_t i = 0; i < peak.n_levels; i++) {
        int32_t *end = profile + PADDING + (peak.levels[i].end - peak.start);
        int32_t height = (int32_t)peak.levels[i].height;
        /* Most levels take one step of fixed size; the next writes over what is too much. */
        for (; to < end; to += FILL_STEP)
            for (size_t j = 0; j < FILL_STEP; j++)
                to[j] = height;
        to = end;
    }
    int32_t last = profile[size - 1];
    for (int64_t j = 1; j <= radius; j++) {
        profile[-j] = -profile[j];
        profile[size - 1 + j] = last + abs(profile[size - 1 - j] - last);
    }
    return profile;
}

/* The slope at i is the sum of j x profile[i + j] over j = -radius .. radius. */
static size_t find_maxima(struct summits *summits, const int32_t *profile, int64_t size,
                          int64_t radius)
{
    int64_t slope = 0, sum = 0;
    size_t count = 0;

    for (int64_t j = -radius; j <= radius; j++) {
        slope += j * profile[MARGIN + j];
        sum += profile[MARGIN + j];
    }
    for (int64_t i = MARGIN; i <= size - MARGIN; i++) {
        int64_t leaving = profile[i - radius], entering = profile[i + radius + 1];
        int64_t before = slope;
        slope += radius * (leaving + entering) - (sum - leaving);
        sum += entering - leaving;
        /* One test, and a rare one, for a slope that was not negative and is not positive. */
        if ((before | -slope) >= 0 && before != slope) {
            summits->maxima =
                reserve(summits->maxima, &summits->maxima_capacity, count + 1, sizeof(size_t));
            summits->maxima[count++] = (size_t)i;
        }
    }
    return count;
}

static size_t first_minimum(const int32_t *profile, size_t from, size_t to)
{
    int32_t least = profile[from];

    for (size_t i = from; i < to; i++)
        least = MIN(least, profile[i]);
    while (profile[from] != least)
        from++;
    return from;
}

/* Whether the stretch from `left`, up to where it falls under `bar` after the maximum, is wide
 * and varied enough. */
static bool is_hill(const int32_t *profile, size_t left, size_t maximum, size_t right, double bar)
{
    int32_t heights[LEAST_HEIGHTS];
    size_t end = maximum, n_heights = 0;

    while (end < right && profile[end] >= bar)
        end++;
    if (end - left < LEAST_WIDTH)
        return false;
    for (size_t i = left; i < end && n_heights < LEAST_HEIGHTS; i++) {
        if (i > left && profile[i] == profile[i - 1])
            continue;
        size_t known = 0;
        while (known < n_heights && heights[known] != profile[i])
            known++;
        heights[known] = profile[i];
        n_heights += known == n_heights;
    }
    return n_heights == LEAST_HEIGHTS;
}

void summits_find_all(struct summits *summits, struct peak_shape peak, int64_t smoothing)
{
    int64_t size = peak.levels[peak.n_levels - 1].end - peak.start + PADDING;
    const int32_t *profile = draw_profile(summits, peak, size, smoothing / 2);
    size_t count = find_maxima(summits, profile, size, smoothing / 2);

    summits->count = 0;
    for (size_t i = 0, left = 0, right; i < count; i++, left = right) {
        size_t maximum = summits->maxima[i];
        bool is_last = i + 1 == count;
        right = is_last ? (size_t)size : first_minimum(profile, maximum, summits->maxima[i + 1]);
        double valley = MAX(profile[left], is_last ? 0 : profile[right]);
        double bar = valley + sqrt(valley);
        if (count == 1 || is_hill(profile, left, maximum, right, i ? bar : bar + sqrt(bar)))
            add_summit(summits, MAX((int64_t)maximum - PADDING, 0),
                       profile[maximum] ? (uint64_t)profile[maximum] : peak.levels[0].height);
    }
    if (!summits->count)
        summits_find_one(summits, peak);
}

void summits_free(struct summits *summits)
{
    free(summits->items);
    free(summits->profile);
    free(summits->maxima);
}
