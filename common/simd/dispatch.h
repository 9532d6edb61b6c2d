/* Choice of instruction set. A file named *.simd.c is compiled once for each set, and names what
 * it exports with SIMD_NAME:
 *
 *     kernel.h       typedef void scale_kernel(float *values, size_t count);
 *                    SIMD_DECLARE(scale_kernel, scale);
 *     kernel.simd.c  void SIMD_NAME(scale)(float *values, size_t count) { ... }
 *     a caller       SIMD_PICK(scale)(values, count);
 *
 * Every variant must give the same bytes; simd/vector.h says how. */
#ifndef SIMD_DISPATCH_H
#define SIMD_DISPATCH_H

enum simd_level { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 };

/* The best level that the CPU has, or the one that GRNUTILS_ISA names. */
enum simd_level simd_level(void);
enum simd_level simd_best_level(void);
/* For tests that go through the levels; `level` is at most simd_best_level(). */
void simd_force_level(enum simd_level level);

#ifndef SIMD_SUFFIX
#define SIMD_SUFFIX baseline
#endif
#define SIMD_PASTE(name, suffix) name##_##suffix
#define SIMD_EXPAND(name, suffix) SIMD_PASTE(name, suffix)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_SUFFIX)

#ifdef __x86_64__
#define SIMD_DECLARE(type, name) extern type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name)                          \
    (simd_level() == SIMD_AVX512 ? name##_avx512 \
     : simd_level() == SIMD_AVX2 ? name##_avx2   \
                                 : name##_baseline)
#else
#define SIMD_DECLARE(type, name) extern type name##_baseline
#define SIMD_PICK(name) (name##_baseline)
#endif

#endif
