#include "compute/memory.h"

#include <stdlib.h>
#include <string.h>

float *allocate_floats(size_t count, cqt_error *error) {
    const size_t bytes = round_up(count * sizeof(float) + 1, 64);
    float *floats = count < SIZE_MAX / 8 ? aligned_alloc(64, bytes) : NULL;
    if (!floats) {
        cqt_out_of_memory(error);
        return NULL;
    }
    return memset(floats, 0, bytes);
}

bool float_buffer_reserve(float_buffer *buffer, size_t count, cqt_error *error) {
    if (count > buffer->capacity) {
        /* Chunks differ a little in size; the spare room saves growing for each. */
        const size_t capacity = count + count / 16;
        free(buffer->data);
        buffer->data = allocate_floats(capacity, error);
        buffer->capacity = buffer->data ? capacity : 0;
    }
    return count <= buffer->capacity;
}
