#include "simd/dispatch.h"

#include <stdatomic.h>

#include "base/cstring.h"
#include "base/memory.h"

enum { NOT_CHOSEN = -1 };

static const char *const level_names[] = {"baseline", "avx2", "avx512"};
static _Atomic int chosen = NOT_CHOSEN;

enum simd_level simd_best_level(void)
{
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    if (has_avx2)
        return has_avx512 ? SIMD_AVX512 : SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}

static enum simd_level choose_level(void)
{
    const char *asked = getenv("GRNUTILS_ISA");
    enum simd_level best = simd_best_level();

    if (!asked || !*asked)
        return best;
    for (enum simd_level level = SIMD_BASELINE; level <= best; level++)
        if (same_text(asked, level_names[level]))
            return level;
    fail_usage("GRNUTILS_ISA=%s cannot run here; the choices are baseline, avx2 and avx512, and "
               "this CPU goes up to %s",
               asked, level_names[best]);
}

enum simd_level simd_level(void)
{
    if (chosen == NOT_CHOSEN)
        simd_force_level(choose_level());
    return (enum simd_level)chosen;
}

void simd_force_level(enum simd_level level)
{
    chosen = (int)level;
}
