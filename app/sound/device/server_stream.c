#include "app/sound/device/server_stream.h"

#include "app/platform/clock.h"
#include "app/sound/device/server.h"

#include <stdlib.h>
#include <string.h>

struct server_stream {
    stream_target target;
    server_connection server;
    pa_channel_map labels;
    pa_stream *handle;
    pthread_t thread;
    atomic_bool closing;
    bool overflowed;
    float used[BLOCK_SAMPLES * PA_CHANNELS_MAX]; /* A block of the channels that are in use. */
    float all[BLOCK_SAMPLES * PA_CHANNELS_MAX];  /* A block of all the device's channels. */
};

/** Negative for a monitor, which is ahead of the loudspeaker. 0 until the server has said. */
static double latency_seconds(pa_stream *handle) {
    pa_usec_t microseconds = 0;
    int negative = 0;
    pa_stream_get_latency(handle, &microseconds, &negative);
    return (negative ? -1e-6 : 1e-6) * (double)microseconds;
}

static callback_facts facts_now(const server_stream *stream, double delay_seconds) {
    const double now = clock_seconds();
    return (callback_facts){stream->target.attempt, stream->target.format, now, now + delay_seconds,
                            stream->overflowed};
}

static void copy_channels(float *to, size_t to_channels, const float *from, size_t from_channels,
                          size_t count) {
    const size_t shared = to_channels < from_channels ? to_channels : from_channels;
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_channels, from + i * from_channels, shared * sizeof *to);
    }
}

static void receive(server_stream *stream, const float *samples, size_t count) {
    const audio_format format = stream->target.format;
    const size_t channels = stream->labels.channels;
    callback_facts facts = facts_now(stream, -latency_seconds(stream->handle));
    for (size_t done = 0; done < count; done += BLOCK_SAMPLES) {
        const size_t part = count - done < BLOCK_SAMPLES ? count - done : BLOCK_SAMPLES;
        copy_channels(stream->used, format.channels, samples + done * channels, channels, part);
        input_queue_receive(&stream->target.ports->input, facts, stream->used, part);
        facts.sounded_seconds += (double)part / format.sample_rate;
        facts.overflowed = false;
    }
}

static void read_input(pa_stream *handle, size_t bytes, void *context) {
    server_stream *stream = context;
    const void *samples;
    while (pa_stream_peek(handle, &samples, &bytes) == 0 && bytes > 0) {
        if (samples) {
            receive(stream, samples, bytes / sizeof(float) / stream->labels.channels);
        }
        stream->overflowed = !samples;
        pa_stream_drop(handle);
    }
    device_link_called_back(stream->target.link, stream->target.attempt);
}

static void write_output(pa_stream *handle, size_t bytes, void *context) {
    server_stream *stream = context;
    const size_t channels = stream->labels.channels;
    const size_t block_bytes = BLOCK_SAMPLES * channels * sizeof(float);
    for (size_t written = 0; written < bytes; written += block_bytes) {
        output_queue_send(&stream->target.ports->output, facts_now(stream, latency_seconds(handle)),
                          stream->used);
        copy_channels(stream->all, channels, stream->used, stream->target.format.channels,
                      BLOCK_SAMPLES);
        pa_stream_write(handle, stream->all, block_bytes, NULL, 0, PA_SEEK_RELATIVE);
    }
    device_link_called_back(stream->target.link, stream->target.attempt);
}

static void *run(void *context) {
    server_stream *stream = context;
    while (!atomic_load(&stream->closing)) {
        if (pa_mainloop_iterate(stream->server.loop, true, NULL) < 0 ||
            pa_stream_get_state(stream->handle) != PA_STREAM_READY) {
            device_link_ended(stream->target.link, stream->target.attempt);
            break;
        }
    }
    return NULL;
}

static void copy_source_labels(pa_context *context, const pa_source_info *source, int last,
                               void *labels) {
    (void)context;
    if (!last) {
        *(pa_channel_map *)labels = source->channel_map;
    }
}

static void copy_sink_labels(pa_context *context, const pa_sink_info *sink, int last,
                             void *labels) {
    (void)context;
    if (!last) {
        *(pa_channel_map *)labels = sink->channel_map;
    }
}

static bool connect_stream(server_stream *stream, const char *id) {
    pa_context *context = stream->server.context;
    const sound_direction direction = stream->target.link->direction;
    const bool input = direction == SOUND_INPUT;
    server_complete(
        &stream->server,
        input ? pa_context_get_source_info_by_name(context, id, copy_source_labels, &stream->labels)
              : pa_context_get_sink_info_by_name(context, id, copy_sink_labels, &stream->labels));
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, stream->target.format.sample_rate,
                                   stream->labels.channels};
    if (format.channels < stream->target.format.channels ||
        !(stream->handle =
              pa_stream_new(context, input ? "Input" : "Playback", &format, &stream->labels))) {
        return false;
    }
    const uint32_t block_bytes = BLOCK_SAMPLES * (uint32_t)pa_frame_size(&format);
    const pa_usec_t latency_microseconds = (pa_usec_t)(stream_latency_seconds(direction) * 1e6);
    const pa_buffer_attr buffer = {.maxlength = UINT32_MAX,
                                   .tlength =
                                       (uint32_t)pa_usec_to_bytes(latency_microseconds, &format),
                                   .prebuf = UINT32_MAX,
                                   .minreq = block_bytes,
                                   .fragsize = block_bytes};
    /* The labels fit no other device, so the stream ends with this one rather than being moved. */
    const pa_stream_flags_t flags = PA_STREAM_NO_REMIX_CHANNELS | PA_STREAM_DONT_MOVE |
                                    PA_STREAM_ADJUST_LATENCY | PA_STREAM_INTERPOLATE_TIMING |
                                    PA_STREAM_AUTO_TIMING_UPDATE;
    pa_stream_set_read_callback(stream->handle, read_input, stream);
    pa_stream_set_write_callback(stream->handle, write_output, stream);
    const int result =
        input ? pa_stream_connect_record(stream->handle, id, &buffer, flags)
              : pa_stream_connect_playback(stream->handle, id, &buffer, flags, NULL, NULL);
    while (result == 0 && pa_stream_get_state(stream->handle) == PA_STREAM_CREATING &&
           pa_mainloop_iterate(stream->server.loop, true, NULL) >= 0) {
        /* The server's answer changes the state. */
    }
    return pa_stream_get_state(stream->handle) == PA_STREAM_READY;
}

static void free_stream(server_stream *stream) {
    if (stream->handle) {
        pa_stream_unref(stream->handle);
    }
    server_disconnect(&stream->server);
    free(stream);
}

server_stream *server_stream_open(const stream_target *target, const char *id,
                                  const char **reason) {
    *reason = "out of memory";
    server_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return NULL;
    }
    stream->target = *target;
    if (server_connect(&stream->server) && connect_stream(stream, id)) {
        if (pthread_create(&stream->thread, NULL, run, stream) == 0) {
            return stream;
        }
    } else if (stream->server.context) {
        const int code = pa_context_errno(stream->server.context);
        *reason = code ? pa_strerror(code) : "its channels have changed";
    }
    free_stream(stream);
    return NULL;
}

void server_stream_close(server_stream *stream) {
    if (stream) {
        atomic_store(&stream->closing, true);
        pa_mainloop_wakeup(stream->server.loop);
        pthread_join(stream->thread, NULL);
        free_stream(stream);
    }
}
