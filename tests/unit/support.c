#include "tests/unit/support.h"

#include <math.h>

double random_unit(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ldexp((double)((bits ^ bits >> 31) >> 11), -53);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_unit(seed);
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}
