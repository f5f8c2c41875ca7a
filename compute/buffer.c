#include <tonefall/buffer.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct cqt_buffer {
    cqt_source source;
    const float *samples;
    atomic_bool cancelled;
};

static bool read_buffer(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    cqt_buffer *buffer = context;
    if (buffer->cancelled) {
        return cqt_fail(error, CQT_ERROR_IO, "the analysis was cancelled");
    }
    if (count) {
        memcpy(out, buffer->samples + first, count * sizeof *out);
    }
    return true;
}

cqt_buffer *cqt_buffer_create(const float *samples, size_t count, cqt_error *error) {
    if ((!samples && count) || count > SIZE_MAX / sizeof *samples) {
        cqt_fail(error, CQT_ERROR_ARGUMENT,
                 "a buffer needs samples, and no more than memory holds");
        return NULL;
    }
    cqt_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        cqt_out_of_memory(error);
        return NULL;
    }
    buffer->source =
        (cqt_source){.read = read_buffer, .context = buffer, .samples = (int64_t)count};
    buffer->samples = samples;
    return buffer;
}

void cqt_buffer_destroy(cqt_buffer *buffer) {
    free(buffer);
}

const cqt_source *cqt_buffer_source(const cqt_buffer *buffer) {
    return buffer ? &buffer->source : NULL;
}

void cqt_buffer_cancel(cqt_buffer *buffer) {
    if (buffer) {
        buffer->cancelled = true;
    }
}
