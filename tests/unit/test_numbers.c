/* The number parser and printers against libc, on seeded random values. */
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "stats/random.h"
#include "text/number.h"

enum { TRIALS = 200000 };

static double any_magnitude(struct random *random)
{
    int span = random_below(random, 4) ? 40 : 120;
    double value =
        ldexp(random_uniform(random) - 0.5, (int)random_below(random, 2U * (unsigned)span) - span);

    /* Short decimals are the common case in real files. */
    return random_below(random, 2) ? value : rint(value * 1000) / 1000;
}

static size_t significant_digits(const char *text)
{
    size_t count = 0, trailing_zeros = 0;

    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += is_digit(*text);
        trailing_zeros = *text == '0' ? trailing_zeros + 1 : *text == '.' ? trailing_zeros : 0;
    }
    return count - trailing_zeros;
}

static void test_float(float value)
{
    char ours[NUMBER_TEXT_SIZE], shorter[320];
    double read;

    *number_print_float(ours, value) = '\0';
    CHECK(strtof(ours, NULL) == value);
    CHECK(number_parse(ours, &read) && (float)read == value);
    int n_digits = (int)significant_digits(ours);
    /* Above 2^23 a shorter decimal can lie exactly halfway between two floats. */
    if (n_digits > 1 && fabsf(value) < 0x1p23F) {
        snprintf(shorter, sizeof shorter, "%.*g", n_digits - 1, value);
        CHECK(strtof(shorter, NULL) != value);
    }
}

static void test_double(double value)
{
    char ours[NUMBER_TEXT_SIZE], theirs[64];
    double read;

    *number_print_double(ours, value) = '\0';
    CHECK_CLOSE(strtod(ours, NULL), value, 5.000001e-9 * fabs(value));
    snprintf(theirs, sizeof theirs, "%.9g", strtod(ours, NULL));
    CHECK(same_text(ours, theirs));
    for (int n_digits = 3; n_digits <= 17; n_digits += 7) {
        snprintf(theirs, sizeof theirs, "%.*g", n_digits, value);
        CHECK(number_parse(theirs, &read) && read == strtod(theirs, NULL));
    }
}

static void test_integer(int64_t value)
{
    char ours[NUMBER_TEXT_SIZE], theirs[64];

    *number_print_integer(ours, value) = '\0';
    snprintf(theirs, sizeof theirs, "%lld", (long long)value);
    CHECK(same_text(ours, theirs));
}

int main(void)
{
    struct random random = {1};
    int64_t whole;
    double real;

    for (int trial = 0; trial < TRIALS; trial++) {
        test_float((float)any_magnitude(&random));
        test_double(any_magnitude(&random));
        test_integer((int64_t)random_bits(&random) >> random_below(&random, 64));
    }
    for (int power = -30; power <= 30; power++) {
        test_float((float)pow(10, power));
        test_double(pow(10, power));
        test_double(nextafter(pow(10, power), 0));
    }
    CHECK(number_parse_integer("1e+05", &whole) && whole == 100000);
    CHECK(!number_parse_integer("9900.5", &whole));
    CHECK(!number_parse("", &real) && !number_parse("1,5", &real) && !number_parse("0x10", &real));
    CHECK(number_parse("NA", &real) && isnan(real));
    return 0;
}
