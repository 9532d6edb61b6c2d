/* Scaling by the powers of ten that a double holds exactly. */
#ifndef TEXT_POWERS_OF_TEN_H
#define TEXT_POWERS_OF_TEN_H

enum { EXACT_POWER = 22 };

/* value x 10^exponent with one rounding, for exponents up to EXACT_POWER in size. */
static inline double scale_by_ten(double value, int exponent)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

#endif
