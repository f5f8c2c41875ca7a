/** Allocation inside the library. */
#pragma once

#include <tonefall.h>

/** Zeros, aligned for the widest vectors. Release with free. */
float *allocate_floats(size_t count, cqt_error *error);

/** Working memory that grows on demand. Release with free(data). */
typedef struct {
    float *data;
    size_t capacity;
} float_buffer;

/** Makes room for `count` floats. Growing loses the contents. */
bool float_buffer_reserve(float_buffer *buffer, size_t count, cqt_error *error);

static inline size_t round_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit * unit;
}

static inline size_t smaller_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline int64_t clamp_index(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}
