#include "app/formats/energy.h"

#include <string.h>

/* Every sample of every file passes through here, and compilers do not vectorise float sums. */
double energy_of(const float *values, size_t count) {
    typedef float float_lanes __attribute__((vector_size(16)));
    enum { LANES = sizeof(float_lanes) / sizeof(float) };
    float_lanes sums = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        float_lanes next;
        memcpy(&next, values + i, sizeof next);
        sums += next * next;
    }
    double energy = 0;
    for (int lane = 0; lane < LANES; lane++) {
        energy += sums[lane];
    }
    for (; i < count; i++) {
        energy += (double)values[i] * values[i];
    }
    return energy;
}
