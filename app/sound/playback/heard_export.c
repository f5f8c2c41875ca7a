#include "app/sound/playback/heard_export.h"

#include "app/formats/audio_file.h"
#include "app/sound/playback/heard_stream.h"

#include <math.h>
#include <stdlib.h>

struct heard_export {
    take *audio; /* The stream holds it. */
    sample_range range;
    double speed;
    heard_stream *stream;
    muxer *mux;
    int64_t written;
};

heard_export *heard_export_create(take *audio, const hearing *how, sample_range range, output *out,
                                  bool flac, bool ends_now, cqt_error *error) {
    heard_export *job = malloc(sizeof *job);
    if (!job) {
        cqt_out_of_memory(error);
        return NULL;
    }
    const double rate = take_format(audio).sample_rate;
    const int64_t end = take_measure(audio).kept.end;
    range.end = ends_now ? FFMIN(range.end, end) : range.end;
    *job = (heard_export){.audio = audio, .range = range, .speed = how->speed};
    /* The stream runs on past the range, so that its end is filtered like any other moment. */
    const play_course course = {
        .audio = audio,
        .range = {0, ends_now ? (double)end / rate : INFINITY, false},
        .from_seconds = (double)range.first / rate,
        .how = *how,
    };
    if (!(job->stream = heard_stream_create(&course, (audio_format){0}, false, error)) ||
        !(job->mux = audio_file_start(out, flac, heard_stream_format(job->stream), error))) {
        heard_export_destroy(job);
        return NULL;
    }
    return job;
}

void heard_export_destroy(heard_export *job) {
    if (job) {
        muxer_destroy(job->mux);
        heard_stream_destroy(job->stream);
    }
    free(job);
}

export_state heard_export_step(heard_export *job, cqt_error *error) {
    const take_extent extent = take_measure(job->audio);
    const int64_t end = FFMIN(job->range.end, extent.kept.end);
    const int64_t left =
        llround(ceil((double)(end - job->range.first) / job->speed)) - job->written;
    if (left <= 0 && extent.growing && end < job->range.end) {
        return EXPORT_STARVED;
    }
    if (left <= 0) {
        return muxer_finish(job->mux, error) ? EXPORT_DONE : EXPORT_FAILED;
    }
    audio_span piece;
    const reader_result result = heard_stream_read(job->stream, (size_t)left, &piece, error);
    if (result != READER_FILLED) {
        return result == READER_STARVED ? EXPORT_STARVED : EXPORT_FAILED;
    }
    job->written += (int64_t)piece.count;
    return muxer_write_audio(job->mux, piece.samples, piece.count, error) ? EXPORT_GOING
                                                                          : EXPORT_FAILED;
}

int64_t heard_export_position(const heard_export *job) {
    return job->range.first + llround((double)job->written * job->speed);
}
