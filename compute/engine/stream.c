/** Audio in pieces: keeps what coming frames need, and leaves the rest to cqt_transform. */
#include "compute/engine/engine.h"

#include <stdlib.h>
#include <string.h>

struct cqt_stream {
    cqt_engine *engine;
    cqt_output output;
    int64_t hop, reach;
    int64_t next_frame;
    int64_t pushed; /**< The samples kept are the last `kept` of these. */
    float *samples;
    size_t kept, capacity;
    bool finished;
};

cqt_stream *cqt_stream_create(cqt_engine *engine, cqt_output output, int64_t first_frame,
                              cqt_error *error) {
    /* An empty transform checks the engine, the output and the frame. */
    if (!cqt_transform(engine, (cqt_audio){0}, first_frame, 0, output, NULL, error)) {
        return NULL;
    }
    cqt_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        cqt_out_of_memory(error);
        return NULL;
    }
    *stream = (cqt_stream){.engine = engine,
                           .output = output,
                           .hop = (int64_t)engine->plan->params.hop_samples,
                           .reach = (int64_t)cqt_plan_reach_samples(engine->plan),
                           .next_frame = first_frame};
    return stream;
}

void cqt_stream_destroy(cqt_stream *stream) {
    if (stream) {
        free(stream->samples);
        free(stream);
    }
}

/** How many of the last `count` samples pushed lie before all frames still to come. */
static size_t count_spent(const cqt_stream *stream, size_t count) {
    const int64_t needed = stream->next_frame * stream->hop - stream->reach;
    return (size_t)clamp_index(needed - (stream->pushed - (int64_t)count), 0, (int64_t)count);
}

static bool make_room(cqt_stream *stream, size_t count, cqt_error *error) {
    const size_t spent = count_spent(stream, stream->kept);
    if (spent) {
        stream->kept -= spent;
        memmove(stream->samples, stream->samples + spent, stream->kept * sizeof(float));
    }
    const size_t needed = stream->kept + count;
    if (needed + needed / 4 > stream->capacity) {
        const size_t capacity = needed + needed / 2;
        float *grown = reallocarray(stream->samples, capacity, sizeof(float));
        if (!grown) {
            return cqt_out_of_memory(error);
        }
        stream->samples = grown;
        stream->capacity = capacity;
    }
    return true;
}

bool cqt_stream_push(cqt_stream *stream, const float *samples, size_t count, cqt_error *error) {
    if (!stream || stream->finished || (!samples && count) || count > SIZE_MAX / 16) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "a push needs samples and an unfinished stream");
    }
    if (stream->kept + count > stream->capacity && !make_room(stream, count, error)) {
        return false;
    }
    if (count) {
        memcpy(stream->samples + stream->kept, samples, count * sizeof(float));
    }
    stream->kept += count;
    stream->pushed += (int64_t)count;
    return true;
}

void cqt_stream_finish(cqt_stream *stream) {
    if (stream) {
        stream->finished = true;
    }
}

size_t cqt_stream_ready(const cqt_stream *stream) {
    if (!stream) {
        return 0;
    }
    const int64_t last_centre = stream->pushed - (stream->finished ? 0 : stream->reach + 1);
    const int64_t ahead = last_centre - stream->next_frame * stream->hop;
    return ahead < 0 ? 0 : (size_t)(ahead / stream->hop + 1);
}

bool cqt_stream_pull(cqt_stream *stream, size_t count, float *out, cqt_error *error) {
    if (!stream || count > cqt_stream_ready(stream)) {
        return cqt_fail(error, CQT_ERROR_ARGUMENT, "%zu frames were pulled, but %zu are ready",
                        count, cqt_stream_ready(stream));
    }
    const cqt_audio audio = {stream->samples, stream->kept, stream->pushed - (int64_t)stream->kept};
    if (!cqt_transform(stream->engine, audio, stream->next_frame, count, stream->output, out,
                       error)) {
        return false;
    }
    stream->next_frame += (int64_t)count;
    return true;
}
