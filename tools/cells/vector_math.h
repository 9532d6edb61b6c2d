/* Powers and logarithms of vectors, for *.simd.c files; the same bits at every width. */
#ifndef CELLS_VECTOR_MATH_H
#define CELLS_VECTOR_MATH_H

#include "simd/vector.h"

/* 2^x for x < 127, to about 2e-7; 0 below 2^-100, so that products stay normal numbers. */
SIMD_INLINE floats floats_exp2(floats x)
{
    /* Adding this rounds to a whole number, which lands in the low bits. */
    const float rounder = 0x1.8p23F;
    floats held = floats_max(x, floats_splat(-101)), shifted = held + rounder;
    floats t = (held - (shifted - rounder)) * 0.693147181F, square = t * t;
    floats series =
        (1 + t) + square * ((0.5F + t * (1 / 6.0F)) +
                            square * ((1 / 24.0F + t * (1 / 120.0F)) + square * (1 / 720.0F)));

    return (floats)((ints)((uints)series + ((uints)shifted << 23)) & (x > -100));
}

/* For a normal x > 0, to about 2e-6. */
SIMD_INLINE floats floats_log2(floats x)
{
    /* x = 2^exponent x near_one, with near_one between the root of 1/2 and the root of 2. */
    ints exponent = ((ints)x - 0x3f3504f3) >> 23;
    floats near_one = (floats)((uints)x - ((uints)exponent << 23));
    floats z = (near_one - 1) / (near_one + 1), square = z * z;

    return __builtin_convertvector(exponent, floats) +
           z * (2.88539008F + square * (0.961796694F + square * 0.577078016F));
}

#endif
