/* Assertions for the C tests. A test is a program that exits with 0 if all of them held. */
#ifndef UNIT_CHECK_H
#define UNIT_CHECK_H

#include <math.h>

#include "base/message.h"
#include "simd/dispatch.h"

#define CHECK(condition) check((condition), #condition, (struct place){__FILE__, __LINE__})
#define CHECK_CLOSE(actual, expected, tolerance) \
    check_close((actual), (expected), (tolerance), #actual, (struct place){__FILE__, __LINE__})

/* Run the statement that follows once on each instruction set that the CPU has. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared here */
#define FOR_EACH_SIMD_LEVEL(level) for (int level = 0; try_simd_level(level); (level)++)

static inline void check(bool holds, const char *text, struct place place)
{
    if (!holds)
        fail_at(place, "not true: %s", text);
}

static inline void check_close(double actual, double expected, double tolerance, const char *text,
                               struct place place)
{
    if (actual != expected && !(fabs(actual - expected) <= tolerance))
        fail_at(place, "%s is %.17g, not %.17g within %g", text, actual, expected, tolerance);
}

static inline bool try_simd_level(int level)
{
    if (level > (int)simd_best_level())
        return false;
    simd_force_level((enum simd_level)level);
    return true;
}

#endif
