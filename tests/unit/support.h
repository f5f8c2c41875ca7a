/** What every unit test includes: cmocka, and seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/** The next number from 0 up to 1 in the sequence that `seed` started. */
double random_unit(uint64_t *seed);
double random_between(uint64_t *seed, double low, double high);

/** Fails, showing both values, unless they are within `tolerance`. NaN fails. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *file, int line);
