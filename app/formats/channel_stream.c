#include "app/formats/channel_stream.h"

#include <libavutil/macros.h>
#include <libavutil/mem.h>
#include <string.h>

void channel_stream_clear(channel_stream *stream) {
    av_free(stream->held);
    av_free(stream->mono);
    *stream = (channel_stream){.choice = stream->choice, .format = stream->format};
}

static bool reserve(float **values, unsigned *bytes, size_t count, cqt_error *error) {
    float *grown = av_fast_realloc(*values, bytes, (count + 1) * sizeof *grown);
    *values = grown ? grown : *values;
    return grown || cqt_out_of_memory(error);
}

static bool read_held(void *context, int64_t first, size_t count, float *out, cqt_error *error) {
    (void)error;
    const channel_stream *stream = context;
    const int64_t channels = stream->format.channels, from = FFMAX(first, 0);
    const int64_t end = FFMIN(first + (int64_t)count, (int64_t)stream->held_count);
    memset(out, 0, count * (size_t)channels * sizeof *out);
    if (from < end) {
        memcpy(out + (from - first) * channels, stream->held + from * channels,
               (size_t)((end - from) * channels) * sizeof *out);
    }
    return true;
}

bool channel_stream_push(channel_stream *stream, const float *samples, size_t count,
                         channel_piece *ready, cqt_error *error) {
    const size_t channels = stream->format.channels;
    const size_t reach = channel_reach_samples(stream->choice, stream->format.sample_rate);
    const size_t held_floats = (stream->held_count + count) * channels;
    if (!reserve(&stream->mono, &stream->mono_bytes, stream->held_count + count, error) ||
        (reach > 0 && !reserve(&stream->held, &stream->held_bytes, held_floats, error))) {
        return false;
    }
    if (reach == 0) {
        *ready = (channel_piece){samples, channels == 1 ? samples : stream->mono, count};
        if (count > 0 && channels > 1) {
            channel_extract(stream->choice, samples, (unsigned)channels, count, stream->mono);
        }
        return true;
    }
    const size_t spent = stream->given_count - FFMIN(stream->given_count, reach);
    stream->held_count -= spent;
    stream->given_count -= spent;
    memmove(stream->held, stream->held + spent * channels,
            stream->held_count * channels * sizeof *samples);
    if (count > 0) {
        memcpy(stream->held + stream->held_count * channels, samples,
               count * channels * sizeof *samples);
    }
    stream->held_count += count;

    /* Pieces shorter than the reach would cost more than they yield. */
    const size_t first = stream->given_count, waiting = stream->held_count - first;
    const size_t part = count == 0 ? waiting : waiting >= 2 * reach ? waiting - reach : 0;
    stream->given_count += part;
    *ready = (channel_piece){stream->held + first * channels, stream->mono, part};
    const audio_reader held = {read_held, stream, stream->format, 0};
    return part == 0 ||
           channel_read(stream->choice, &held, (int64_t)first, part, stream->mono, error);
}
