/** How much sound a stretch of samples holds. */
#pragma once

#include <stddef.h>

/** The sum of their squares. */
double energy_of(const float *values, size_t count);
